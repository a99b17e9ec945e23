"""From masses on sets to single classes."""

from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from evifuse.arrays import Floats, Mask
from evifuse.belief._focal_sets import FocalSets
from evifuse.belief._lattice import Sets, membership
from evifuse.errors import unknown
from evifuse.ties import TOLERANCE, top_set

Criterion = Literal["pignistic", "plausibility", "credibility", "interval_dominance"]

_BLOCK = 4096  # sets whose members are laid out at once


def best_classes(mass: FocalSets, criterion: Criterion) -> Mask:
    if criterion not in get_args(Criterion):
        raise unknown("criterion", criterion, get_args(Criterion))
    if criterion != "interval_dominance":
        return top_set(per_class(mass, criterion))
    surest = per_class(mass, "credibility").max(axis=1, keepdims=True)
    return per_class(mass, "plausibility") >= surest - TOLERANCE


def per_class(mass: FocalSets, criterion: str) -> Floats:
    """The normalised pignistic probability, plausibility or credibility of each class, (n, c)."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(mass.sets), _BLOCK))
    parts = (
        mass.shares[:, b] @ _sharing(mass.sets[b], len(mass.classes), criterion) for b in blocks
    )
    first = next(parts, None)
    return np.zeros((len(mass), len(mass.classes))) if first is None else sum(parts, first)


@lru_cache(maxsize=16)
def _sharing(sets: Sets, n_classes: int, criterion: str) -> Floats:
    """How much of each set's mass each class gets."""
    members = membership(sets, n_classes).astype(np.float64)
    size = members.sum(axis=1, keepdims=True)
    return members * {"pignistic": 1 / size, "plausibility": 1, "credibility": size == 1}[criterion]
