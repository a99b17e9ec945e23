"""Fit and query any scikit-learn classifier on a mixed table."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from evifuse.arrays import Floats, Indices, Labels
from evifuse.tabular._encoder import NumericEncoder
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin


class AnyClassifier:
    """A fitted clone of a classifier, on class indices, with scores for all ``n_classes``.

    Categories are encoded and gaps filled, unless the classifier deals with them itself.
    ``seed`` fills the random states that the user left unset.
    """

    def __init__(
        self, estimator: Any, table: Table, labels: Labels, n_classes: int, seed: int
    ) -> None:
        self.n_classes, self.seen = n_classes, np.unique(labels)
        if len(self.seen) == 1 and not isinstance(estimator, MixedInputMixin):
            estimator = DummyClassifier()  # most classifiers refuse a single class
        model = clone(estimator)
        unset = [
            k for k, v in model.get_params().items() if k.endswith("random_state") and v is None
        ]
        model.set_params(**dict.fromkeys(unset, seed))
        steps = _steps(model)
        first = steps[0]
        accepts = get_tags(first).input_tags
        self.takes_tables = isinstance(first, MixedInputMixin)
        self.encoder = None
        if not (isinstance(first, ColumnTransformer) or accepts.categorical or accepts.string):
            imputes = any("Imputer" in type(step).__name__ for step in steps)
            takes_gaps = imputes or all(get_tags(step).input_tags.allow_nan for step in steps)
            self.encoder = NumericEncoder(impute=not takes_gaps).fit(table)
        self.model = model.fit(self._input(table), np.searchsorted(self.seen, labels))

    def predict(self, table: Table) -> Indices:
        return self.seen[np.asarray(self.model.predict(self._input(table)), dtype=np.intp)]

    def scores(self, table: Table) -> Floats:
        """Its ``class_scores``, else probabilities, else votes; NaN for a class it never saw."""
        scores = np.full((len(table), self.n_classes), np.nan)
        for method in ("class_scores", "predict_proba"):
            if hasattr(self.model, method):
                scores[:, self.seen] = getattr(self.model, method)(self._input(table))
                return scores
        scores[:, self.seen] = self.predict(table)[:, None] == self.seen
        return scores

    def _input(self, table: Table) -> Any:
        if self.encoder is not None:
            return self.encoder.transform(table)
        return table if self.takes_tables else table.to_frame()


def _steps(model: Any) -> list[Any]:
    if not isinstance(model, Pipeline):
        return [model] if hasattr(model, "fit") else []
    return [inner for _, step in model.steps for inner in _steps(step)]


def stratified_folds(labels: Labels, n_folds: int, rng: np.random.Generator) -> Indices:
    """Each row's fold, dealt class by class; unlike scikit-learn's, it accepts tiny classes."""
    folds = np.empty(len(labels), dtype=np.intp)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % n_folds
    return folds


def held_out_scores(
    estimator: Any, table: Table, labels: Labels, n_classes: int, seed: int
) -> Floats:
    """Each row's scores from a clone that did not see it. Equal seeds give equal folds."""
    scores = np.full((len(table), n_classes), np.nan)
    folds = stratified_folds(labels, 5, np.random.default_rng(seed))
    for fold in np.unique(folds) if len(table) > 1 else ():
        held = folds == fold
        model = AnyClassifier(estimator, table.take(~held), labels[~held], n_classes, seed)
        scores[held] = model.scores(table.take(held))
    return scores


def as_probabilities(scores: Floats) -> Floats:
    """Scores over their sum, with 0 for a class that was never seen."""
    positive = np.maximum(np.nan_to_num(scores), 1e-300)
    return positive / positive.sum(axis=1, keepdims=True)
