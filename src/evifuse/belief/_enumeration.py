"""Rules that visit every combination of the sources' focal sets."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from evifuse.arrays import Floats
from evifuse.belief._focal_sets import FocalSets
from evifuse.belief._lattice import allocate
from evifuse.errors import InputError
from evifuse.threads import for_blocks

MAX_COMBINATIONS = 2**20
"""The most combinations of focal sets, one from each source, that a rule will visit."""


def by_union(sources: Sequence[FocalSets]) -> FocalSets:
    """The disjunctive rule."""
    return _enumerate(sources, lambda sets: [reduce(or_, sets)], _product)


def by_intersection(sources: Sequence[FocalSets]) -> FocalSets:
    """The conjunctive rule."""
    return _enumerate(sources, lambda sets: [reduce(and_, sets)], _product)


def dubois_prade(sources: Sequence[FocalSets]) -> FocalSets:
    """A product goes to the sets' intersection or, where that is empty, to their union."""

    def targets(sets: list[Any]) -> list[Any]:
        common = reduce(and_, sets)
        return [np.where(common == 0, reduce(or_, sets), common)]

    return _enumerate(sources, targets, _product)


def pcr6(sources: Sequence[FocalSets]) -> FocalSets:
    """A conflicting product goes back to its sets, in proportion to their masses."""

    def targets(sets: list[Any]) -> list[Any]:
        common = reduce(and_, sets)
        return [np.where(common == 0, own, common) for own in sets]

    def amounts(masses: list[Floats]) -> list[Floats]:
        per_unit = reduce(np.multiply, masses) / np.maximum(reduce(np.add, masses), 1e-300)
        return [own * per_unit for own in masses]

    return _enumerate(sources, targets, amounts)


def _product(masses: list[Floats]) -> list[Floats]:
    return [reduce(np.multiply, masses)]


def _focal(source: FocalSets) -> tuple[Any, Floats]:
    """The sets that have mass for some object, ∅ included, and their masses (sets, n)."""
    used = np.flatnonzero(source.shares.any(axis=0))
    sets = [source.sets[position] for position in used]
    masses = source.shares[:, used].T * np.exp(source.log_agreement)
    if source.conflict().max() > 1e-15:
        sets, masses = [0, *sets], np.vstack([source.conflict(), masses])
    return np.array(sets, dtype=np.int64 if len(source.classes) < 63 else object), masses


def _enumerate(
    sources: Sequence[FocalSets],
    targets: Callable[[list[Any]], list[Any]],
    amounts: Callable[[list[Floats]], list[Floats]],
) -> FocalSets:
    """Send each combination's ``amounts`` to its ``targets``."""
    sets, masses = zip(*map(_focal, sources), strict=True)
    if (count := math.prod(map(len, sets))) > MAX_COMBINATIONS:
        raise InputError(
            f"this rule would visit about 10^{math.log10(count):.0f} combinations of focal sets; "
            f"the limit is {MAX_COMBINATIONS:,}"
        )
    n = max(map(len, sources))
    masses = tuple(np.broadcast_to(own, (len(own), n)) for own in masses)
    picks, remaining = [], np.arange(count)
    for own in sets:
        remaining, pick = np.divmod(remaining, len(own))
        picks.append(pick)
    reached = np.concatenate(targets([own[pick] for own, pick in zip(sets, picks, strict=True)]))
    result_sets, slots = np.unique(np.append(reached, 0), return_inverse=True)
    scatter = csr_array(
        (np.ones(len(reached)), (slots[:-1], np.arange(len(reached)))),
        shape=(len(result_sets), len(reached)),
    )[1:]
    values = allocate(n, len(result_sets) - 1)

    def work(rows: slice) -> None:
        picked = [own[:, rows][pick] for own, pick in zip(masses, picks, strict=True)]
        values[rows] = (scatter @ np.concatenate(amounts(picked))).T

    for_blocks(work, n, max(2**18 // len(reached), 1))
    return FocalSets.scaled(sources[0].classes, tuple(result_sets[1:].tolist()), values)
