"""How much to believe each of several sources, judged on rows that they did not see."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, softmax

from evifuse.arrays import Floats, Labels

_NO_VETO = 0.1  # a source that gives a class nothing still leaves it a tenth of its share
_SURPRISE = 8.0  # the log-likelihood beyond which the start gives way, as it is then plainly wrong
_TOTAL_FIRMNESS = 4.0  # rows; the weights' total is one number, and needs little holding
_TINY = 1e-300  # keeps the logarithm of a probability that underflows finite
_WIDEST = 12.0  # bounds the logarithms, which keeps a line search from overflowing


def evidence(probabilities: Floats, prior: Floats, floor: float = _NO_VETO) -> Floats:
    """ln(p / π + floor): what a source says beyond the class shares."""
    return np.log(np.maximum(probabilities, 0) / prior + floor)


def combined(sources: Floats, weights: Floats, prior: Floats) -> Floats:
    """Probabilities (n, c) from the evidence (sources, n, c): softmax(ln π + Σ w z)."""
    return softmax(np.log(prior) + np.einsum("s,snc->nc", weights, sources), axis=1)


def fit_weights(
    sources: Floats,
    labels: Labels,
    prior: Floats,
    start: ArrayLike,
    *,
    firmness: float = 0.0,
    most_noise: float = 0.0,
) -> Floats:
    """Positive weights that minimise the log loss of held-out evidence (sources, n, c).

    So a source that predicts nothing says nothing, and the probabilities are calibrated. Two
    divergences hold the weights near ``start``: that of their total, and that of their
    proportions, which counts as ``firmness`` rows. Up to ``most_noise`` of the labels may be
    put down to chance; the weights are then those for the labels as they should be.
    """
    first = np.asarray(start, dtype=np.float64)
    # A class of one row is unknown to every model that holds this row out.
    testable = np.bincount(labels)[labels] > 1
    if not testable.any():
        return first
    sources, labels = sources[:, testable], labels[testable]
    rows = np.arange(len(labels))
    for_truth = sources[:, rows, labels]

    def loss(variables: Floats) -> tuple[float, Floats]:
        logs, noise = variables[:-1], most_noise * expit(variables[-1])
        weights = first * np.exp(logs)
        probabilities = combined(sources, weights, prior)
        signal = (1 - noise) * probabilities[rows, labels] + _TINY
        likelihood = signal + noise * prior[labels]
        genuine = signal / likelihood  # the chance that each label is no noise
        by_weight = (np.einsum("snc,nc->sn", sources, probabilities) - for_truth) @ genuine
        by_noise = (genuine - 1 + noise).sum() / (1 - noise) * expit(-variables[-1])
        penalty, by_penalty = _penalty(weights, first, firmness)
        slope = np.append((by_weight + by_penalty) * weights, by_noise)
        return penalty - np.log(likelihood).sum(), slope

    guess = np.zeros(len(first) + 1)
    bounds = [(-_WIDEST, _WIDEST)] * len(guess)
    return first * np.exp(minimize(loss, guess, jac=True, method="L-BFGS-B", bounds=bounds).x[:-1])


def _penalty(weights: Floats, start: Floats, firmness: float) -> tuple[float, Floats]:
    """Its value, and its gradient."""
    total = weights.sum()
    growth = np.log(total / start.sum())
    changes = np.log(weights / start) - growth
    shift = weights @ changes / total
    value = _TOTAL_FIRMNESS * (total * growth - total + start.sum())
    value += _SURPRISE * np.log1p(firmness * shift / _SURPRISE)
    by_shift = firmness / (1 + firmness * shift / _SURPRISE)
    return value, _TOTAL_FIRMNESS * growth + by_shift * (changes - shift) / total
