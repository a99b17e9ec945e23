"""Many random k-means partitions, whose clusters get their masses from the training labels.

A cluster with n_j training objects of class j has m({j}) ∝ n_j / π_j, and some mass on the
frame. Such masses are held as *evidence*, ln(pl(j) / m(frame)): Dempster's rule adds it up, and
discounting a source multiplies it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
import pandas as pd
from scipy.special import softmax

from evifuse.arrays import Floats, Indices, Labels, Mask, Singles
from evifuse.cluster import assign, refine
from evifuse.credal._coordinates import Coordinates
from evifuse.tabular import Table
from evifuse.threads import for_blocks

_SAMPLE = 700  # rows that place the centres: a few for each of the most clusters
_MOST_CLUSTERS = 200  # the time grows with them
_LABELS_A_CLUSTER = 1.6  # in the finest partitions, so that a held-out row has company
_LLOYD_STEPS = 1  # the ensemble gains from variety, not from good partitions
_LABEL_WEIGHT = 3.0  # of one label, against the frame's 1
_TOTAL_WEIGHT = 6.0  # all partitions together count as this many independent ones
_EQUAL = 1e-3  # scores that differ by less are as good as equal
_PREFERENCE = 1.3  # a partition's log-weight for each standard deviation of its held-out score
_BLOCK = 1024  # rows whose coordinates stay in the CPU's cache


@dataclass(frozen=True)
class Partition:
    """Centres on some coordinates, and their clusters' label ``counts`` (clusters + 1, c).

    The last row, of zeros, is for an object that has none of the coordinates. ``clusters`` are
    those of the labelled rows.
    """

    columns: Indices
    centres: Singles
    counts: Floats
    clusters: Indices


class PartitionEnsemble:
    """Partitions of the labelled and unlabelled rows, on random sets of coordinates.

    ``held_out`` is their evidence on the training rows ``checked``, each without its own person's
    labels.
    """

    def __init__(
        self,
        train: Table,
        labels: Labels,
        checked: Indices,
        unlabelled: Table | None,
        rng: np.random.Generator,
        *,
        n_partitions: int,
        most_clusters: int | None,
    ) -> None:
        self.prior = np.bincount(labels) / len(labels)
        rows = train.values if unlabelled is None else np.vstack([train.values, unlabelled.values])
        everything = replace(train, values=rows[rng.permutation(len(rows))], groups=None)
        self.coordinates = Coordinates(everything)
        sample = self.coordinates.of(everything.take(slice(_SAMPLE)))
        labelled = self.coordinates.of(train)
        finest = min(len(labels) / _LABELS_A_CLUSTER, _MOST_CLUSTERS)
        ceiling = most_clusters or max(2 * len(self.prior), finest)
        self.partitions = [
            self._partition(sample, labelled, labels, ceiling, rng) for _ in range(n_partitions)
        ]
        self._weigh(np.isnan(labelled[:, checked]), labels, checked, train.groups)

    def evidence(self, table: Table, shares: Sequence[Floats] = ()) -> tuple[Floats, Floats]:
        """The partitions' combined evidence (n, c), and the mean of their clusters' ``shares``."""
        total, smoothed = np.zeros((2, len(table), len(self.prior)))

        def work(rows: slice) -> None:
            points = self.coordinates.of(table.take(rows))
            missing = np.isnan(points) if np.isnan(points).any() else None
            for one, by_cluster, own in zip_longest(self.partitions, self.weighted, shares):
                clusters = assign(points, one.columns, one.centres)
                predicted = by_cluster.take(clusters, axis=0)
                total[rows] += (
                    predicted if missing is None else predicted * _observed_share(missing, one)
                )
                if own is not None:
                    smoothed[rows] += own.take(clusters, axis=0)

        for_blocks(work, len(table), _BLOCK)
        return total, smoothed

    def cluster_shares(self, table: Table, memberships: Floats) -> list[Floats]:
        """For each partition, its weight times each cluster's mean of the memberships (n, c)."""
        points, overall, shares = self.coordinates.of(table), memberships.mean(axis=0), []
        for one, weight in zip(self.partitions, self.exponents / _TOTAL_WEIGHT, strict=True):
            clusters = assign(points, one.columns, one.centres) % len(one.counts)
            sums = np.column_stack(
                [np.bincount(clusters, own, len(one.counts)) for own in memberships.T]
            )
            sizes = sums.sum(axis=1, keepdims=True)
            shares.append(weight * np.where(sizes > 0, sums / sizes.clip(1e-9), overall))
        return shares

    def _partition(
        self,
        sample: Singles,
        labelled: Singles,
        labels: Labels,
        ceiling: float,
        rng: np.random.Generator,
    ) -> Partition:
        """The number of clusters is log-uniform; more coordinates need more clusters."""
        columns, n_classes = self.coordinates.draw(rng), len(self.prior)
        floor = min(max(n_classes, min(2 * len(columns), ceiling / 2)), ceiling)
        size = int(np.exp(rng.uniform(np.log(floor), np.log(ceiling + 1))))
        seeds = sample[columns, rng.permutation(sample.shape[1])[:size, None]]
        centres = np.where(np.isnan(seeds), np.float32(0), seeds)
        refine(sample, columns, centres, _LLOYD_STEPS)
        counts = np.zeros((len(centres) + 1, n_classes))
        clusters = assign(labelled, columns, centres)
        np.add.at(counts, (clusters, labels), 1.0)
        counts[-1] = 0
        return Partition(columns, centres, counts, clusters)

    def _weigh(
        self, missing: Mask, labels: Labels, checked: Indices, groups: Indices | None
    ) -> None:
        """Prefer the partitions whose clusters predict a held-out label, by Brier's score."""
        everyone = np.eye(len(self.prior))[labels]
        truth = everyone[checked]
        person = np.arange(len(labels)) if groups is None else pd.factorize(groups)[0]

        def others(one: Partition) -> Floats:
            own = truth
            if person.max() < len(labels) - 1:
                cell = pd.factorize(person * len(one.counts) + one.clusters % len(one.counts))[0]
                own = np.column_stack([np.bincount(cell, has) for has in everyone.T])[cell[checked]]
            return (one.counts[one.clusters[checked]] - own).clip(0)

        def brier(counts: Floats) -> Floats:
            shares = (counts + self.prior) / (counts.sum(axis=1, keepdims=True) + 1)
            return ((shares - truth) ** 2).sum(axis=1)

        errors = np.array([brier(others(one)) for one in self.partitions])
        totals = errors.sum(axis=1, keepdims=True)
        # A person is held out of the weights too, or the evidence would look better than it is.
        own_errors = np.array(
            [np.bincount(person[checked], row)[person[checked]] for row in errors]
        )
        weights, without_row = _preferring(totals), _preferring(totals - own_errors)
        self.exponents = weights[:, 0]
        self.weighted, self.held_out = [], np.zeros_like(truth)
        for one, weight, by_row in zip(self.partitions, weights, without_row, strict=True):
            self.weighted.append(weight * self._of_counts(one.counts))
            self.held_out += (
                by_row[:, None] * self._of_counts(others(one)) * _observed_share(missing, one)
            )

    def _of_counts(self, counts: Floats) -> Floats:
        return np.log1p(counts * (_LABEL_WEIGHT / (len(self.prior) * self.prior)))


def _observed_share(missing: Mask, partition: Partition) -> Floats:
    """(n, 1): an object that lacks some of the coordinates belongs to its cluster less surely."""
    return 1 - missing[partition.columns].mean(axis=0)[:, None]


def _preferring(errors: Floats) -> Floats:
    """Weights for the partitions (rows), separately in each column."""
    z_scores = (errors - errors.mean(axis=0)) / (errors.std(axis=0) + _EQUAL)
    return _TOTAL_WEIGHT * softmax(-_PREFERENCE * z_scores, axis=0)
