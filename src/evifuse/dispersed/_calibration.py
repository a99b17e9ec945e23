"""Correct the fused probabilities from a few labelled objects that span the tables."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from evifuse.dispersed._geometry import Geometry
from evifuse.dispersed._ridge import Floats, KernelRidge
from evifuse.tabular import Table

_HALF_TRUST = 20  # with this many objects, half of the correction is applied
_FEWEST = 20


class Calibration:
    """Kernel ridge on what the fusion gets wrong, from its probabilities and the attributes.

    These objects show how the attributes of different tables go together, which no table can.
    The correction is used only if it lowers their leave-one-out squared error by more than
    1 + 50/n standard errors, so a few objects leave the model as it is.
    """

    def __init__(self, table: Table, probabilities: Floats, labels: NDArray[np.intp]) -> None:
        self.schema, self.trust = table.schema, 0.0
        if len(labels) < _FEWEST:
            return
        self.geometry = Geometry(table, np.zeros_like(labels))
        self.fill = (~np.isnan(table.values)).mean(axis=0)
        points = self.geometry.whitened(self.geometry.standardised(table))
        self.balance = (
            np.sqrt(points.var(axis=0).sum() / (probabilities.var(axis=0).sum() + 1e-9)) or 1.0
        )
        residuals = np.eye(probabilities.shape[1])[labels] - probabilities
        self.ridge = KernelRidge(np.hstack([points, self.balance * probabilities]), residuals)
        trust, before = len(labels) / (len(labels) + _HALF_TRUST), residuals[self.ridge.checked]
        gains = (before**2 - (before - trust * self.ridge.held_out) ** 2).sum(axis=1)
        if gains.mean() > (1 + 50 / len(gains)) * gains.std(ddof=1) / np.sqrt(len(gains)):
            self.trust = trust

    def correct(self, query: Table, probabilities: Floats) -> Floats:
        if not self.trust:
            return probabilities
        table = query.conform(self.schema, lenient=True)
        points = self.geometry.whitened(self.geometry.standardised(table))
        change = self.ridge.predict(np.hstack([points, self.balance * probabilities]))
        # It was learnt on objects like these, and says little about much emptier ones.
        known = np.minimum(~np.isnan(table.values) @ self.fill / (self.fill @ self.fill + 1e-12), 1)
        corrected = probabilities + self.trust * known[:, None] ** 2 * change
        corrected = np.maximum(corrected, 0.05 * probabilities)
        return corrected / corrected.sum(axis=1, keepdims=True)
