"""Families of sets that are closed under intersection, and sums over their supersets.

A set is an integer whose bit k stands for class k. Commonalities and weights live on the
closure of the focal sets, so sparse masses never need all 2**c subsets.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve_triangular

from evifuse.arrays import Floats
from evifuse.errors import InputError

Sets = tuple[int, ...] | range

MAX_CLASSES = 20
"""The largest frame on which an operation may need all subsets."""

MAX_VALUES = 2**29
"""The most numbers (4 GB) that one result may hold."""

BLOCK_VALUES = 2**15  # a block of this many numbers stays in the CPU's cache
_MAX_CLOSURE = 2048


@dataclass(frozen=True)
class Lattice:
    """``sets`` runs from ∅ to the frame. Arrays are (sets, objects).

    The transforms are Kronecker products of ``zeta`` and of ``moebius``.
    """

    sets: Sets
    zeta: tuple[Floats, ...]
    moebius: tuple[Floats, ...]

    def superset_sums(self, values: Floats) -> Floats:
        """Σ over B ⊇ A: masses to commonalities."""
        return _apply(self.zeta, values)

    def undo_superset_sums(self, values: Floats) -> Floats:
        return _apply(self.moebius, values)

    def place(self, sets: Sets, values: Floats) -> Floats:
        """Lay values (objects, ``sets``) out on the lattice."""
        placed = allocate(len(values), len(self.sets)).T
        placed[positions(sets, self.sets)] = values.T
        return placed

    @property
    def block_rows(self) -> int:
        return max(BLOCK_VALUES // len(self.sets), 1)


@lru_cache(maxsize=64)
def power_set(n_classes: int) -> Lattice:
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"this needs all subsets of {n_classes} classes; the limit is {MAX_CLASSES} classes"
        )
    n_factors = -(-n_classes // 4)
    bits = [len(part) for part in np.array_split(range(n_classes), n_factors)]
    zeta, moebius = zip(*(_transforms(range(2**n), n) for n in bits), strict=True)
    return Lattice(range(2**n_classes), zeta, moebius)


@lru_cache(maxsize=16)
def closure(families: frozenset[Sets], n_classes: int) -> Lattice:
    """The smallest lattice that holds the families, or the power set where that is faster."""
    if any(isinstance(sets, range) for sets in families):
        return power_set(n_classes)
    given = set(chain(*families))
    most = 128 if n_classes <= 12 else max(_MAX_CLOSURE, (n_classes > MAX_CLASSES) * n_classes + 2)
    closed = {0, 2**n_classes - 1}
    for new in given:
        closed |= {new & old for old in closed}
        if len(closed) > most:
            return power_set(n_classes)
    sets = tuple(sorted(closed))
    zeta, moebius = _transforms(sets, n_classes)
    return Lattice(sets, (zeta,), (moebius,))


def union(families: Sequence[Sets]) -> Sets:
    """All the non-empty sets of several families."""
    dense = [sets for sets in families if isinstance(sets, range)]
    return dense[0] if dense else tuple(sorted(set(chain(*families)) - {0}))


def positions(sets: Sets, within: Sets) -> slice | list[int]:
    if isinstance(sets, range) and isinstance(within, range):
        return slice(sets.start - within.start, None)
    if isinstance(within, range):
        return [one - within.start for one in sets]
    where = {one: position for position, one in enumerate(within)}
    return [where[one] for one in sets]


def membership(sets: Sets, n_classes: int) -> NDArray[np.uint8]:
    """1 where a set (row) holds a class (column)."""
    if isinstance(sets, range):
        packed = np.arange(sets.start, sets.stop, dtype="<u4").view(np.uint8).reshape(-1, 4)
    else:
        width = n_classes // 8 + 1
        content = b"".join(one.to_bytes(width, "little") for one in sets)
        packed = np.frombuffer(content, np.uint8).reshape(-1, width)
    return np.unpackbits(packed, axis=1, count=n_classes, bitorder="little")


def allocate(n_objects: int, n_sets: int) -> Floats:
    """Zeros (objects, sets), with the longer axis of a block contiguous, for NumPy's loops."""
    if n_objects * n_sets > MAX_VALUES:
        raise InputError(
            f"{n_objects:,} objects × {n_sets:,} sets would take over 4 GB; pass fewer objects"
        )
    return np.zeros((n_objects, n_sets), order="F" if n_sets <= 64 else "C")


def _transforms(sets: Sets, n_classes: int) -> tuple[Floats, Floats]:
    members = membership(sets, n_classes).astype(np.float64)
    zeta = (members @ (1 - members).T == 0).astype(np.float64)
    return zeta, solve_triangular(zeta, np.eye(len(sets)))  # a subset is the smaller integer


def _apply(factors: tuple[Floats, ...], values: Floats) -> Floats:
    """Multiply by a Kronecker product, factor by factor, in whichever layout the values have."""
    if len(factors) == 1:
        return factors[0] @ values
    by_object = values.flags.f_contiguous
    result, leading = (values.T, values.shape[1]) if by_object else (values, 1)
    for factor in factors:
        stack = result.reshape(leading, len(factor), -1)
        result = stack[:, :, 0] @ factor.T if stack.shape[2] == 1 else factor @ stack
        leading *= len(factor)
    return result.reshape(values.shape[::-1]).T if by_object else result.reshape(values.shape)
