"""The default mechanism: a classifier and an ensemble of partitions, each discounted."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.credal._partitions import PartitionEnsemble
from evifuse.local import Strangeness, combined, evidence, fit_weights
from evifuse.tabular import NumericEncoder, Table

_START = (0.55, 0.4)  # the classifier's and the clustering's; their mean on the development data
_FIRMNESS = 8.0  # rows; more helps under noise, but holds back a classifier that is far ahead
_MOST_NOISE = 0.6  # of the labels; at 1, a useless source could be excused and keep its weight
_NO_VETO = 0.02  # a classifier that gives a class nothing still leaves it this much of its share
_FAR = 2.0  # times as strange as the oddest training row: there, half the mass goes to the frame
_STEEPNESS = 4  # so that the discount is negligible for rows that are merely odd
_FARTHEST = 1e3  # standard deviations; it keeps a trace of the evidence, which breaks the tie


@dataclass(frozen=True)
class Discounts:
    """The exponents of the two sources' plausibilities; at 0, a source is ignored."""

    classifier: float
    clustering: float


class DiscountedFusion:
    """``held_out`` are the classifier's probabilities on the ensemble's ``checked`` rows."""

    def __init__(
        self,
        ensemble: PartitionEnsemble,
        train: Table,
        labels: Labels,
        checked: Indices,
        held_out: Floats,
    ) -> None:
        self.ensemble, self.prior = ensemble, ensemble.prior
        sources = np.stack([evidence(held_out, self.prior, _NO_VETO), ensemble.held_out])
        self.weights = fit_weights(
            sources, labels[checked], self.prior, _START, firmness=_FIRMNESS, most_noise=_MOST_NOISE
        )
        self.discounts = Discounts(*self.weights.tolist())
        self.encoder = NumericEncoder(scale=True, impute=False).fit(train)
        self.strangeness = Strangeness(self._points(train))

    def masses(self, table: Table, probabilities: Floats) -> Floats:
        """(n, c + 1): on each class and on the frame, given the classifier's probabilities.

        Dempster's rule multiplies plausibilities. Of the masses whose pignistic probabilities
        are that product, this has the most on the frame; it is then discounted by distance.
        """
        said = [evidence(probabilities, self.prior, _NO_VETO), self.ensemble.evidence(table)]
        fused = combined(np.stack(said), self.weights, self.prior)
        distance = self.strangeness(self._points(table)) / (_FAR * self.strangeness.highest)
        singles = (fused - fused.min(axis=1, keepdims=True)) / (1 + distance[:, None] ** _STEEPNESS)
        return np.column_stack([singles, (1 - singles.sum(axis=1)).clip(0)])

    def _points(self, table: Table) -> Floats:
        return self.encoder.transform(table).clip(-_FARTHEST, _FARTHEST)
