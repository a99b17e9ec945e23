"""How far an object lies from a table's rows, in units of how far they lie from each other."""

import numpy as np

from evifuse.arrays import Floats
from evifuse.local._sampling import evenly, row_order

_MOST_ROWS = 500  # of the table; the time of a query grows with them
_NEIGHBOURS = 3  # one is noisy, and many reach out of a small class
_SAME = 1e-9  # a squared distance below this is rounding
_DISTANCE_FLOOR = (
    0.05  # added to each distance, so that duplicate rows do not make all others outliers
)
_BLOCK = 2000  # queries whose distances are held at once


class OutlierScore:
    """On standardised points: 1 for a typical row, and ``highest`` for the most remote one."""

    def __init__(self, points: Floats) -> None:
        own = points[row_order(points)[evenly(len(points), _MOST_ROWS)]]
        self.rows = np.nan_to_num(own)
        self.typical = self.highest = 1.0
        if len(own) > 1 and points.size:
            distances = self._distances(own)
            self.typical = float(distances.mean())
            self.highest = float(distances.max() / self.typical)

    def __call__(self, points: Floats) -> Floats:
        if len(self.rows) < 2 or not points.size:
            return np.ones(len(points))
        blocks = (points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK))
        return np.concatenate([self._distances(block) for block in blocks]) / self.typical

    def _distances(self, points: Floats) -> Floats:
        """The root mean square over a point's values, to its nearest rows.

        A row that equals the point is skipped, or the result would tell that it is in the table.
        """
        present, values = ~np.isnan(points), np.nan_to_num(points)
        squared = values @ (-2 * self.rows.T) + (values**2).sum(axis=1)[:, None]
        squared += present @ self.rows.T**2
        count = min(1 + _NEIGHBOURS, len(self.rows))
        nearest = np.sort(np.partition(squared, count - 1, axis=1)[:, :count], axis=1)
        nearest = np.where(nearest[:, :1] < _SAME, nearest[:, 1:], nearest[:, :-1])
        per_value = nearest.clip(0) / present.sum(axis=1, keepdims=True).clip(1)
        return np.sqrt(per_value + _DISTANCE_FLOOR**2).mean(axis=1)
