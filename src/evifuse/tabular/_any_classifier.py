"""Fit and query any scikit-learn classifier on a mixed table."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from evifuse.arrays import Floats, Indices, Labels
from evifuse.errors import InputError, listing
from evifuse.tabular._matching import matcher
from evifuse.tabular._model_input import ModelInput, holds
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin

Classes = int | NDArray[Any]
"""The sorted classes, or their number where they have no other names than 0, 1, …."""


class AnyClassifier:
    """A fitted clone of a classifier, with scores for all the ``classes``.

    It sees the user's own labels and column names. Categories are encoded and NaNs filled,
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
        model, self.names = unfitted(estimator), self.classes[self.seen]
        if holds(model, "xgboost"):  # it takes only 0, 1, …
            self.names = np.arange(len(self.seen))
        if settings := unset_seeds(model, seed) | self._class_weights(model):
            model.set_params(**settings)
        self.input = ModelInput(model, table, labels)
        further = {}
        if unlabelled and has_fit_parameter(model, "X_unlabelled"):
            further["X_unlabelled"] = self.input(unlabelled)
        names = self.names[np.searchsorted(self.seen, labels)]
        model.fit(self.input.training(table), names, **further)
        self.model = model
        self.columns = self._positions(getattr(model, "classes_", self.names))  # of its scores

    def predict(self, table: Table) -> Indices:
        return self._positions(self.model.predict(self.input(table)))

    def scores(self, table: Table) -> Floats:
        """Its ``class_scores``, else probabilities, else votes; NaN for a class it never saw."""
        scores = np.full((len(table), len(self.classes)), np.nan)
        for method in ("class_scores", "predict_proba"):
            if hasattr(self.model, method):
                scores[:, self.columns] = getattr(self.model, method)(self.input(table))
                return scores
        scores[:, self.seen] = self.predict(table)[:, None] == self.seen
        return scores

    def _class_weights(self, model: Any) -> dict[str, Any]:
        """By the names that it sees, without the absent classes, which scikit-learn refuses."""
        settings = {}
        for key, weights in _weight_parameters(model).items():
            find = matcher(self.classes.tolist())
            found = {find(name): weight for name, weight in weights.items()}
            own = zip(self.names.tolist(), self.seen.tolist(), strict=True)
            settings[key] = {name: found.get(position, 1.0) for name, position in own}
        return settings

    def _positions(self, names: Any) -> Indices:
        names = np.ravel(names)
        found = pd.Index(self.names).get_indexer(names)
        if (found < 0).any():
            raise InputError(
                f"the classifier names {listing(names[found < 0], 1)}, which is no class"
            )
        return self.seen[found]


def unfitted(model: Any) -> Any:
    """A clone; or a copy, of a model such as CatBoost's that copies its own parameters."""
    try:
        return clone(model, safe=False)
    except RuntimeError:
        return deepcopy(model)


def parameters_of(model: Any) -> dict[str, Any]:
    """scikit-learn's nested parameters; none for an object that does not follow its conventions."""
    return model.get_params() if hasattr(model, "get_params") else {}


def unset_seeds(model: Any, seed: int) -> dict[str, int]:
    """For ``set_params``: the random states that were left at None."""
    parameters = parameters_of(model).items()
    return {
        key: seed for key, value in parameters if key.endswith("random_state") and value is None
    }


def class_weights_in(model: Any) -> list[dict[Any, float]]:
    """Its ``class_weight`` parameters that are dicts, the nested ones too."""
    return list(_weight_parameters(model).values())


def _weight_parameters(model: Any) -> dict[str, dict[Any, float]]:
    return {
        key: value
        for key, value in parameters_of(model).items()
        if key.endswith("class_weight") and isinstance(value, dict)
    }


def stratified_folds(
    labels: Labels, n_folds: int, rng: np.random.Generator, groups: Indices | None = None
) -> Indices:
    """Each row's fold, dealt class by class; unlike scikit-learn's, it accepts tiny classes.

    The rows of one of the ``groups`` are dealt together, by the class of the first.
    """
    if groups is not None:
        _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
        return stratified_folds(labels[firsts], n_folds, rng)[group]
    folds = np.empty(len(labels), dtype=np.intp)
    folds[np.lexsort((rng.random(len(labels)), labels))] = np.arange(len(labels)) % n_folds
    return folds


def held_out_scores(
    estimator: Any, table: Table, labels: Labels, classes: NDArray[Any], seed: int
) -> Floats:
    """Each row's scores from a clone that did not see it. Equal seeds give equal folds."""
    scores = np.full((len(table), len(classes)), np.nan)
    folds = stratified_folds(labels, 5, np.random.default_rng(seed), table.groups)
    for fold in np.unique(folds) if folds.any() else ():
        held = folds == fold
        model = AnyClassifier(estimator, table.take(~held), labels[~held], classes, seed)
        scores[held] = model.scores(table.take(held))
    return scores


def as_probabilities(scores: Floats) -> Floats:
    """Scores over their sum, with 0 for a class that was never seen."""
    positive = np.maximum(np.nan_to_num(scores), 1e-300)
    return positive / positive.sum(axis=1, keepdims=True)
