"""The three rules that need no training."""

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats
from evifuse.errors import InputError
from evifuse.ties import TOLERANCE, top_set


def sum_rule(profiles: ArrayLike) -> Floats:
    """Σ_i μ_ij.

    >>> sum_rule([[[0.5, 0.25], [0.25, 1.0]]])
    array([[0.75, 1.25]])
    """
    return _total(objects_last(profiles))


def borda_count(profiles: ArrayLike) -> Floats:
    """Σ_i of the number of classes that table i scores strictly below class j.

    A table that ranks only some classes has its points stretched over the full range.
    """
    scores = objects_last(profiles)
    points = np.zeros(scores.shape, dtype=np.min_scalar_type(scores.shape[1]))
    lowered = scores - TOLERANCE * np.abs(scores)
    for rival in range(scores.shape[1]):
        points += scores[:, rival, None] < lowered
    silent = np.isnan(scores)
    if not silent.any():
        return points.sum(axis=0, dtype=np.float64).T
    ranked = (~silent).sum(axis=1, keepdims=True)
    in_play = (~silent).any(axis=0).sum(axis=0)
    place = np.where(ranked > 1, points / np.maximum(ranked - 1, 1), 0.5)
    return _total(np.where(silent, np.nan, place * (in_play - 1)))


def majority_vote(profiles: ArrayLike) -> Floats:
    """The number of tables in which class j has the top score; a tied table votes for each."""
    scores = objects_last(profiles)
    return _total(np.where(np.isnan(scores), np.nan, top_set(scores, axis=1)))


def objects_last(profiles: ArrayLike) -> Floats:
    """Check profiles and lay them out as (tables, classes, objects), where NumPy is fastest."""
    scores = np.asarray(profiles, dtype=np.float64)
    if scores.ndim != 3 or np.isinf(scores).any():
        raise InputError(
            "profiles need the shape (objects, tables, classes) and finite values or NaN; "
            f"got the shape {scores.shape}"
        )
    return np.ascontiguousarray(scores.transpose(1, 2, 0))


def _total(points: Floats) -> Floats:
    """Add up the tables; one that is silent on a class counts as the mean of the others."""
    spoke = ~np.isnan(points)
    if spoke.all():
        return points.sum(axis=0).T
    with np.errstate(invalid="ignore"):
        mean = np.where(spoke, points, 0.0).sum(axis=0) / spoke.sum(axis=0)
    return (mean * spoke.any(axis=1).sum(axis=0)).T
