"""Kernel ridge regression that picks its own penalty, in time linear in the rows."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from evifuse.arrays import Floats, Indices
from evifuse.local._sampling import evenly

_LANDMARKS = 400  # the time grows with their square, and the error hardly falls any more
_BLOCK = 2000  # rows whose kernel values are held at once
_PENALTIES = np.logspace(-3, 1.5, 10)  # from interpolating to nearly constant
_JITTER = 1e-6  # keeps the kernel of landmarks that nearly coincide regular
_SMOOTHING = 1e-4  # rounds off the kernel's tip, where the root would amplify rounding


class KernelRidge:
    """The kernel is 1 + exp(-d / typical d), on at most 400 landmarks (Nyström).

    ``held_out`` are exact leave-one-out predictions, for which the rows of one of the ``groups``
    are left out together. The penalty minimises their squared error.
    """

    def __init__(self, points: Floats, targets: Floats, groups: Indices | None = None) -> None:
        self.width = 2 * float(points.var(axis=0).sum()) or 1.0  # the mean squared distance
        self.landmarks = points[evenly(len(points), _LANDMARKS)]
        jitter = _JITTER * np.eye(len(self.landmarks))
        root = cholesky(self._kernel(self.landmarks) + jitter, lower=True, check_finite=False)
        features = solve_triangular(root, self._kernel(points).T, lower=True, check_finite=False)
        spectrum, basis = np.linalg.eigh(features @ features.T)  # unlike SciPy's, without the GIL
        rotated = features.T @ basis
        moment = rotated.T @ targets
        gains = 1 / (spectrum + _PENALTIES[:, None])
        residuals = targets - rotated @ (gains[:, :, None] * moment)
        for rows in _groups_by_size(np.arange(len(points)) if groups is None else groups):
            residuals[:, rows] = _left_out(residuals[:, rows], rotated[rows], gains)
        best = (residuals**2).sum(axis=(1, 2)).argmin()
        self.held_out = targets - residuals[best]
        self.weights = solve_triangular(root.T, basis @ (gains[best, :, None] * moment))

    def predict(self, points: Floats) -> Floats:
        starts = range(0, len(points), _BLOCK)
        return np.vstack([self._kernel(points[i : i + _BLOCK]) @ self.weights for i in starts])

    def _kernel(self, points: Floats) -> Floats:
        kernel = points @ (-2 / self.width * self.landmarks.T)
        kernel += (points**2).sum(axis=1)[:, None] / self.width + _SMOOTHING
        kernel += (self.landmarks**2).sum(axis=1) / self.width
        np.sqrt(kernel, out=kernel)
        np.exp(np.negative(kernel, out=kernel), out=kernel)
        kernel += 1
        return kernel


def _groups_by_size(groups: Indices) -> list[Indices]:
    """For each size s, the rows (groups, s) of the groups that have it."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.argsort(group, kind="stable")
    return [order[sizes[group[order]] == size].reshape(-1, size) for size in np.unique(sizes)]


def _left_out(residuals: Floats, features: Floats, gains: Floats) -> Floats:
    """(I - H)⁻¹ r for each penalty and group, where H is the group's block of the hat matrix."""
    size = features.shape[1]
    if size == 1:
        return residuals / (1 - gains @ features[:, 0].T ** 2)[:, :, None, None]
    hats = np.stack([(features * gain) @ features.swapaxes(1, 2) for gain in gains])
    return np.linalg.solve(np.eye(size) - hats, residuals)
