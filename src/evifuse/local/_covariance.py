"""What the covariances of a table's columns give: missing values filled, and distances whitened."""

import numpy as np

from evifuse.arrays import Floats, Labels, Mask

# Both are added to variances of about 1: a floor, and a share of columns / rows.
_FLOOR = 0.01
_SHRINKAGE = 0.3
_FILL_STEPS = 8  # of conjugate gradients; exact for up to as many missing values in a row
_SOLVED = 1e-20  # a squared residual below this is rounding, and must not be divided by


class GaussianImputer:
    """Predicts a row's missing values from its others, as for a Gaussian."""

    def __init__(self, points: Floats) -> None:
        known = np.nan_to_num(points)
        covariance = known.T @ known / len(known)
        # Missing values weaken the covariances, but the variances are known.
        variances = (known**2).sum(axis=0) / np.count_nonzero(~np.isnan(points), axis=0).clip(1)
        np.fill_diagonal(covariance, variances + _FLOOR + _SHRINKAGE * known.shape[1] / len(known))
        self.precision = np.linalg.inv(covariance)

    def transform(self, points: Floats) -> Floats:
        """All rows are solved side by side, by products with one matrix."""
        filled, incomplete = np.nan_to_num(points), np.isnan(points).any(axis=1)
        rows, missing = filled[incomplete], np.isnan(points[incomplete])
        direction = residual = -(rows @ self.precision) * missing
        for _ in range(_FILL_STEPS if len(rows) else 0):
            change = (direction @ self.precision) * missing
            size = _row_products(residual, residual)
            step = size / (_row_products(direction, change) + _SOLVED)
            rows += step * direction
            residual = residual - step * change
            direction = residual + _row_products(residual, residual) / (size + _SOLVED) * direction
        filled[incomplete] = rows
        return filled


def whitening(points: Floats, labels: Labels, numeric: Mask) -> Floats:
    """The matrix that makes the numbers' spread within the classes round, and keeps the rest.

    A small but telling difference between correlated columns then counts.
    """
    numbers = points[:, numeric]
    means = class_means(numbers, labels, int(labels.max()) + 1)
    residuals = np.subtract(numbers, means[labels])
    spectrum, basis = np.linalg.eigh(residuals.T @ residuals / len(numbers))
    floor = _FLOOR + _SHRINKAGE * numbers.shape[1] / len(numbers)
    # Turned back, since the axes of equal variances are arbitrary.
    root = (basis / np.sqrt(spectrum + floor)) @ basis.T
    matrix = np.eye(points.shape[1])
    if total := (numbers @ root).var(axis=0).sum():
        matrix[np.ix_(numeric, numeric)] = root * np.sqrt(numbers.shape[1] / total)
    return matrix


def class_means(points: Floats, labels: Labels, n_classes: int) -> Floats:
    """(c, columns); a class without rows lies at the centre."""
    members = labels == np.arange(n_classes)[:, None]
    return members @ points / members.sum(axis=1, keepdims=True).clip(1)


def _row_products(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)[:, None]
