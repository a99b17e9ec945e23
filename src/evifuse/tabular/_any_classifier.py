"""Fit and query any scikit-learn classifier on a mixed table."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from evifuse.arrays import Floats, Indices, Labels
from evifuse.tabular._model_input import ModelInput, steps_of
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin

Classes = int | NDArray[Any]
"""The sorted classes, or their number where they have no other names than 0, 1, …."""


class AnyClassifier:
    """A fitted clone of a classifier, with scores for all the ``classes``.

    It sees the user's own labels and column names. Categories are encoded and gaps filled,
    unless it deals with them itself. ``seed`` fills the random states that were left unset.
    ``unlabelled`` rows go to a classifier whose ``fit`` takes ``X_unlabelled``.
    """

    def __init__(
        self,
        estimator: Any,
        table: Table,
        labels: Labels,
        classes: Classes,
        seed: int,
        unlabelled: Table | None = None,
    ) -> None:
        self.classes = np.arange(classes) if isinstance(classes, int | np.integer) else classes
        self.seen = np.unique(labels)
        if len(self.seen) == 1 and not isinstance(estimator, MixedInputMixin):
            estimator = DummyClassifier()  # most classifiers refuse a single class
        model, self.names = clone(estimator), self.classes[self.seen]
        if type(steps_of(model)[-1]).__module__.startswith("xgboost"):  # it takes only 0, 1, …
            self.names = np.arange(len(self.seen))
        model.set_params(**_settings(model, self.names, seed))
        self.input = ModelInput(model, table)
        further = {}
        if unlabelled and has_fit_parameter(model, "X_unlabelled"):
            further["X_unlabelled"] = self.input(unlabelled)
        names = self.names[np.searchsorted(self.seen, labels)]
        self.model = model.fit(self.input(table), names, **further)

    def predict(self, table: Table) -> Indices:
        return self._positions(self.model.predict(self.input(table)))

    def scores(self, table: Table) -> Floats:
        """Its ``class_scores``, else probabilities, else votes; NaN for a class it never saw."""
        scores = np.full((len(table), len(self.classes)), np.nan)
        for method in ("class_scores", "predict_proba"):
            if hasattr(self.model, method):
                own = self._positions(getattr(self.model, "classes_", self.names))
                scores[:, own] = getattr(self.model, method)(self.input(table))
                return scores
        scores[:, self.seen] = self.predict(table)[:, None] == self.seen
        return scores

    def _positions(self, names: Any) -> Indices:
        return self.seen[pd.Index(self.names).get_indexer(np.ravel(names))]


def _settings(model: Any, names: NDArray[Any], seed: int) -> dict[str, Any]:
    """The seed; and class weights without the absent classes, which scikit-learn would refuse."""
    settings: dict[str, Any] = {}
    for key, value in model.get_params().items():
        if key.endswith("random_state") and value is None:
            settings[key] = seed
        elif key.endswith("class_weight") and isinstance(value, dict):
            settings[key] = {name: value.get(name, 1.0) for name in names.tolist()}
    return settings


def stratified_folds(labels: Labels, n_folds: int, rng: np.random.Generator) -> Indices:
    """Each row's fold, dealt class by class; unlike scikit-learn's, it accepts tiny classes."""
    folds = np.empty(len(labels), dtype=np.intp)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % n_folds
    return folds


def held_out_scores(
    estimator: Any, table: Table, labels: Labels, classes: NDArray[Any], seed: int
) -> Floats:
    """Each row's scores from a clone that did not see it. Equal seeds give equal folds."""
    scores = np.full((len(table), len(classes)), np.nan)
    folds = stratified_folds(labels, 5, np.random.default_rng(seed))
    for fold in np.unique(folds) if len(table) > 1 else ():
        held = folds == fold
        model = AnyClassifier(estimator, table.take(~held), labels[~held], classes, seed)
        scores[held] = model.scores(table.take(held))
    return scores


def as_probabilities(scores: Floats) -> Floats:
    """Scores over their sum, with 0 for a class that was never seen."""
    positive = np.maximum(np.nan_to_num(scores), 1e-300)
    return positive / positive.sum(axis=1, keepdims=True)
