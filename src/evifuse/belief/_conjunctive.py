"""The conjunctive and the cautious rule, in logarithms of commonalities."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from evifuse.arrays import Floats
from evifuse.belief._focal_sets import FocalSets
from evifuse.belief._kernels import masses_from
from evifuse.belief._lattice import Lattice, allocate, closure
from evifuse.threads import for_blocks


def lattice_of(sources: Sequence[FocalSets]) -> Lattice:
    return closure(frozenset(source.sets for source in sources), len(sources[0].classes))


def conjunctive(sources: Sequence[FocalSets], repeats: Sequence[float] | None = None) -> FocalSets:
    """Commonalities multiply. As a sum of logarithms, no order of sources can underflow."""

    def merge(lattice: Lattice, log_qs: Iterator[Floats]) -> Floats:
        if repeats is not None:
            log_qs = (times * log_q for times, log_q in zip(repeats, log_qs, strict=True))
        total = next(log_qs)
        for log_q in log_qs:
            total += log_q
        return total

    return _blockwise(sources, merge)


def cautious(sources: Sequence[FocalSets]) -> FocalSets:
    """Each set takes the smallest of its weights (Denœux 2008).

    Undoing the superset sums of ln q gives -ln w, so each set takes the largest of that. Dogmatic
    masses get the limit under an equal discount ε → 0 of all sources. A commonality of 0 is then
    ε, so each logarithm is ``finite - order × ln ε``. The parts are compared order first.
    """

    def parts(lattice: Lattice, log_q: Floats) -> tuple[Floats, Floats | float]:
        if log_q[-1].min() > -np.inf:
            return lattice.transform(log_q, -1.0), 0.0
        vanishing = np.isneginf(log_q)
        log_q[vanishing] = 0
        return lattice.transform(log_q, -1.0), lattice.transform(
            np.where(vanishing, -1.0, 0.0), -1.0
        )

    def summed(lattice: Lattice, terms: Floats) -> Floats:
        """The frame has no weight: its term follows from q(∅) = 1."""
        terms[-1] = 0
        sums = lattice.transform(terms, 1.0)
        sums -= sums[0].copy()
        return sums

    def merge(lattice: Lattice, log_qs: Iterator[Floats]) -> Floats:
        finite, order = parts(lattice, next(log_qs))
        for own, own_order in (parts(lattice, log_q) for log_q in log_qs):
            if isinstance(order, float) and isinstance(own_order, float):
                np.maximum(finite, own, out=finite)
                continue
            unequal = np.where(own_order > order, own, finite)
            finite = np.where(own_order == order, np.maximum(finite, own), unequal)
            order = np.maximum(order, own_order)
        log_q = summed(lattice, finite)
        if not isinstance(order, float):
            log_q[summed(lattice, order) < -0.5] = -np.inf
        return log_q

    return _blockwise(sources, merge)


def _blockwise(
    sources: Sequence[FocalSets], merge: Callable[[Lattice, Iterator[Floats]], Floats]
) -> FocalSets:
    lattice, n = lattice_of(sources), max(map(len, sources))
    shares, log_agreement = allocate(n, len(lattice.sets) - 1), np.empty(n)

    def work(rows: slice) -> None:
        log_q = merge(lattice, (source.log_commonality(lattice, rows, n) for source in sources))
        masses_from(log_q.reshape(-1), lattice.runs, shares[rows], log_agreement[rows])

    for_blocks(work, n, lattice.block_rows, brief=True)
    return FocalSets(sources[0].classes, lattice.sets[1:], shares, log_agreement)
