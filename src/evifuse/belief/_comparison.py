"""Compare two masses, object by object."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evifuse.arrays import Floats, Mask
from evifuse.belief._conjunctive import lattice_of
from evifuse.belief._lattice import MAX_CLASSES, membership, power_set, union
from evifuse.belief._mass import Mass, checked, combine
from evifuse.errors import unknown
from evifuse.threads import for_blocks

_MAX_DIRECT = 1024


def conflict(first: Mass, second: Mass) -> Floats:
    """The mass that their conjunctive combination gives to ∅, (n,)."""
    return combine([first, second], "conjunctive").conflict()


def at_least_as_committed(first: Mass, second: Mass, ordering: Literal["q", "w"] = "q") -> Mask:
    """Whether the first's commonalities ("q") or weights ("w") are nowhere greater, (n,)."""
    if ordering not in ("q", "w"):
        raise unknown("ordering", ordering, "qw")
    lattice = lattice_of(checked([first, second]))
    logarithms = Mass.log_commonality if ordering == "q" else Mass.log_weights
    result = np.empty(max(len(first), len(second)), dtype=bool)

    def work(rows: slice) -> None:
        one, other = (logarithms(m[rows] if len(m) > 1 else m, lattice) for m in (first, second))
        result[rows] = (one <= other + 1e-9).all(axis=0)

    for_blocks(work, len(result), lattice.block_rows, brief=True)
    return result


def jousselme_distance(first: Mass, second: Mass) -> Floats:
    """√(½ δᵀ D δ), for the difference δ of the masses and D(A, B) = \\|A ∩ B\\| / \\|A ∪ B\\|."""
    n_classes = len(checked([first, second])[0].classes)
    focal = union([first.sets, second.sets])
    direct = len(focal) <= _MAX_DIRECT or n_classes > MAX_CLASSES
    sets = (0, *focal) if direct else power_set(n_classes).sets
    members = membership(sets, n_classes)
    size = members.sum(axis=1, dtype=np.float64)
    if direct:
        common = members.astype(np.float64) @ members.T
        jaccard = common / np.maximum(size[:, None] + size - common, 1)
    squares = np.empty(max(len(first), len(second)))

    def work(rows: slice) -> None:
        one, other = ((m[rows] if len(m) > 1 else m).on(sets).T for m in (first, second))
        delta = one - other
        across = (delta * (jaccard @ delta)).sum(0) if direct else _by_unions(delta, members, size)
        squares[rows] = across + delta[0] ** 2  # D(∅, ∅) = 1

    for_blocks(work, len(squares), max(2**17 // len(sets), 1))
    return np.sqrt(np.maximum(squares, 0) / 2)


def _by_unions(delta: Floats, members: NDArray[np.uint8], size: Floats) -> Floats:
    """δᵀ D δ without D: for each class, the pairs of sets that hold it, grouped by union."""
    lattice = power_set(members.shape[1])
    pairs = sum(
        lattice.superset_sums((delta * holds[:, None])[::-1].copy()) ** 2 for holds in members.T
    )
    return 1 / np.maximum(size, 1) @ lattice.undo_superset_sums(np.asarray(pairs))[::-1]
