"""Many random k-means partitions, whose clusters get their masses from the training labels.

A cluster with n_j training objects of class j has m({j}) ∝ n_j / π_j, and some mass on the
frame. Such masses are held as *evidence*, ln(pl(j) / m(frame)): the conjunctive rule adds it
up, and discounting a source multiplies it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh
from scipy.special import softmax

from evifuse.arrays import Floats, Labels, Mask
from evifuse.cluster import assign, refine
from evifuse.tabular import NumericEncoder, Table

_SAMPLE = 1200  # rows that place the centres
_MOST_COLUMNS = 64
_MOST_CLUSTERS = 200
_MOST_EVIDENCE = 2e7  # numbers kept for fitting the weights
_LLOYD_STEPS = 2
_LABEL_WEIGHT = 3.0  # of one label, against the frame's 1
_TOTAL_WEIGHT = 6.0  # all partitions together count as this many independent ones, at first


@dataclass(frozen=True)
class Partition:
    """Centres on some coordinates; ``evidence`` has a last row, of zeros, for "no cluster"."""

    columns: Labels
    centres: Floats
    evidence: Floats


class PartitionEnsemble:
    """Partitions of random subsets of the attributes, principal axes and discriminant axes.

    ``held_out`` (partitions, c, rows) is the evidence on the training rows ``checked``, each
    without its own label, and ``start`` a first weight for each partition.
    """

    def __init__(
        self,
        train: Table,
        labels: Labels,
        n_classes: int,
        unlabelled: Table | None,
        rng: np.random.Generator,
        *,
        n_partitions: int = 800,
        most_clusters: int | None = None,
        subsets: bool = True,
    ) -> None:
        self.prior = (np.bincount(labels, minlength=n_classes) + 1) / (len(labels) + n_classes)
        rows = train.values if unlabelled is None else np.vstack([train.values, unlabelled.values])
        self.encoder = NumericEncoder(scale=True, impute=False).fit(replace(train, values=rows))
        sample = replace(train, values=rows[rng.permutation(len(rows))[:_SAMPLE]])
        self.axes = np.empty((0, len(self.encoder.source_)))
        self.checked = rng.permutation(len(labels))[
            : max(int(_MOST_EVIDENCE / n_partitions / n_classes), 50)
        ]
        self.partitions: list[Partition] = []
        held_out, errors = [], []
        ceiling = most_clusters or max(2 * n_classes, min(len(labels) / 1.6, _MOST_CLUSTERS))

        def grow(column_sets: list[Labels]) -> None:
            points, labelled = self._points(sample), self._points(train)
            for columns in column_sets:
                floor = min(max(n_classes, min(2 * len(columns), ceiling / 2)), ceiling)
                k = int(np.exp(rng.uniform(np.log(floor), np.log(ceiling + 1))))
                seeds = points[columns[:, None], rng.permutation(points.shape[1])[:k]]
                centres = np.nan_to_num(seeds.T.copy())
                refine(points, columns, centres, _LLOYD_STEPS)
                evidence, error = self._add(columns, centres, labelled, labels)
                held_out.append(evidence)
                errors.append(error)
            self.held_out = np.array(held_out, dtype=np.float32)
            standing = (np.array(errors) - np.mean(errors)) / (np.std(errors) + 1e-9)
            self.start = _TOTAL_WEIGHT * softmax(-0.7 * standing)

        encoded = self.encoder.transform(sample)
        self.n_unguided = n_partitions  # the first ones were placed without any label
        if not subsets:
            grow([np.arange(encoded.shape[1])] * (n_partitions // 8))
            return
        # Axes mix all columns, and large subsets nearly do, so both need complete rows.
        complete = encoded[~np.isnan(encoded).any(axis=1)]
        share = len(complete) / len(encoded)
        evenly = np.ones(len(train.attributes))
        drawn = [_subset(evenly, 0.4 * share, rng) for _ in range(n_partitions)]
        grow([np.flatnonzero(mask[self.encoder.source_]) for mask in drawn])
        if (n_more := round(share * n_partitions / 5)) and len(complete) > 2:
            covariance = complete.T @ complete / len(complete) + 0.01 * np.eye(complete.shape[1])
            evidence = self.evidence(sample.take(~np.isnan(encoded).any(axis=1)), self.start[None])[
                0
            ]
            guesses = softmax(np.log(self.prior) + 2 * evidence, axis=1)
            for axes, chances in (
                _principal(covariance),
                _discriminant(complete, covariance, guesses),
            ):
                first, self.axes = encoded.shape[1] + len(self.axes), np.vstack([self.axes, axes])
                grow([first + np.flatnonzero(_subset(chances, 0.4, rng)) for _ in range(n_more)])

    def evidence(self, table: Table, weights: Floats) -> Floats:
        """The combined evidence (weightings, n, c), for each row of ``weights``."""
        total = np.zeros((len(weights), len(table), len(self.prior)))
        step = max(int(4e6 / len(self.partitions) / len(self.prior)), 16)
        for start in range(0, len(table), step):
            points = self._points(table.take(slice(start, start + step)))
            total[:, start : start + step] = np.tensordot(weights, list(self._each(points)), 1)
        return total

    def _each(self, points: Floats) -> Iterator[Floats]:
        present = ~np.isnan(points)
        complete = present.all()
        for one in self.partitions:
            evidence = one.evidence.take(assign(points, one.columns, one.centres), axis=0)
            # An object that lacks some of the columns belongs to its cluster less surely.
            yield evidence if complete else evidence * present[one.columns].mean(axis=0)[:, None]

    def _points(self, table: Table) -> Floats:
        """Coordinates (encoded columns and then axes, n)."""
        encoded = self.encoder.transform(table).T
        return np.ascontiguousarray(np.vstack([encoded, self.axes @ encoded]))

    def _add(
        self, columns: Labels, centres: Floats, points: Floats, labels: Labels
    ) -> tuple[Floats, float]:
        """Keep a partition; return its held-out evidence (c, rows) and its Brier score."""
        n_classes, clusters = len(self.prior), assign(points, columns, centres) % (len(centres) + 1)
        cells = np.bincount(clusters * n_classes + labels, minlength=(len(centres) + 1) * n_classes)
        counts = cells.reshape(-1, n_classes)
        counts[-1] = 0
        per_label = _LABEL_WEIGHT / (n_classes * self.prior)
        self.partitions.append(Partition(columns, centres, np.log1p(counts * per_label)))
        truth = labels[self.checked] == np.arange(n_classes)[:, None]
        others = np.maximum(counts.T[:, clusters[self.checked]] - truth, 0)
        estimate = (others + self.prior[:, None]) / (others.sum(axis=0) + 1)
        present = 1 - np.isnan(points[columns][:, self.checked]).mean(axis=0)
        return np.log1p(others * per_label[:, None]) * present, ((estimate - truth) ** 2).sum()


def _subset(chances: Floats, large_share: float, rng: np.random.Generator) -> Mask:
    """A subset of log-uniform size or, with the given chance, of over half."""
    most = min(len(chances), _MOST_COLUMNS)
    large = rng.random() < large_share
    count = rng.integers(most // 2, most) + 1 if large else np.exp(rng.uniform(0, np.log(most + 1)))
    arrival = rng.exponential(size=len(chances)) / chances
    return arrival <= np.sort(arrival)[int(count) - 1]


def _principal(covariance: Floats) -> tuple[Floats, Floats]:
    """Whitened principal axes, and how often to draw each."""
    variances, axes = (part[..., -_MOST_COLUMNS:] for part in eigh(covariance))
    return (axes / np.sqrt(variances)).T, np.sqrt(variances)


def _discriminant(points: Floats, covariance: Floats, guesses: Floats) -> tuple[Floats, Floats]:
    """Fisher's axes for the classes that the partitions so far suggest."""
    means = guesses.T @ points / (guesses.sum(axis=0)[:, None] + 1e-9)
    between = (means.T * guesses.mean(axis=0)) @ means
    n_axes = min(max(guesses.shape[1] - 1, 1), _MOST_COLUMNS)
    axes = eigh(between, covariance - between)[1][:, -n_axes:].T
    return axes, np.ones(len(axes))
