"""The conjunctive and the cautious rule, in logarithms of commonalities."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from evifuse.arrays import Floats
from evifuse.belief._lattice import Lattice, allocate, closure
from evifuse.belief._mass import (
    Mass,
    log_agreement_of,
    log_commonality_from,
    log_weights_from,
    normalise_into,
)
from evifuse.threads import for_blocks


def lattice_of(sources: Sequence[Mass]) -> Lattice:
    return closure(frozenset(source.sets for source in sources), len(sources[0].classes))


def conjunctive(sources: Sequence[Mass], repeats: Sequence[float] | None = None) -> Mass:
    """Commonalities multiply. As a sum of logarithms, no order of sources can underflow."""

    def merge(lattice: Lattice, log_qs: Iterator[Floats]) -> Floats:
        if repeats is not None:
            log_qs = (times * log_q for times, log_q in zip(repeats, log_qs, strict=True))
        return sum(log_qs, next(log_qs))

    return _blockwise(sources, merge)


def cautious(sources: Sequence[Mass]) -> Mass:
    """Each set takes the smallest of its weights (Denœux 2008).

    Dogmatic masses get the limit under an equal discount ε → 0 of all sources. A
    commonality of 0 is then ε, so each logarithm is ``order × ln ε + finite``, and the
    two parts are transformed apart and compared order first.
    """

    def merge(lattice: Lattice, log_qs: Iterator[Floats]) -> Floats:
        finite: Floats = np.array(np.inf)
        order: Floats = np.array(-np.inf)
        for log_q in log_qs:
            own_order = np.array(0.0)
            if np.isneginf(log_q[-1]).any():
                vanishing = np.isneginf(log_q)
                own_order, log_q[vanishing] = log_weights_from(lattice, vanishing.astype(float)), 0
            own = log_weights_from(lattice, log_q)
            if order.ndim or own_order.ndim:
                unequal = np.where(own_order > order, own, finite)
                finite = np.where(own_order == order, np.minimum(finite, own), unequal)
            else:
                finite = np.minimum(finite, own)
            order = np.maximum(order, own_order)
        log_q = log_commonality_from(lattice, finite)
        if order.ndim:
            log_q = np.where(log_commonality_from(lattice, order) > 0.5, -np.inf, log_q)
        return log_q

    return _blockwise(sources, merge)


def _blockwise(
    sources: Sequence[Mass], merge: Callable[[Lattice, Iterator[Floats]], Floats]
) -> Mass:
    lattice, n = lattice_of(sources), max(map(len, sources))
    shares, log_agreement = allocate(n, len(lattice.sets) - 1), np.empty(n)

    def work(rows: slice) -> None:
        parts = (source[rows] if len(source) > 1 else source for source in sources)
        log_q = merge(lattice, (part.log_commonality(lattice) for part in parts))
        # No non-empty set's mass depends on q(∅), so they can be scaled up from any depth.
        log_q[0] = -np.inf
        scale = np.maximum(log_q.max(axis=0), -1e300)
        log_q -= scale
        masses = lattice.undo_superset_sums(np.exp(log_q, out=log_q))[1:]
        total = normalise_into(shares[rows], np.maximum(masses, 0, out=masses).T)
        log_agreement[rows] = log_agreement_of(total, scale)

    for_blocks(work, n, lattice.block_rows, brief=True)
    return Mass(sources[0].classes, lattice.sets[1:], shares, log_agreement)
