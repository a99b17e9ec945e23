"""How much to believe each of several sources, judged on rows that they did not see."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import softmax

from evifuse.arrays import Floats, Indices, Labels
from evifuse.local._people import visit_weights

_RATIO_FLOOR = 0.1  # a source that gives a class nothing still leaves it a tenth of its share
_PENALTY_SCALE = (
    8.0  # the log-likelihood beyond which the start gives way, as it is then plainly wrong
)
_TOTAL_PRIOR_STRENGTH = 4.0  # rows; the weights' total is one number, and needs little holding
_OFFSET_STEPS = 20  # of proportional fitting, which has long settled by then
_TINY = 1e-300  # keeps the logarithm of a probability that underflows finite
_WIDEST = 12.0  # bounds the logarithms, which keeps a line search from overflowing


def evidence(probabilities: Floats, prior: Floats, floor: float = _RATIO_FLOOR) -> Floats:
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
    prior_strength: float = 0.0,
    groups: Indices | None = None,
) -> Floats:
    """Positive weights that minimise the log loss of held-out evidence (sources, n, c).

    So a source that predicts nothing says nothing, and the probabilities are calibrated. Two
    divergences hold the weights near ``start``: that of their total, and that of their
    proportions, which counts as ``prior_strength`` rows. The rows of one of the ``groups`` count as
    one together.
    """
    first = np.asarray(start, dtype=np.float64)
    counts = visit_weights(groups, len(labels))
    # A class of one person is unknown to every model that holds this person out.
    testable = np.bincount(labels, counts)[labels].round(6) > 1
    if not testable.any():
        return first
    sources, labels, counts = sources[:, testable], labels[testable], counts[testable]
    rows = np.arange(len(labels))
    for_truth = sources[:, rows, labels]

    def loss(logs: Floats) -> tuple[float, Floats]:
        weights = first * np.exp(logs)
        probabilities = combined(sources, weights, prior)
        slope = (np.einsum("snc,nc->sn", sources, probabilities) - for_truth) @ counts
        penalty, by_penalty = _penalty(weights, first, prior_strength)
        value = penalty - np.log(probabilities[rows, labels] + _TINY) @ counts
        return float(value), (slope + by_penalty) * weights

    guess, bounds = np.zeros(len(first)), [(-_WIDEST, _WIDEST)] * len(first)
    return first * np.exp(minimize(loss, guess, jac=True, method="L-BFGS-B", bounds=bounds).x)


def matching_prior(
    predicted: Floats, prior: Floats, shares: Floats, most: float = _WIDEST
) -> Floats:
    """The prior under which these probabilities (n, c) would average to the given class shares.

    It is a calibration's intercept. No class's logarithm moves by over ``most``.
    """
    factors = np.ones(len(prior))
    for _ in range(_OFFSET_STEPS):
        mean = (predicted * factors / (predicted @ factors)[:, None]).mean(axis=0)
        factors = (factors * shares / (mean + _TINY)).clip(np.exp(-most), np.exp(most))
    return prior * factors / (prior @ factors)


def _penalty(weights: Floats, start: Floats, prior_strength: float) -> tuple[float, Floats]:
    """Its value, and its gradient."""
    total = weights.sum()
    growth = np.log(total / start.sum())
    changes = np.log(weights / start) - growth
    shift = weights @ changes / total
    value = _TOTAL_PRIOR_STRENGTH * (total * growth - total + start.sum())
    value += _PENALTY_SCALE * np.log1p(prior_strength * shift / _PENALTY_SCALE)
    by_shift = prior_strength / (1 + prior_strength * shift / _PENALTY_SCALE)
    return value, _TOTAL_PRIOR_STRENGTH * growth + by_shift * (changes - shift) / total
