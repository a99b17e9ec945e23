"""The default mechanism: a classifier and an ensemble of partitions, each discounted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.credal._partitions import PartitionEnsemble
from evifuse.local import OutlierScore, combined, evidence, fit_weights, matching_prior
from evifuse.tabular import NumericEncoder, Table

_START = (0.75, 0.15)  # the classifier's and the clustering's, chosen on the development data
_PRIOR_STRENGTH = 100.0  # rows; a few labels would favour the clustering by chance
_RATIO_FLOOR = (
    0.02  # a classifier that gives a class nothing still leaves it this much of its share
)
_MOST_UNLABELLED = 5000  # that are classified, to fill the clusters; a few dozen for each
_SHARPNESS = 3  # the power of their probabilities: nearly their decisions, so wrong labels wash out
_SMOOTHING = 0.5  # the weight of what a row's clusters then hold, if the clustering has its start
_MOST_OFFSET = 0.3  # in log odds; the unlabelled rows may truly have other class shares
_FAR = 2.0  # times the highest outlier score in training: there, half the mass goes to the frame
_LEAST_FAR = 1.0  # standard deviations; where rows are dense, even an outlier has near neighbours
_STEEPNESS = 4  # so that the discount is negligible for rows that are merely unusual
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
        self.mean_output = (held_out.sum(axis=0) + self.prior) / (len(checked) + 1)
        sources = np.stack([evidence(held_out, self.mean_output, _RATIO_FLOOR), ensemble.held_out])
        groups = train.take(checked).groups
        self.weights = fit_weights(
            sources,
            labels[checked],
            self.prior,
            _START,
            prior_strength=_PRIOR_STRENGTH,
            groups=groups,
        )
        self.discounts = Discounts(*self.weights.tolist())
        self.encoder = NumericEncoder(scale=True, impute=False).fit(train)
        self.outlier_score = OutlierScore(self._points(train))
        self.far = max(_FAR * self.outlier_score.highest, _LEAST_FAR / self.outlier_score.typical)
        self.shares: list[Floats] = []
        self.smoothing, self.overall, self.base = 0.0, self.prior, self.prior

    def learn_from_unlabelled(
        self, train: Table, labels: Labels, unlabelled: Table, classify: Callable[[Table], Floats]
    ) -> None:
        """Fill the clusters with the fusion's own classes of these rows, as the 2017 paper does.

        The class shares among them are then drawn a little toward those of the labels.
        """
        rows = unlabelled.take(slice(None, None, -(-len(unlabelled) // _MOST_UNLABELLED)))
        predicted = classify(rows)
        sharp = self.fused(rows, predicted)[0] ** _SHARPNESS
        memberships = np.vstack(
            [np.eye(len(self.prior))[labels], sharp / sharp.sum(axis=1, keepdims=True)]
        )
        everything = replace(rows, values=np.vstack([train.values, rows.values]), groups=None)
        self.shares = self.ensemble.cluster_shares(everything, memberships)
        self.overall = memberships.mean(axis=0)
        # Useless clusters get no weight, and nor do clusters that hold little beyond the labels.
        usefulness = min(self.weights[1] / self.weights.sum() * sum(_START) / _START[1], 1)
        self.smoothing = _SMOOTHING * usefulness * len(rows) / len(everything)
        fused, most = self.fused(rows, predicted)[0], _MOST_OFFSET * len(rows) / len(everything)
        self.base = matching_prior(fused, self.prior, self.prior, most)

    def fused(self, table: Table, probabilities: Floats) -> tuple[Floats, Floats]:
        """The probabilities (n, c), given the classifier's; and those of the clustering alone."""
        of_labels, smoothed = self.ensemble.evidence(table, self.shares)
        predicted = [
            evidence(probabilities, self.mean_output, _RATIO_FLOOR),
            of_labels,
            evidence(smoothed, self.overall, _RATIO_FLOOR),
        ]
        weights = np.append((1 - self.smoothing) * self.weights, self.smoothing)
        alone = combined(of_labels[None], self.weights.sum(keepdims=True) / 2, self.prior)
        return combined(np.stack(predicted), weights, self.base), alone

    def masses(self, table: Table, fused: Floats) -> Floats:
        """(n, c + 1): on each class and on the frame.

        Dempster's rule multiplies plausibilities. Of the masses whose pignistic probabilities
        are that product, this has the most on the frame; it is then discounted by distance.
        """
        distance = self.outlier_score(self._points(table)) / self.far
        singles = (fused - fused.min(axis=1, keepdims=True)) / (1 + distance[:, None] ** _STEEPNESS)
        return np.column_stack([singles, (1 - singles.sum(axis=1)).clip(0)])

    def _points(self, table: Table) -> Floats:
        return self.encoder.transform(table).clip(-_FARTHEST, _FARTHEST)
