"""Nearest neighbours by Euclidean distance: BLAS for the products, Numba for the selection."""

import numpy as np

from evifuse.arrays import Floats, Indices
from evifuse.compiling import kernel

# Squared distances this close, relative to the squared norms behind them, are equal.
_TIE = 1e-12


class EuclideanIndex:
    """Brute-force search in blocks of bounded memory. Of equally near points, the first wins."""

    def __init__(self, points: Floats) -> None:
        self.origin = points.mean(axis=0)
        self.points = np.ascontiguousarray(points - self.origin)
        self.factors = np.vstack([-2 * self.points.T, (self.points**2).sum(axis=1)])

    def nearest(self, queries: Floats, k: int) -> tuple[Floats, Indices]:
        """Squared distances and rows of the k nearest points, nearest first."""
        return self._search(queries - self.origin, min(k, len(self.points)), leave_out=False)

    def others(self, k: int) -> tuple[Floats, Indices]:
        """The same for the indexed points themselves, each without itself."""
        return self._search(self.points, min(k, len(self.points) - 1), leave_out=True)

    def _search(self, queries: Floats, k: int, *, leave_out: bool) -> tuple[Floats, Indices]:
        squared, rows = np.empty((len(queries), k)), np.zeros((len(queries), k), dtype=np.intp)
        extended = np.ones((len(queries), len(self.factors)))
        extended[:, :-1] = queries
        step = max(2**16 // len(self.points), 32)
        for start in range(0, len(queries) if k else 0, step):
            block = slice(start, start + step)
            ranking = extended[block] @ self.factors  # the squared distance, less a constant
            if leave_out:
                np.fill_diagonal(ranking[:, block], np.inf)
            _select(ranking, extended[block], self.points, squared[block], rows[block])
        return squared, rows


@kernel()
def _select(
    ranking: Floats, queries: Floats, points: Floats, squared: Floats, rows: Indices
) -> None:
    k = rows.shape[1]
    for q in range(len(ranking)):
        squared[q] = np.inf
        worst, norm = np.inf, 0.0
        for j in range(points.shape[1]):
            norm += queries[q, j] ** 2
        for i in range(ranking.shape[1]):
            value = ranking[q, i]
            if value < worst:
                slot, margin = k - 1, _TIE * (2 * norm + abs(value))
                while slot > 0 and squared[q, slot - 1] > value + margin:
                    squared[q, slot], rows[q, slot] = squared[q, slot - 1], rows[q, slot - 1]
                    slot -= 1
                squared[q, slot], rows[q, slot] = value, i
                worst = squared[q, k - 1] - margin
        for slot in range(k):  # the expanded form only ranks; it loses digits
            total, i = 0.0, rows[q, slot]
            for j in range(points.shape[1]):
                total += (queries[q, j] - points[i, j]) ** 2
            squared[q, slot] = total
