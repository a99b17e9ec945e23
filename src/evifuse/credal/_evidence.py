"""The default mechanism: a classifier and an ensemble of partitions, each discounted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.credal._partitions import PartitionEnsemble
from evifuse.local import Strangeness, combined, evidence, fit_weights, matching_prior
from evifuse.tabular import NumericEncoder, Table

_START = (0.75, 0.15)  # the classifier's and the clustering's, chosen on the development data
_FIRMNESS = 100.0  # rows; a few labels would favour the clustering by chance
_NO_VETO = 0.02  # a classifier that gives a class nothing still leaves it this much of its share
_MOST_UNLABELLED = 5000  # that are classified, to fill the clusters; a few dozen for each
_SHARPNESS = 3  # the power of their probabilities: nearly their decisions, so wrong labels wash out
_SMOOTHING = 0.5  # the weight of what a row's clusters then hold, if the clustering has its start
_MOST_OFFSET = 0.3  # in log odds; the unlabelled rows may truly have other class shares
_FAR = 2.0  # times as strange as the oddest training row: there, half the mass goes to the frame
_LEAST_FAR = 1.0  # standard deviations; where rows are dense, even the oddest has near neighbours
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
        # A classifier that was trained with class weights has other shares than the labels.
        self.usual = (held_out.sum(axis=0) + self.prior) / (len(checked) + 1)
        sources = np.stack([evidence(held_out, self.usual, _NO_VETO), ensemble.held_out])
        groups = train.take(checked).groups
        self.weights = fit_weights(
            sources, labels[checked], self.prior, _START, firmness=_FIRMNESS, groups=groups
        )
        self.discounts = Discounts(*self.weights.tolist())
        self.encoder = NumericEncoder(scale=True, impute=False).fit(train)
        self.strangeness = Strangeness(self._points(train))
        self.far = max(_FAR * self.strangeness.highest, _LEAST_FAR / self.strangeness.usual)
        self.shares: list[Floats] = []
        self.smoothing, self.overall, self.base = 0.0, self.prior, self.prior

    def learn_from_unlabelled(
        self, train: Table, labels: Labels, unlabelled: Table, classify: Callable[[Table], Floats]
    ) -> None:
        """Fill the clusters with the fusion's own classes of these rows, as the 2017 paper does.

        The class shares among them are then drawn a little toward those of the labels.
        """
        rows = unlabelled.take(slice(None, None, -(-len(unlabelled) // _MOST_UNLABELLED)))
        said = classify(rows)
        sharp = self.fused(rows, said)[0] ** _SHARPNESS
        memberships = np.vstack(
            [np.eye(len(self.prior))[labels], sharp / sharp.sum(axis=1, keepdims=True)]
        )
        everything = replace(rows, values=np.vstack([train.values, rows.values]), groups=None)
        self.shares = self.ensemble.cluster_shares(everything, memberships)
        self.overall = memberships.mean(axis=0)
        # Useless clusters get no say, and nor do clusters that hold little beyond the labels.
        merit = min(self.weights[1] / self.weights.sum() * sum(_START) / _START[1], 1)
        self.smoothing = _SMOOTHING * merit * len(rows) / len(everything)
        fused, most = self.fused(rows, said)[0], _MOST_OFFSET * len(rows) / len(everything)
        self.base = matching_prior(fused, self.prior, self.prior, most)

    def fused(self, table: Table, probabilities: Floats) -> tuple[Floats, Floats]:
        """The probabilities (n, c), given the classifier's; and those of the clustering alone."""
        of_labels, smoothed = self.ensemble.evidence(table, self.shares)
        said = [
            evidence(probabilities, self.usual, _NO_VETO),
            of_labels,
            evidence(smoothed, self.overall, _NO_VETO),
        ]
        weights = np.append((1 - self.smoothing) * self.weights, self.smoothing)
        alone = combined(of_labels[None], self.weights.sum(keepdims=True) / 2, self.prior)
        return combined(np.stack(said), weights, self.base), alone

    def masses(self, table: Table, fused: Floats) -> Floats:
        """(n, c + 1): on each class and on the frame.

        Dempster's rule multiplies plausibilities. Of the masses whose pignistic probabilities
        are that product, this has the most on the frame; it is then discounted by distance.
        """
        distance = self.strangeness(self._points(table)) / self.far
        singles = (fused - fused.min(axis=1, keepdims=True)) / (1 + distance[:, None] ** _STEEPNESS)
        return np.column_stack([singles, (1 - singles.sum(axis=1)).clip(0)])

    def _points(self, table: Table) -> Floats:
        return self.encoder.transform(table).clip(-_FARTHEST, _FARTHEST)
