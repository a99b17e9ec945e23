"""k-means steps that skip missing cells."""

from __future__ import annotations

import numpy as np
from numba import njit

from evifuse.arrays import Floats, Indices


@njit(cache=True, nogil=True)
def assign(points: Floats, columns: Indices, centres: Floats) -> Indices:
    """Each point's nearest centre on ``columns``; -1 if it has none of them.

    ``points`` is (all columns, n) and ``centres`` (k, columns), so the loops run along points.
    """
    n = points.shape[1]
    nearest = np.empty(n, dtype=np.intp)
    distance, least = np.empty(256), np.empty(256)
    for start in range(0, n, 256):
        chosen = nearest[start : start + 256]
        chosen[:], least[:] = 0, np.inf
        for k in range(len(centres)):
            distance[:] = 0.0
            for j in range(len(columns)):
                values, centre = points[columns[j], start : start + 256], centres[k, j]
                for i in range(len(values)):
                    square = (values[i] - centre) ** 2
                    distance[i] += square if square > 0.0 else 0.0  # NaN compares false
            for i in range(len(chosen)):
                closer = distance[i] < least[i]
                chosen[i] = k if closer else chosen[i]
                least[i] = distance[i] if closer else least[i]
    for i in range(n):
        for column in columns:
            if not np.isnan(points[column, i]):
                break
        else:
            nearest[i] = -1
    return nearest


@njit(cache=True, nogil=True)
def refine(points: Floats, columns: Indices, centres: Floats, n_steps: int) -> None:
    """Move the centres by Lloyd's steps."""
    for _ in range(n_steps):
        nearest = assign(points, columns, centres)
        for j in range(len(columns)):
            sums, counts = np.zeros(len(centres)), np.zeros(len(centres))
            for i in range(len(nearest)):
                if not np.isnan(points[columns[j], i]):
                    sums[nearest[i]] += points[columns[j], i]
                    counts[nearest[i]] += 1
            for k in range(len(centres)):
                if counts[k]:
                    centres[k, j] = sums[k] / counts[k]
