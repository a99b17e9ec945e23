"""The coordinates on which the partitions cluster, and random sets of them."""

import numpy as np

from evifuse.arrays import Floats, Indices, Mask, Singles
from evifuse.local import GaussianImputer, Scaling
from evifuse.tabular import Table

_MOST_ROWS = 5000  # enough for a covariance
_MOST_COLUMNS = 256  # for the principal axes, whose time is cubic in them
_MOST_DRAWN = 64  # attributes or axes in one partition; the time grows with them
_AXES_SHARE = 0.3  # of the partitions; they see what correlated columns say together
_LARGE_SHARE = 0.4  # of the sets have over half of what there is; the rest are log-uniform
_FLOOR = 0.05  # of variances of about 1, so that whitening does not blow up noise
_NUDGE = 1e-3  # far above rounding; an axis with hardly more variance is left out
_WHITENING = 0.25  # the power of its variance that an axis is divided by: half-way to round


class Coordinates:
    """The scaled columns, and the principal axes of all the rows, with a label or without."""

    def __init__(self, everything: Table) -> None:
        self.scaling = Scaling(everything)
        points = self.scaling.transform(everything.take(slice(_MOST_ROWS)))
        self.source = np.unique(self.scaling.source, return_inverse=True)[1]
        self.completeness = float((~np.isnan(points)).all(axis=1).mean())
        self.axes = np.empty((points.shape[1], 0))
        if 0 < points.shape[1] <= _MOST_COLUMNS:
            self.imputer = GaussianImputer(points)
            filled = self.imputer.transform(points)
            # In a balanced design many variances are equal, and rounding would choose the axes.
            nudge = np.diag(np.linspace(0, _NUDGE, points.shape[1]))
            variances, axes = np.linalg.eigh(filled.T @ filled / len(filled) + nudge)
            self.axes = (axes / (variances + _FLOOR) ** _WHITENING)[:, variances > 2 * _NUDGE]

    def of(self, table: Table) -> Singles:
        """(coordinates, n); a missing value is NaN among the columns, and filled for the axes."""
        points: Floats = self.scaling.transform(table)
        if self.axes.size:
            on_axes = self.imputer.transform(points) @ self.axes
            on_axes[np.isnan(points).all(axis=1)] = np.nan  # the mean is no evidence
            points = np.hstack([points, on_axes])
        return np.ascontiguousarray(points.T, dtype=np.float32)

    def draw(self, rng: np.random.Generator) -> Indices:
        """A random set of axes, or of columns. A category brings all its indicators."""
        if not len(self.source):
            return self.source
        if self.axes.size and rng.random() < _AXES_SHARE:
            return len(self.source) + np.flatnonzero(_subset(self.axes.shape[1], _LARGE_SHARE, rng))
        # Large sets of columns need complete rows.
        chosen = _subset(self.source[-1] + 1, _LARGE_SHARE * self.completeness, rng)
        return np.flatnonzero(chosen[self.source])


def _subset(n_items: int, large_share: float, rng: np.random.Generator) -> Mask:
    most = min(n_items, _MOST_DRAWN)
    if rng.random() < large_share:
        count = int(rng.integers(most // 2, most)) + 1
    else:
        count = int(np.exp(rng.uniform(0, np.log(most + 1))))
    return rng.permutation(n_items) < count
