"""Correct the fused probabilities from a few labelled objects that span the tables."""

from __future__ import annotations

import numpy as np
from scipy.special import softmax

from evifuse.arrays import Floats, Labels
from evifuse.local import Geometry, KernelRidge, RidgeBayes
from evifuse.tabular import Table

_FEWEST = 30  # no more objects than this leave the model as it is


class Calibration:
    """These objects show how the attributes of different tables go together, as no table can.

    They are used twice. Kernel ridge learns what the fusion gets wrong, and is kept only if it
    lowers the leave-one-out error: by 100/n - 1 standard errors, below 100 objects. And they
    are one more table, with all the attributes, weighted by its size against ``n_rows``.
    """

    def __init__(self, table: Table, probabilities: Floats, labels: Labels, n_rows: float) -> None:
        n = len(labels)
        self.schema, self.corrects = table.schema, n > _FEWEST
        if not self.corrects:
            return
        self.model = RidgeBayes().fit(table, labels)
        self.weight = min(2 * (n - _FEWEST) / (n + n_rows), 0.6) * n / (n + _FEWEST)
        # Whitened without the labels, which would flatter the leave-one-out error.
        self.geometry = Geometry(table, np.zeros_like(labels))
        points = self.geometry.whitened(self.geometry.standardised(table))
        spreads = (points.var(axis=0).sum() + 1e-9, probabilities.var(axis=0).sum() + 1e-9)
        self.balance = np.sqrt(spreads[0] / spreads[1])
        residuals = np.eye(probabilities.shape[1])[labels] - probabilities
        self.ridge = KernelRidge(np.hstack([points, self.balance * probabilities]), residuals)
        trust, before = n / (n + _FEWEST), residuals[self.ridge.checked]
        gains = (before**2 - (before - trust * self.ridge.held_out) ** 2).sum(axis=1)
        proven = gains.mean() > max(100 / n - 1, 0) * gains.std(ddof=1) / np.sqrt(len(gains))
        self.trust = trust * proven

    def correct(self, query: Table, probabilities: Floats) -> Floats:
        if not self.corrects:
            return probabilities
        table = query.conform(self.schema, lenient=True)
        points = self.geometry.whitened(self.geometry.standardised(table))
        change = self.ridge.predict(np.hstack([points, self.balance * probabilities]))
        # It was learnt on objects like these, and says little about much emptier ones.
        change *= self.trust * self.model.completeness(table)[:, None] ** 2
        corrected = np.maximum(probabilities + change, 0.05 * probabilities)
        ratios = np.ones_like(corrected)
        ratios[:, self.model.classes_] = self.model.predict_proba(table) / self.model.prior_
        return softmax(np.log(corrected + 1e-300) + self.weight * np.log(ratios + 0.05), axis=1)
