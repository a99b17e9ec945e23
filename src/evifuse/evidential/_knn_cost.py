"""The cost that γ minimises. It is compiled, as a small fit is mostly some thirty calls of it."""

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.compiling import kernel


@kernel(error_model="numpy")
def leave_one_out(
    gamma: Floats,
    alpha: float,
    squared: Floats,
    neighbours: Labels,
    labels: Labels,
    gradient: Floats,
) -> float:
    """Half the mean squared error of the pignistic probabilities; adds to its ``gradient`` in γ."""
    (n, k), c = squared.shape, len(gamma)
    odds, evidence, plausible, residual = np.empty(k), np.empty(c), np.empty(c), np.empty(c)
    cost = 0.0
    for i in range(n):
        for q in range(c):
            evidence[q] = 0.0
        top = 0.0
        for j in range(k):
            q = neighbours[i, j]
            support = alpha * np.exp(-gamma[q] * gamma[q] * squared[i, j])
            odds[j] = support / (1 - support)
            evidence[q] -= np.log1p(-support)
            top = evidence[q] if evidence[q] > top else top
        total = frame = np.exp(-top)
        for q in range(c):
            plausible[q] = np.exp(evidence[q] - top) if evidence[q] else frame
            total += plausible[q] - frame
        mean = 0.0
        for q in range(c):
            probability = (plausible[q] - frame + frame / c) / total
            residual[q] = probability - (q == labels[i])
            cost += residual[q] * residual[q]
            mean += residual[q] * probability
        for j in range(k):
            q = neighbours[i, j]
            slope = plausible[q] / total * (residual[q] - mean) / n
            gradient[q] -= 2 * gamma[q] * slope * odds[j] * squared[i, j]
    return cost / (2 * n)
