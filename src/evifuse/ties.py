"""Decisions as sets of equally supported classes."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Mask

TOLERANCE = 1e-11
"""Supports this close, relative to their size, are equal: far above the rounding of a sum."""


def top_set(supports: ArrayLike, axis: int = -1) -> Mask:
    """Mark the classes with the highest support; a NaN support is never chosen.

    >>> top_set([[0.1 + 0.2, 0.3, 0.2, np.nan]])
    array([[ True,  True, False, False]])
    """
    values = np.asarray(supports, dtype=np.float64)
    top = np.fmax.reduce(values, axis=axis, keepdims=True)
    return values >= top - TOLERANCE * np.abs(np.nan_to_num(top))
