"""Fuzzy c-means on points in blocks, so that an iteration reads each point once."""

import numpy as np

from evifuse.arrays import Floats
from evifuse.compiling import kernel

BLOCK = 128
_VECTORISED_SUMS = {"reassoc", "contract"}


@kernel(error_model="numpy", fastmath=_VECTORISED_SUMS)
def _memberships(
    block: Floats, centres: Floats, fuzziness: float, squared: Floats, out: Floats
) -> None:
    """Write squared distances and memberships, (centres, BLOCK); ``out`` has a spare row."""
    spare, size = len(centres), block.shape[1]
    for i in range(size):
        out[spare, i] = np.inf
    for k in range(len(centres)):
        for i in range(size):
            squared[k, i] = 1e-300  # a point on a centre belongs to it alone
        paired = centres.shape[1] // 4 * 4
        for j in range(0, paired, 4):
            a, b, c, d = centres[k, j], centres[k, j + 1], centres[k, j + 2], centres[k, j + 3]
            for i in range(size):
                first = (block[j, i] - a) ** 2 + (block[j + 1, i] - b) ** 2
                squared[k, i] += first + (block[j + 2, i] - c) ** 2 + (block[j + 3, i] - d) ** 2
        for j in range(paired, centres.shape[1]):
            for i in range(size):
                squared[k, i] += (block[j, i] - centres[k, j]) ** 2
        for i in range(size):
            out[spare, i] = min(out[spare, i], squared[k, i])
    for k in range(len(centres)):
        for i in range(size):
            out[k, i] = out[spare, i] / squared[k, i]
        if fuzziness != 2:
            for i in range(size):
                out[k, i] **= 1 / (fuzziness - 1)
    for i in range(size):
        out[spare, i] = 0
    for k in range(len(centres)):
        for i in range(size):
            out[spare, i] += out[k, i]
    for k in range(len(centres)):
        for i in range(size):
            out[k, i] /= out[spare, i]


@kernel()
def all_memberships(blocks: Floats, centres: Floats, fuzziness: float) -> Floats:
    size, result = blocks.shape[2], np.empty((len(blocks) * BLOCK, len(centres)))
    squared, shares = np.empty((len(centres), BLOCK)), np.empty((len(centres) + 1, BLOCK))
    for b in range(len(blocks)):
        _memberships(blocks[b], centres, fuzziness, squared, shares)
        for k in range(len(centres)):
            for i in range(size):
                result[b * BLOCK + i, k] = shares[k, i]
    return result


@kernel(fastmath=_VECTORISED_SUMS)
def accumulate(blocks: Floats, centres: Floats, fuzziness: float, sums: Floats) -> None:
    """For each centre: the points weighted by membership**m, those weights, and the objective."""
    squared, weights = np.empty((len(centres), BLOCK)), np.empty((len(centres) + 1, BLOCK))
    size, sums[:] = blocks.shape[2], 0
    for b in range(len(blocks)):
        block = blocks[b]
        _memberships(block, centres, fuzziness, squared, weights)
        for k in range(len(centres)):
            if fuzziness == 2:
                for i in range(size):
                    weights[k, i] *= weights[k, i]
            else:
                for i in range(size):
                    weights[k, i] **= fuzziness
            for j in range(len(block)):
                total = 0.0
                for i in range(size):
                    total += weights[k, i] * block[j, i]
                sums[k, j] += total
            total = 0.0
            for i in range(size):
                total += weights[k, i] * squared[k, i] * block[len(block) - 1, i]
            sums[k, len(block)] += total
