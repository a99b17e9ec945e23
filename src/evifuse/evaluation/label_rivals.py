"""What a user could do with few labels and many unlabelled rows, and what evifuse does."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import KNNImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from evifuse.arrays import Floats
from evifuse.credal import CredalFusion
from evifuse.evaluation.calibration import Calibrated
from evifuse.local import RidgeBayes
from evifuse.tabular import NumericEncoder, stratified_folds
from evifuse.ties import jittered

FUSED, OWN_CLASSIFIER, FOREST = "CredalFusion()", "its classifier alone", "random forest"
IMPUTED = "imputed extra trees"
_LEAF_ROWS = 5  # boosting's default of 20 could not split the smallest training sets at all
_SVM_FOLDS = 3
_SVM_PENALTIES = (0.3, 1, 10, 100)
_SVM_WIDTHS = (0.1, 0.3, 1, 3)  # times scikit-learn's own choice of γ
_SELF_TRAINING_ROUNDS = 4  # each is a whole forest, and the later ones add few rows
_NEIGHBOURS = 10
_IMPUTER_NOISE = 1e-3  # standard deviations; rounding must not choose among equally near rows


class _Rival(ClassifierMixin, BaseEstimator):
    """It keeps its training points, as the semi-supervised ones learn from the queries too."""

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def fit(self, X: Floats, y: Any) -> Self:
        self.points_ = X
        self.classes_, self.labels_ = np.unique(y, return_inverse=True)
        return self

    def _with_unlabelled(self, X: Floats) -> tuple[Floats, Any]:
        return np.vstack([self.points_, X]), np.append(self.labels_, np.full(len(X), -1))


class TunedSVM(_Rival):
    """It gives decisions, not probabilities."""

    def predict(self, X: Floats) -> Any:
        usual = 1 / (self.points_.var(axis=0).sum() or 1)
        choices = {"C": _SVM_PENALTIES, "gamma": [usual * width for width in _SVM_WIDTHS]}
        folds = stratified_folds(self.labels_, _SVM_FOLDS, np.random.default_rng(self.random_state))
        search = GridSearchCV(SVC(), choices, cv=PredefinedSplit(folds))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a fold may be left with one class
            return self.classes_[search.fit(self.points_, self.labels_).predict(X)]


class SelfTrainedTrees(_Rival):
    def predict_proba(self, X: Floats) -> Floats:
        trees = ExtraTreesClassifier(random_state=self.random_state)
        model = SelfTrainingClassifier(trees, max_iter=_SELF_TRAINING_ROUNDS)
        return model.fit(*self._with_unlabelled(X)).predict_proba(X)


class Spreading(_Rival):
    def predict_proba(self, X: Floats) -> Floats:
        """A row that no label reaches gets the class shares."""
        points, labels = self._with_unlabelled(X)
        model = LabelSpreading(kernel="knn", n_neighbors=min(_NEIGHBOURS, len(points)))
        predicted = model.fit(jittered(points), labels).label_distributions_[len(self.points_) :]
        predicted[~predicted.any(axis=1)] = np.bincount(self.labels_)
        return predicted / predicted.sum(axis=1, keepdims=True)


class ImputedTrees(_Rival):
    """A missing cell gets the mean of the nearest rows, labelled or not.

    On the development data this erred less than scikit-learn's iterative imputer.
    """

    def predict_proba(self, X: Floats) -> Floats:
        points = self._with_unlabelled(X)[0]
        if np.isnan(points).any():
            noise = np.random.default_rng(0).normal(0, _IMPUTER_NOISE, points.shape)
            imputer = KNNImputer(n_neighbors=_NEIGHBOURS, keep_empty_features=True)
            points = np.where(np.isnan(points), imputer.fit_transform(points + noise), points)
        labelled, queries = np.split(points, [len(self.labels_)])
        trees = Calibrated(ExtraTreesClassifier(), self.random_state)
        return trees.fit(labelled, self.labels_).predict_proba(queries)


def on_scaled_numbers(classifier: Any) -> Pipeline:
    return make_pipeline(NumericEncoder(scale=True), classifier)


GIVEN = {
    "decision tree": DecisionTreeClassifier(),
    "logistic regression": on_scaled_numbers(LogisticRegression(max_iter=1000)),
    FOREST: RandomForestClassifier(),
}
"""Classifiers that a user might give to ``CredalFusion``."""
LABEL_RIVALS = {
    FOREST: GIVEN[FOREST],
    "extra trees": ExtraTreesClassifier(),
    IMPUTED: make_pipeline(NumericEncoder(scale=True, impute=False), ImputedTrees()),
    "boosting": HistGradientBoostingClassifier(min_samples_leaf=_LEAF_ROWS),
    "tuned SVM": on_scaled_numbers(TunedSVM()),
    "self-trained extra trees": on_scaled_numbers(SelfTrainedTrees()),
    "label spreading": on_scaled_numbers(Spreading()),
}
CLASSIFIERS = {
    **dict.fromkeys([FUSED, "credal", "default"], CredalFusion()),
    OWN_CLASSIFIER: RidgeBayes(),
    **LABEL_RIVALS,
    **GIVEN,
    **{f"fused {name}": CredalFusion(classifier) for name, classifier in GIVEN.items()},
}
USUAL_CLASSIFIERS = (FUSED, OWN_CLASSIFIER, *LABEL_RIVALS)
