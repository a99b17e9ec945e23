"""Place a mixed table's rows in a space where Euclidean distance is meaningful."""

from __future__ import annotations

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.tabular import NumericEncoder, Table


class Geometry:
    """Numbers standardised and then whitened within the classes; categories one-hot.

    Whitening makes a small but telling difference between correlated columns count.
    """

    def __init__(self, table: Table, labels: Labels) -> None:
        self.encoder = NumericEncoder(scale=True, impute=False).fit(table)
        self.numeric = np.isnan(self.encoder.level_)
        numbers = np.nan_to_num(self._encoded(table)[:, self.numeric])
        total = numbers.T @ numbers / len(numbers)
        # Gaps weaken the covariances; the variances are known, and keep the matrix regular.
        self.covariance = total + np.diag(np.maximum(1 - total.diagonal(), 0) + 0.01)
        numbers = self.standardised(table)[:, self.numeric]
        residuals = numbers - class_means(numbers, labels)[labels]
        spectrum, basis = np.linalg.eigh(residuals.T @ residuals / len(numbers))
        self.whitening = basis / np.sqrt(spectrum + 0.01)
        spread = (numbers @ self.whitening).var(axis=0).sum() / (numbers.any(axis=0).sum() or 1)
        self.whitening /= np.sqrt(spread) or 1.0

    def standardised(self, table: Table) -> Floats:
        """A missing number is predicted from the row's others; a missing category is central."""
        encoded = self._encoded(table)
        numbers = encoded[:, self.numeric]
        gappy, size = np.flatnonzero(np.isnan(numbers).any(axis=1)), numbers.shape[1]
        for rows in np.array_split(gappy, len(gappy) * size**2 // 2**21 + 1):
            known, values = ~np.isnan(numbers[rows]), np.nan_to_num(numbers[rows])
            system = np.where(known[:, :, None] & known[:, None], self.covariance, np.eye(size))
            solved = np.linalg.solve(system, values[:, :, None])[:, :, 0]
            numbers[rows] = np.where(known, values, solved @ self.covariance)
        encoded[:, self.numeric] = numbers
        return np.nan_to_num(encoded, copy=False)

    def whitened(self, standardised: Floats) -> Floats:
        numbers = standardised[:, self.numeric] @ self.whitening
        return np.hstack([numbers, standardised[:, ~self.numeric]])

    def _encoded(self, table: Table) -> Floats:
        return np.clip(self.encoder.transform(table), -6, 6)  # one typo must not dominate


def class_means(values: Floats, labels: Labels) -> Floats:
    sums = np.zeros((labels.max() + 1, values.shape[1]))
    np.add.at(sums, labels, values)
    return sums / np.maximum(np.bincount(labels), 1)[:, None]
