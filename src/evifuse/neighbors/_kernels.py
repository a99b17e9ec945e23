"""Compiled loops over a reference table stored as blocks of shape (columns, BLOCK).

Values are scaled so that a column of weight w takes min(|x - y|, w) from a similarity,
whatever its type; a NaN takes w. Helpers stay in this file, because Numba's cache does not
notice a change in another one.
"""

import numpy as np
from numba import njit

from evifuse.arrays import Floats, Indices
from evifuse.compiling import kernel

BLOCK = 256
_LANES = 16  # interleaved parts of a run, whose maxima take a few vector instructions
_JUST_BELOW = 1 - 2**-50  # so that a value at the bound itself is kept


@kernel()
def aligned(size: int) -> Floats:
    """Memory that starts on a cache line, so that no vector load straddles two."""
    spare = np.empty(size + 8)
    first = -(np.intp(spare.ctypes.data) // 8) % 8
    return spare[first : first + size]


@njit(inline="always")
def _difference(x: float, y: float, weight: float) -> float:
    difference = abs(x - y)
    return difference if difference < weight else weight


@njit(inline="always")
def _block_similarities(
    query: Floats,
    block: Floats,
    held: Floats,
    weights: Floats,
    complete: bool,
    prior: float,
    no_overlap: float,
    similarity: Floats,
    shared: Floats,
) -> None:
    """One query against one block. ``held`` is the weight of each row's present cells."""
    for i in range(BLOCK):
        similarity[i] = 0.0
    # First the differences. Four columns a pass (the table is padded) keep their sum in a register.
    for j in range(0, len(weights), 4):
        a, b, c, d = query[j], query[j + 1], query[j + 2], query[j + 3]
        wa, wb, wc, wd = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
        for i in range(BLOCK):
            similarity[i] += (
                _difference(a, block[j, i], wa) + _difference(b, block[j + 1, i], wb)
            ) + (_difference(c, block[j + 2, i], wc) + _difference(d, block[j + 3, i], wd))
    asked = total = 0.0
    for j in range(len(weights)):
        total += weights[j]
        asked += weights[j] if query[j] == query[j] else 0.0
    if complete and asked > 0.0:
        unasked, per_weight = total - asked, 1 / asked
        for i in range(BLOCK):
            similarity[i] = 1 - (similarity[i] - unasked) * per_weight
        return
    for i in range(BLOCK):
        shared[i] = held[i]
    for j in range(len(weights)):
        weight = weights[j]
        if weight > 0.0 and query[j] != query[j]:
            for i in range(BLOCK):
                shared[i] -= weight if block[j, i] == block[j, i] else 0.0
    asked = query[len(weights)] if prior == prior else 0.0
    prior = prior if prior == prior else 0.0
    for i in range(BLOCK):
        unknown = asked - shared[i] if asked > shared[i] else 0.0
        value = (total - similarity[i] + unknown * prior) / (shared[i] + unknown)
        similarity[i] = value if shared[i] > 1e-9 else no_overlap


@kernel(error_model="numpy")
def fill_distances(
    queries: Floats, blocks: Floats, held: Floats, weights: Floats, complete: bool, out: Floats
) -> None:
    """Write 1 - similarity for every query and reference row; NaN without overlap."""
    similarity, shared = aligned(BLOCK), aligned(BLOCK)
    for b in range(len(blocks)):
        block, block_held = blocks[b], held[b]
        start = b * BLOCK
        for q in range(len(queries)):
            _block_similarities(
                queries[q], block, block_held, weights, complete, np.nan, np.nan, similarity, shared
            )
            target = out[q, start : start + BLOCK]
            for i in range(len(target)):
                target[i] = 0.0 if similarity[i] > 1.0 else 1.0 - similarity[i]


@njit(inline="always")
def _below_the_best(values: Floats, low: np.uintp, high: np.uintp, k: int, tops: Floats) -> float:
    """A bound under the k highest of a run: just below the k-th of its lanes' maxima."""
    if k > _LANES or high < low + _LANES:
        return 0.0
    for lane in range(_LANES):
        tops[lane] = 0.0
    for start in range(np.intp(low), np.intp(high) - _LANES + 1, _LANES):
        for lane in range(_LANES):
            value = values[np.uintp(start + lane)]
            tops[lane] = value if value > tops[lane] else tops[lane]
    bound = 0.0
    for lane in range(_LANES):
        top, n_as_high = tops[lane], 0
        for other in range(_LANES):
            n_as_high += tops[other] >= top
        top = top if n_as_high >= k else 0.0
        bound = top if top > bound else bound
    return bound * _JUST_BELOW


@kernel(error_model="numpy")
def keep_best(
    queries: Floats,
    blocks: Floats,
    held: Floats,
    weights: Floats,
    complete: bool,
    prior: float,
    bounds: Indices,
    best: Floats,
) -> None:
    """Merge each class's highest similarities into ``best`` (queries, classes, k), ascending.

    The reference rows are sorted by class, and class c spans ``bounds[c]:bounds[c + 1]``.
    """
    similarity, shared = aligned(BLOCK), aligned(BLOCK)
    k, first, last = best.shape[2], 0, 0  # the classes in a block
    for b in range(len(blocks)):
        block, block_held = blocks[b], held[b]
        start = b * BLOCK
        while bounds[first + 1] <= start:  # np.searchsorted would be slow to compile
            first += 1
        while last < len(bounds) - 1 and bounds[last] < start + BLOCK:
            last += 1
        for q in range(len(queries)):
            _block_similarities(
                queries[q], block, block_held, weights, complete, prior, 0.0, similarity, shared
            )
            for c in range(first, last):
                # Unsigned, so that indexing needs no check for negative positions.
                low = np.uintp(bounds[c] - start if bounds[c] > start else 0)
                high = np.uintp(bounds[c + 1] - start if bounds[c + 1] < start + BLOCK else BLOCK)
                floor = best[q, c, 0]
                if floor == 0.0:
                    floor = _below_the_best(similarity, low, high, k, shared)
                else:
                    better = 0  # this count is vectorised, and mostly finds nothing
                    for i in range(low, high):
                        better += similarity[i] > floor
                    if better == 0:
                        continue
                found = np.uintp(0)  # gathered and inserted without unpredictable branches
                for i in range(low, high):
                    shared[found] = similarity[i]
                    found += np.uintp(similarity[i] > floor)
                for i in range(found):
                    value = shared[i]
                    if value > floor:
                        kept = value
                        for slot in range(1, k):
                            above = best[q, c, slot]
                            best[q, c, slot - 1] = above if above < kept else kept
                            kept = above if above > value else value
                        best[q, c, k - 1] = kept
                        floor = best[q, c, 0] if best[q, c, 0] > floor else floor
