"""Two of the paper's classifiers, in forms that decide alike on every processor."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from evifuse.arrays import Floats
from evifuse.neighbors import EuclideanIndex

_HIDDEN_UNITS = 10
_WEIGHT_DECAY = 1.0
_ITERATIONS = 30  # each multiplies a rounding error by up to 1.5; 100 bring it into the decisions


def plain_network() -> Pipeline:
    """Standardised inputs, smooth units and weight decay let L-BFGS settle in few iterations."""
    network = MLPClassifier(
        (_HIDDEN_UNITS,), "tanh", solver="lbfgs", alpha=_WEIGHT_DECAY, max_iter=_ITERATIONS
    )
    return make_pipeline(StandardScaler(), network)


class VotingNeighbours(ClassifierMixin, BaseEstimator):
    """The usual k-NN. scikit-learn's leaves equally near rows to rounding and to the sort."""

    def __init__(self, k: int) -> None:
        self.k = k

    def fit(self, X: Floats, y: Any) -> Self:
        self.classes_, self.labels_ = np.unique(y, return_inverse=True)
        self.index_ = EuclideanIndex(X)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        _, rows = self.index_.nearest(X, self.k)
        return np.eye(len(self.classes_))[self.labels_[rows]].mean(axis=1)

    def predict(self, X: Floats) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
