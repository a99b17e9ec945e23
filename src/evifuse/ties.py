"""Ties, which must not be left to a processor's rounding."""

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats, Mask

TOLERANCE = 1e-11
"""Supports this close, relative to their size, are equal: far above the rounding of a sum."""

_HAIR = 1e-12  # below the tolerance, so that the classes still count as tied
_JITTER = 1e-7  # of a column's spread: far above rounding, and far below any real difference


def top_set(supports: ArrayLike, axis: int = -1) -> Mask:
    """Mark the classes with the highest support; a NaN support is never chosen.

    >>> top_set([[0.1 + 0.2, 0.3, 0.2, np.nan]])
    array([[ True,  True, False, False]])
    """
    values = np.asarray(supports, dtype=np.float64)
    top = np.fmax.reduce(values, axis=axis, keepdims=True)
    return values >= top - TOLERANCE * np.abs(np.nan_to_num(top))


def break_ties(shares: Floats, preference: ArrayLike, tied: Mask | None = None) -> Floats:
    """Lift the tied best classes by a hair each, so that the arg max is the preferred one.

    ``preference`` lies in [0, 2], and is usually the class shares: a class's name must not decide.
    """
    tied = top_set(shares) if tied is None else tied
    lifted = shares.max(axis=1, keepdims=True) * (1 + _HAIR * np.asarray(preference))
    return np.where(tied & (tied.sum(axis=1, keepdims=True) > 1), lifted, shares)


def jittered(points: Floats) -> Floats:
    """The points, each moved by a fixed hair's breadth.

    On a grid of values many points lie midway between two centres, and k-means would send
    them one way or the other by rounding.
    """
    offsets = np.random.default_rng(0).uniform(-_JITTER, _JITTER, points.shape)
    return points + offsets * points.std(axis=0)
