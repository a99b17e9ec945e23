"""Kernel ridge regression that picks its own penalty, in time linear in the rows."""

from __future__ import annotations

import numpy as np
from scipy.linalg import cholesky, eigh, solve_triangular

from evifuse.arrays import Floats, Indices

_LANDMARKS = 600
_BLOCK = 2000
_PENALTIES = np.logspace(-3, 1.5, 10)


class KernelRidge:
    """The kernel is 1 + 1 / (1 + d² / mean d²), on at most 600 landmarks (Nyström).

    ``held_out`` are exact leave-one-out predictions for the rows ``checked``: all of them,
    or an even sample of a large table. The penalty minimises their squared error.
    """

    def __init__(self, points: Floats, targets: Floats) -> None:
        self.width = max(2 * float(points.var(axis=0).sum()), 1e-12)
        # Sorting by a projection finds duplicates, and frees the samples from the rows' order.
        direction = np.sqrt(np.arange(2, 2 + points.shape[1] + targets.shape[1]))
        place = points @ direction[: points.shape[1]]
        order = np.argsort(place + targets @ direction[points.shape[1] :], kind="stable")
        distinct = np.unique(place.round(9), return_index=True)[1]
        self.landmarks = points[_evenly(distinct, _LANDMARKS)]
        self.checked = _evenly(order, _BLOCK)
        jitter = 1e-8 * np.eye(len(self.landmarks))
        root = cholesky(self._kernel(self.landmarks) + jitter, lower=True, check_finite=False)

        def features(rows: Indices) -> Floats:
            kernel = self._kernel(points[rows]).T
            return solve_triangular(root, kernel, lower=True, check_finite=False, overwrite_b=True)

        sample = features(self.checked)
        gram, moment = sample @ sample.T, sample @ targets[self.checked]
        others = np.setdiff1d(order, self.checked, assume_unique=True)
        for start in range(0, len(others), _BLOCK):
            rows = others[start : start + _BLOCK]
            block = features(rows)
            gram += block @ block.T
            moment += block @ targets[rows]
        spectrum, basis = eigh(gram, driver="evd", check_finite=False)
        rotated, moment, truth = sample.T @ basis, basis.T @ moment, targets[self.checked]
        gains = 1 / (spectrum + _PENALTIES[:, None])
        leverage = (gains @ rotated.T**2)[:, :, None]
        residuals = (truth - rotated @ (gains[:, :, None] * moment)) / (1 - leverage)
        best = (residuals**2).sum(axis=(1, 2)).argmin()
        self.held_out = truth - residuals[best]
        self.weights = solve_triangular(root.T, basis @ (gains[best, :, None] * moment))

    def predict(self, points: Floats) -> Floats:
        starts = range(0, len(points), _BLOCK)
        return np.vstack([self._kernel(points[i : i + _BLOCK]) @ self.weights for i in starts])

    def _kernel(self, points: Floats) -> Floats:
        kernel = points @ (-2 * self.landmarks.T)
        kernel += (points**2).sum(axis=1)[:, None] + self.width
        kernel += (self.landmarks**2).sum(axis=1)
        np.divide(self.width, kernel, out=kernel)
        kernel += 1
        return kernel


def _evenly(rows: Indices, most: int) -> Indices:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(np.intp)]
