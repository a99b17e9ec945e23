"""Rules that compare a profile with each class's mean profile, its decision template.

References: Kuncheva, Bezdek and Duin (2001) for templates; Rogova (1994) for evidence.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats
from evifuse.errors import InputError, unknown
from evifuse.fusion._rules import objects_last

_DIFFERENCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "hamming": lambda a, b: np.abs(a - b),
    "euclidean": lambda a, b: (a - b) ** 2,
    "symmetric": lambda a, b: np.maximum(np.minimum(a, 1 - b), np.minimum(1 - a, b)),
}
MEASURES = (*_DIFFERENCES, "jaccard")


def learn_templates(profiles: ArrayLike, labels: ArrayLike) -> Floats:
    """The mean profile of each class, (classes, tables, classes); NaN without objects.

    ``labels`` are class indices. Row i of a template needs table i alone.
    """
    scores = objects_last(profiles)
    members = np.eye(scores.shape[1])[np.asarray(labels)]
    with np.errstate(invalid="ignore"):
        means = (np.nan_to_num(scores) @ members) / (~np.isnan(scores) @ members)
    return means.transpose(2, 0, 1)


def templates_rule(profiles: ArrayLike, templates: ArrayLike, measure: str = "hamming") -> Floats:
    """The similarity of the profile to each template, over the cells that both have.

    ``measure`` is "hamming" (1 - mean \\|a - b\\|), "euclidean" (1 - mean (a - b)²), "jaccard"
    (Σ min / Σ max) or "symmetric" (1 - mean max(min(a, 1 - b), min(1 - a, b))).
    """
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)
    scores, patterns = _checked(profiles, templates)
    supports = np.empty((len(patterns), scores.shape[2]))
    with np.errstate(invalid="ignore"):
        for j, pattern in enumerate(patterns):
            if measure == "jaccard":
                low, high = np.minimum(scores, pattern), np.maximum(scores, pattern)
                supports[j] = _mean(low, (0, 1)) / np.maximum(_mean(high, (0, 1)), 1e-300)
            else:
                supports[j] = 1 - _mean(_DIFFERENCES[measure](scores, pattern), (0, 1))
    return supports.T


def evidence_rule(profiles: ArrayLike, templates: ArrayLike) -> Floats:
    """Dempster-Shafer fusion of each table's proximity to the templates; rows sum to 1.

    With φ_ji ∝ 1 / (1 + ‖DT_j[i] - DP[i]‖²) and P = Π_{l≠j} (1 - φ_li), table i's belief in
    class j is φ_ji P / (1 - φ_ji (1 - P)), and the beliefs multiply. A table's belief in a
    class that it abstains on is the geometric mean of its other beliefs.
    """
    scores, patterns = _checked(profiles, templates)
    n_scored = (~np.isnan(scores)).sum(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        near = np.stack([1 / (1 + _mean((scores - p) ** 2, (1,)) * n_scored) for p in patterns])
        near[np.isnan(scores).swapaxes(0, 1)] = np.nan
        phi = near / np.nansum(near, axis=0)
        doubt = np.maximum(1 - phi, 1e-12)
        others = np.nanprod(doubt, axis=0) / doubt
        log_belief = np.log(phi * others / (1 - phi * (1 - others)))
        log_support = np.nansum(log_belief - _mean(log_belief, (0,)), axis=1)
        log_support[np.isnan(log_belief).all(axis=1)] = np.nan
        support = np.exp(log_support - np.fmax.reduce(log_support))
        return (support / np.nansum(support, axis=0)).T


def _checked(profiles: ArrayLike, templates: ArrayLike) -> tuple[Floats, Floats]:
    scores, patterns = objects_last(profiles), np.asarray(templates, dtype=np.float64)
    expected = (scores.shape[1], *scores.shape[:2])
    if patterns.shape != expected:
        raise InputError(f"templates need the shape {expected}, not {patterns.shape}")
    return scores, patterns[..., None]


def _mean(values: Floats, axes: tuple[int, ...]) -> Floats:
    """``np.nanmean`` without its warning, and without its cost where nothing is missing."""
    mean = values.mean(axis=axes)
    if not np.isnan(mean).any():
        return mean
    return np.nansum(values, axis=axes) / (~np.isnan(values)).sum(axis=axes)
