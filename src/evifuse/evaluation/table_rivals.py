"""What a user could do with local tables, without evifuse's fusion."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from evifuse.arrays import Floats
from evifuse.evaluation.pooling import Pooled
from evifuse.local import RidgeBayes
from evifuse.tabular import NumericEncoder, Table

VOTE, POOLED = "vote of extra trees", "pooled extra trees"
POOLED_LOGISTIC, BEST_TABLE = "pooled logistic regression", "best table alone"


class Vote(BaseEstimator):
    """A classifier on each table; their probabilities are averaged by the tables' sizes."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        self.models_ = [
            Pooled(self.classifier).fit_tables({n: t}, target, groups) for n, t in tables.items()
        ]
        self.weights_ = np.array([len(table) for table in tables.values()])
        self.classes_ = np.unique(np.concatenate([model.classes_ for model in self.models_]))
        return self

    def predict_proba(self, X: Any) -> Floats:
        queries, total = Table.of(X), np.zeros((len(X), len(self.classes_)))
        for model, weight in zip(self.models_, self.weights_, strict=True):
            own = np.searchsorted(self.classes_, model.classes_)
            total[:, own] += weight * model.predict_proba(queries) if weight else 0
        return total / total.sum(axis=1, keepdims=True)


class BestTable(Vote):
    """``RidgeBayes`` on the one table where it learns most about its own held-out rows."""

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        gains = []
        for pooled, table in zip(
            super().fit_tables(tables, target, groups).models_, tables.values(), strict=True
        ):
            model = pooled.fitted_.model
            own = np.searchsorted(model.classes_, table[target].to_numpy()[model.checked_])
            gains.append(
                np.log(model.held_out_[np.arange(len(own)), own] / model.prior_[own]).mean()
            )
        self.weights_ = np.arange(len(gains)) == np.argmax(gains)
        return self


def _with_means(classifier: Any) -> Pooled:
    """An absent cell gets its column's mean, which is 0 once the columns are centred."""
    filler = SimpleImputer(strategy="constant", keep_empty_features=True)
    return Pooled(make_pipeline(NumericEncoder(scale=True, impute=False), filler, classifier))


TABLE_RIVALS = {
    VOTE: Vote(ExtraTreesClassifier()),
    POOLED: _with_means(ExtraTreesClassifier()),
    POOLED_LOGISTIC: _with_means(LogisticRegression(max_iter=1000)),
    BEST_TABLE: BestTable(RidgeBayes()),
}
USUAL_METHODS = ("default", "sum", *TABLE_RIVALS)
