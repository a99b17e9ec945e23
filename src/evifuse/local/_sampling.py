"""Samples of a table's rows that do not depend on their order."""

import numpy as np

from evifuse.arrays import Floats, Indices


def row_order(points: Floats) -> Indices:
    """``np.lexsort(points.T)``, in one sort of the rows' bytes in place of one a column."""
    if not points.size:
        return np.arange(len(points))
    bits = np.where(np.isnan(points), np.inf, points + 0.0)[:, ::-1].view(np.int64)
    keys = (bits ^ (bits >> 63 | np.iinfo(np.int64).min)).astype(">i8", order="C")
    return np.argsort(keys.view(f"S{keys[0].nbytes}")[:, 0], kind="stable")


def evenly(n_rows: int, most: int) -> Indices:
    """All the rows, or as many as ``most`` at even steps."""
    size = min(n_rows, most)
    return np.arange(size) * n_rows // size
