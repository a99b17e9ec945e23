"""k-means steps that skip missing cells."""

import numpy as np

from evifuse.arrays import Indices, Singles
from evifuse.compiling import kernel

_BLOCK = 256  # points whose distances stay in the fastest cache


@kernel()
def assign(points: Singles, columns: Indices, centres: Singles) -> Indices:
    """Each point's nearest centre on ``columns``; -1 if it has none of them.

    ``points`` is (all columns, n) and ``centres`` (k, columns), so the loops run along points.
    """
    n, zero = points.shape[1], np.float32(0)
    nearest = np.empty(n, dtype=np.int32)
    distance, least = np.empty(_BLOCK, points.dtype), np.empty(_BLOCK, points.dtype)
    for start in range(0, n, _BLOCK):
        chosen = nearest[start : start + _BLOCK]
        chosen[:], least[:] = 0, np.inf
        for k in range(len(centres)):
            distance[:] = 0.0
            for j in range(len(columns)):
                values, centre = points[columns[j], start : start + _BLOCK], centres[k, j]
                for i in range(len(values)):
                    square = (values[i] - centre) * (values[i] - centre)
                    distance[i] += square if square > zero else zero  # NaN compares false
            for i in range(len(chosen)):
                closer = distance[i] < least[i]
                chosen[i] = np.int32(k) if closer else chosen[i]
                least[i] = distance[i] if closer else least[i]
    for i in range(n):
        for column in columns:
            if not np.isnan(points[column, i]):
                break
        else:
            nearest[i] = -1
    return nearest.astype(np.intp)


@kernel()
def refine(points: Singles, columns: Indices, centres: Singles, n_steps: int) -> None:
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
