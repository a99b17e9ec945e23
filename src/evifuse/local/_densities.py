"""Class-conditional densities: of each attribute alone, and of the numbers together.

Numbers follow Student's t, whose tails forgive an outlier. Each class's spread is shrunk
toward the pooled one, so a class of one object works.
"""

from __future__ import annotations

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.local._geometry import class_means
from evifuse.tabular import Table

_DEGREES = 8
_PRIOR_ROWS = 3


class Marginals:
    """ln p(x_a | class) for each attribute a, in its own unit, so tables can be compared."""

    def __init__(self, table: Table, labels: Labels, n_classes: int) -> None:
        self.n_classes = n_classes
        self.categories: dict[int, Floats] = {}
        self.numbers: dict[int, tuple[Floats, Floats]] = {}
        for j, (attribute, column) in enumerate(zip(table.attributes, table.values.T, strict=True)):
            present = ~np.isnan(column)
            values, own = column[present], labels[present]
            if not len(values):
                continue
            sizes = np.bincount(own, minlength=n_classes)
            if attribute.kind == "nominal":
                counts = np.zeros((len(attribute.levels), n_classes))
                np.add.at(counts, (values.astype(np.intp), own), 1)
                overall = counts.sum(axis=1, keepdims=True) / len(values)
                shares = (counts + overall) / (sizes + 1)
                self.categories[j] = np.log(np.where(overall > 0, shares, np.nan))
            elif np.ptp(values):
                mean = (np.bincount(own, values, n_classes) + 0.1 * values.mean()) / (sizes + 0.1)
                squares = np.bincount(own, (values - mean[own]) ** 2, n_classes)
                pooled = squares.sum() / len(values) + 0.01 * values.var()
                prior = 2 * _PRIOR_ROWS
                self.numbers[j] = mean, (squares + prior * pooled) / (sizes + prior)

    def log_densities(self, table: Table) -> Floats:
        """(n, p, c); NaN for a value that is missing or new, and for a constant number."""
        result = np.full((*table.values.shape, self.n_classes), np.nan)
        for j, log_shares in self.categories.items():
            known = table.values[:, j] >= 0
            result[known, j] = log_shares[table.values[known, j].astype(np.intp)]
        for j, (mean, variance) in self.numbers.items():
            result[:, j] = _log_t(
                (table.values[:, j, None] - mean) ** 2 / variance, np.log(variance), 1
            )
        return result


class Dependence:
    """What the numbers say together beyond what they say alone: ln p(x | c) - Σ ln p(x_a | c)."""

    def __init__(self, numbers: Floats, labels: Labels) -> None:
        size = numbers.shape[1]
        self.means = class_means(numbers, labels)
        residuals = numbers - self.means[labels]
        pooled = residuals.T @ residuals / len(numbers) + 1e-3 * np.eye(size)
        # With few rows for their columns, correlations are mostly noise.
        doubt = (size / (size + len(numbers))) ** 2
        pooled = (1 - doubt) * pooled + doubt * np.diag(pooled.diagonal())
        members = (residuals[labels == label] for label in range(len(self.means)))
        prior = _PRIOR_ROWS + size
        covariances = np.stack([(r.T @ r + prior * pooled) / (len(r) + prior) for r in members])
        self.variances = covariances.diagonal(axis1=1, axis2=2).copy()
        self.precisions = np.linalg.inv(covariances)
        self.log_determinants = np.linalg.slogdet(covariances)[1]

    def log_ratios(self, numbers: Floats) -> Floats:
        ratios = np.empty((len(numbers), len(self.means)))
        for k, (mean, variance) in enumerate(zip(self.means, self.variances, strict=True)):
            offsets = numbers - mean
            distance = (offsets @ self.precisions[k] * offsets).sum(axis=1)
            alone = _log_t(offsets**2 / variance, np.log(variance), 1).sum(axis=1)
            ratios[:, k] = _log_t(distance, self.log_determinants[k], len(mean)) - alone
        return ratios


def _log_t(squared_distance: Floats, log_determinant: Floats, size: int) -> Floats:
    """Up to a constant that is the same for every class and table."""
    return -0.5 * log_determinant - (_DEGREES + size) / 2 * np.log1p(squared_distance / _DEGREES)
