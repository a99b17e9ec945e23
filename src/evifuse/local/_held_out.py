"""Any classifier's probabilities on its training rows, each from a fit that did not see it."""

from typing import Any

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.local._ridge_bayes import RidgeBayes
from evifuse.tabular import AnyClassifier, Table, as_probabilities, held_out_scores

_MOST_ROWS = 2000  # enough to weigh a classifier, so a large table is not fitted five more times


def held_out_probabilities(
    fitted: AnyClassifier, estimator: Any, table: Table, labels: Labels, seed: int
) -> tuple[Indices, Floats]:
    """Some of the rows, and their probabilities."""
    rows, scores = held_out_sample(fitted, estimator, table, labels, seed)
    return rows, scores if isinstance(fitted.model, RidgeBayes) else as_probabilities(scores)


def held_out_sample(
    fitted: AnyClassifier, estimator: Any, table: Table, labels: Labels, seed: int
) -> tuple[Indices, Floats]:
    """Some of the rows, and their scores. ``RidgeBayes`` has these without a refit."""
    if isinstance(fitted.model, RidgeBayes):
        return fitted.model.checked_, fitted.model.held_out_
    rows = np.sort(np.random.default_rng(seed).permutation(len(labels))[:_MOST_ROWS])
    scores = held_out_scores(estimator, table.take(rows), labels[rows], fitted.classes, seed)
    return rows, scores
