"""Measures of predicted probabilities (n, c), against each object's class position."""

import numpy as np

from evifuse.arrays import Floats, Labels

LEAST_PROBABILITY = 1e-6
"""In the log loss. Forests often say 0, and a lower floor would judge them on little else."""

N_BANDS = 10
_DECIMALS = 14  # so that a tie between classes, or bands, goes one way on every processor
_RANKED_DECIMALS = 9  # above the hair that breaks a tie, and a fitted weight's last digits


def log_loss(probabilities: Floats, labels: Labels) -> float:
    """The mean of -ln p for the true class, with p at least 1e-6."""
    given = probabilities[np.arange(len(labels)), labels]
    return float(-np.log(given.clip(LEAST_PROBABILITY)).mean())


def auc(probabilities: Floats, labels: Labels, weights: Floats | None = None) -> Floats:
    """The chance that an object of a class gets more probability for it than another object.

    It is the mean over the classes that occur, for each row of the objects' ``weights``.

    >>> auc(np.array([[0.9, 0.1], [0.6, 0.4], [0.6, 0.4], [0.2, 0.8]]), np.array([0, 0, 1, 1]))
    array([0.875])
    """
    weights = np.ones((1, len(labels))) if weights is None else weights
    areas = []
    for label in np.unique(labels) if np.ptp(labels) else ():
        scores = probabilities[:, label].round(_RANKED_DECIMALS)
        order = np.argsort(scores)
        starts = np.unique(scores[order], return_index=True)[1]
        own, others = (
            np.add.reduceat(weights[:, order] * members[order], starts, axis=1)
            for members in (labels == label, labels != label)
        )
        below = others.cumsum(axis=1) - others / 2
        areas.append((own * below).sum(axis=1) / (own.sum(axis=1) * others.sum(axis=1)))
    return np.mean(areas, axis=0) if areas else np.full(len(weights), np.nan)


def most_probable(probabilities: Floats) -> Labels:
    return probabilities.round(_DECIMALS).argmax(axis=1)


def bands(claimed: Floats, is_true: np.ndarray) -> Floats:
    """For each tenth of the claimed probabilities: their number, their sum, and how many hold."""
    claimed = claimed.round(_DECIMALS)
    band = np.minimum((claimed * N_BANDS).astype(np.intp), N_BANDS - 1)
    return np.stack([np.bincount(band, w, N_BANDS) for w in (None, claimed, is_true)])
