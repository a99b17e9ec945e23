"""What a user could do with few labels and many unlabelled rows, and what evifuse does."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from evifuse.arrays import Floats, Labels
from evifuse.compendium.beyond.benchmark.suite import on_all_classes
from evifuse.credal import CredalFusion
from evifuse.local import RidgeBayes
from evifuse.tabular import AnyClassifier, NumericEncoder, Table, stratified_folds
from evifuse.ties import jittered

FUSED, OWN_CLASSIFIER = "CredalFusion()", "its classifier alone"
FOREST, SVM = "random forest", "tuned SVM"

_LEAF_ROWS = 5  # boosting's default of 20 could not split the smallest training sets at all
_SVM_FOLDS = 3
_SVM_PENALTIES = (0.3, 1, 10, 100)
_SVM_WIDTHS = (0.1, 0.3, 1, 3)  # times scikit-learn's own choice of γ
_SELF_TRAINING_ROUNDS = 4  # each is a whole forest, and the later ones add few rows
_NEIGHBOURS = 10


@dataclass(frozen=True)
class Problem:
    """All that a method may see. The test objects are the unlabelled rows."""

    train: Table
    labels: Labels
    test: Table
    n_classes: int
    seed: int

    def points(self) -> tuple[Floats, Floats]:
        """Both parts as scaled numbers, with the gaps filled."""
        encoder = NumericEncoder(scale=True).fit(self.train)
        return encoder.transform(self.train), encoder.transform(self.test)


def alone(classifier: Any, problem: Problem) -> Floats:
    model = AnyClassifier(
        classifier, problem.train, problem.labels, problem.n_classes, problem.seed
    )
    return np.nan_to_num(model.scores(problem.test))


def fused(classifier: Any, problem: Problem, *, unlabelled: bool = True) -> Floats:
    model = CredalFusion(classifier, random_state=problem.seed)
    model.fit(problem.train, problem.labels, X_unlabelled=problem.test if unlabelled else None)
    return on_all_classes(model.predict_proba(problem.test), model.classes_, problem.n_classes)


def tuned_svm(problem: Problem) -> Floats:
    """It gives decisions, not probabilities."""
    train, test = problem.points()
    usual = 1 / (train.var(axis=0).sum() or 1)
    choices = {"C": _SVM_PENALTIES, "gamma": [usual * width for width in _SVM_WIDTHS]}
    folds = stratified_folds(problem.labels, _SVM_FOLDS, np.random.default_rng(problem.seed))
    search = GridSearchCV(SVC(), choices, cv=PredefinedSplit(folds))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a fold may be left with one class
        return np.eye(problem.n_classes)[search.fit(train, problem.labels).predict(test)]


def self_trained(problem: Problem) -> Floats:
    trees = ExtraTreesClassifier(random_state=problem.seed)
    model = SelfTrainingClassifier(trees, max_iter=_SELF_TRAINING_ROUNDS)
    train, test = problem.points()
    said = model.fit(np.vstack([train, test]), _partly_labelled(problem)).predict_proba(test)
    return on_all_classes(said, model.classes_, problem.n_classes)


def label_spreading(problem: Problem) -> Floats:
    """A row that no label reaches gets the class shares."""
    points = jittered(np.vstack(problem.points()))
    model = LabelSpreading(kernel="knn", n_neighbors=min(_NEIGHBOURS, len(points)))
    said = model.fit(points, _partly_labelled(problem)).label_distributions_[len(problem.train) :]
    said = on_all_classes(said, model.classes_, problem.n_classes)
    said[~said.any(axis=1)] = np.bincount(problem.labels, minlength=problem.n_classes)
    return said / said.sum(axis=1, keepdims=True)


def _partly_labelled(problem: Problem) -> Labels:
    return np.append(problem.labels, np.full(len(problem.test), -1))


GIVEN = {
    "decision tree": DecisionTreeClassifier(),
    "logistic regression": make_pipeline(
        NumericEncoder(scale=True), LogisticRegression(max_iter=1000)
    ),
    FOREST: RandomForestClassifier(),
}
"""Classifiers that a user might give to ``CredalFusion``."""

RIVALS: dict[str, Callable[[Problem], Floats]] = {
    FOREST: partial(alone, GIVEN[FOREST]),
    "extra trees": partial(alone, ExtraTreesClassifier()),
    "boosting": partial(alone, HistGradientBoostingClassifier(min_samples_leaf=_LEAF_ROWS)),
    SVM: tuned_svm,
    "self-trained extra trees": self_trained,
    "label spreading": label_spreading,
}
METHODS: dict[str, Callable[[Problem], Floats]] = {
    FUSED: partial(fused, None),
    OWN_CLASSIFIER: partial(alone, RidgeBayes()),
    **{name: partial(alone, classifier) for name, classifier in GIVEN.items()},
    **{f"fused {name}": partial(fused, classifier) for name, classifier in GIVEN.items()},
    **RIVALS,
}
