"""Families of sets that are closed under intersection, and sums over their supersets.

A set is an integer whose bit k stands for class k. Commonalities and weights live on the
closure of the focal sets, so sparse masses never need all 2**c subsets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from evifuse.arrays import Floats, Indices
from evifuse.belief._kernels import superset_sums
from evifuse.errors import InputError

Sets = tuple[int, ...] | range

MAX_CLASSES = 20
"""The largest frame on which an operation may need all subsets."""

MAX_VALUES = 2**29
"""The most numbers (4 GB) that one result may hold."""

BLOCK_VALUES = 2**14  # a few blocks of this many numbers stay in the CPU's cache
_FEWEST_ROWS, _MOST_VALUES = 16, 2**20  # of a block: enough to vectorise, if memory allows
_MAX_CLOSURE = 2048


@dataclass(frozen=True, eq=False)
class Lattice:
    """``sets`` runs from ∅ to the frame. Arrays are (sets, objects).

    Each of the ``runs`` adds some rows to others: (first target, first source, number of rows).
    Together, and in order, they sum over the supersets.
    """

    sets: Sets
    runs: Indices

    def superset_sums(self, values: Floats) -> Floats:
        """Σ over B ⊇ A: masses to commonalities."""
        return self.transform(np.array(values, np.float64, order="C"), 1.0)

    def undo_superset_sums(self, values: Floats) -> Floats:
        return self.transform(np.array(values, np.float64, order="C"), -1.0)

    def transform(self, values: Floats, sign: float) -> Floats:
        """Either of the two, in place."""
        superset_sums(values.reshape(-1), self.runs, values.shape[1], sign)
        return values

    @property
    def block_rows(self) -> int:
        vectorised = min(_FEWEST_ROWS, _MOST_VALUES // len(self.sets))
        # Rows of a power of two would share their places in the cache.
        return max(BLOCK_VALUES // len(self.sets) // 16 * 16 - 8, vectorised, 1)


@lru_cache(maxsize=64)
def power_set(n_classes: int) -> Lattice:
    if n_classes > MAX_CLASSES:
        raise InputError(
            f"this needs all subsets of {n_classes} classes; the limit is {MAX_CLASSES} classes"
        )
    # Class by class, the sets that hold it are added to the same sets without it.
    runs = [
        np.arange(0, 2**n_classes, 2 * size)[:, None] * [1, 1, 0] + [0, size, size]
        for size in 2 ** np.arange(n_classes)
    ]
    return Lattice(range(2**n_classes), np.concatenate(runs))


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
    return Lattice(sets, _all_pairs(sets, n_classes))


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


@lru_cache(maxsize=64)
def places(sets: Sets, lattice: Lattice) -> Indices:
    """The same as an array."""
    return np.arange(len(lattice.sets))[positions(sets, lattice.sets)].copy()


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
    """Zeros (objects, sets)."""
    if n_objects * n_sets > MAX_VALUES:
        raise InputError(
            f"{n_objects:,} objects × {n_sets:,} sets would take over 4 GB; pass fewer objects"
        )
    return np.zeros((n_objects, n_sets))


def _all_pairs(sets: Sets, n_classes: int) -> Indices:
    """Each superset is added to each set, the smallest first: a subset is the smaller integer."""
    members = membership(sets, n_classes).astype(np.float64)
    pairs = np.argwhere(np.triu(members @ (1 - members).T == 0, 1))
    return np.column_stack([pairs, np.ones(len(pairs), np.intp)]).copy(order="C")
