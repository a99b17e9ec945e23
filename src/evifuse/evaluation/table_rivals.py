"""What a user could do with local tables, without evifuse's fusions."""

import copy
from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline

from evifuse.arrays import Floats
from evifuse.evaluation.calibration import Calibrated
from evifuse.evaluation.pooling import Pooled, PooledWithSite
from evifuse.local import RidgeBayes
from evifuse.tabular import NumericEncoder, Table

VOTE, ALONE, BEST_TABLE = "vote of extra trees", "each site alone", "best table alone"
FEDERATED_LOGISTIC, MAJORITY = "federated logistic regression", "majority class"
POOLED, POOLED_LOGISTIC = "pooled extra trees", "pooled logistic regression"
POOLED_BOOSTING, POOLED_OWN = "pooled gradient boosting", "pooled RidgeBayes"
BOOSTING_WITH_SITE, OWN_WITH_SITE = f"{POOLED_BOOSTING} with site", f"{POOLED_OWN} with site"

_VOTE_POWER = 1.75  # the least log loss on the development data


class _OnEachTable(BaseEstimator):
    """A classifier is fitted on each table."""

    def __init__(self, classifier: Any) -> None:
        self.classifier = classifier

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        self.sizes_ = {name: len(table) for name, table in tables.items()}
        self.models_ = {
            name: Pooled(self.classifier).fit_tables({name: table}, target, groups)
            for name, table in tables.items()
        }
        self.classes_ = np.unique(np.concatenate([one.classes_ for one in self.models_.values()]))
        return self

    def _padded_probabilities(self, model: Pooled, queries: Table) -> Floats:
        predicted = np.zeros((len(queries), len(self.classes_)))
        predicted[:, np.searchsorted(self.classes_, model.classes_)] = model.predict_proba(queries)
        return predicted


class Vote(_OnEachTable):
    """The tables' probabilities are averaged by their sizes, and then sharpened.

    No row spans the tables, so this temperature cannot come from held-out rows. As for our product
    rule, it was set on the development data.
    """

    def predict_proba(self, X: Any) -> Floats:
        queries = Table.of(X)
        total = np.sum(
            [
                self.sizes_[name] * self._padded_probabilities(one, queries)
                for name, one in self.models_.items()
            ],
            axis=0,
        )
        return total**_VOTE_POWER / (total**_VOTE_POWER).sum(axis=1, keepdims=True)


class Alone(_OnEachTable):
    """The tables take turns to answer, which measures their mean. A real site answers for itself.

    Classes that a table has never seen share the probability of one more row, at most.
    """

    def at_site(self, name: str) -> Self:
        own = copy.copy(self)
        own.models_ = {name: self.models_[name]}
        return own

    def predict_proba(self, X: Any) -> Floats:
        queries, n_tables = Table.of(X), len(self.models_)
        predicted = np.empty((len(queries), len(self.classes_)))
        for i, (name, model) in enumerate(list(self.models_.items())[: len(queries)]):
            own = self._padded_probabilities(model, queries.take(turn := slice(i, None, n_tables)))
            unseen = ~np.isin(self.classes_, model.classes_)
            own[:, unseen] = 1 / (self.sizes_[name] * len(self.classes_))
            predicted[turn] = own / own.sum(axis=1, keepdims=True)
        return predicted


class BestTable(BaseEstimator):
    """``RidgeBayes`` on the one table where it learns most about its own held-out rows."""

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        each, gains = Alone(RidgeBayes()).fit_tables(tables, target, groups), []
        for pooled, table in zip(each.models_.values(), tables.values(), strict=True):
            model = pooled.fitted_.model
            own = np.searchsorted(model.classes_, table[target].to_numpy()[model.checked_])
            gains.append(
                np.log(model.held_out_[np.arange(len(own)), own] / model.prior_[own]).mean()
            )
        self.best_, self.classes_ = each.at_site(list(tables)[np.argmax(gains)]), each.classes_
        return self

    def predict_proba(self, X: Any) -> Floats:
        return self.best_.predict_proba(X)


def _with_means(classifier: Any) -> Pipeline:
    """An absent cell gets its column's mean, which is 0 once the columns are centred."""
    imputer = SimpleImputer(strategy="constant", keep_empty_features=True)
    return make_pipeline(NumericEncoder(scale=True, impute=False), imputer, classifier)


_LOGISTIC = Calibrated(_with_means(LogisticRegression(max_iter=1000)))
# Smaller trees and leaves than scikit-learn's defaults, and a penalty, did better on the
# development data.
_BOOSTING = Calibrated(
    HistGradientBoostingClassifier(
        max_iter=50,
        learning_rate=0.15,
        max_leaf_nodes=12,
        min_samples_leaf=5,
        l2_regularization=1,
        max_features=0.3,
        max_bins=63,
    )
)

TABLE_RIVALS = {
    VOTE: Vote(ExtraTreesClassifier()),
    ALONE: Alone(RidgeBayes()),
    BEST_TABLE: BestTable(),
    # Summing the sites' gradients until they vanish gives exactly this model.
    FEDERATED_LOGISTIC: PooledWithSite(_LOGISTIC),
    MAJORITY: Pooled(DummyClassifier()),
    POOLED: Pooled(Calibrated(_with_means(ExtraTreesClassifier()))),
    POOLED_LOGISTIC: Pooled(_LOGISTIC),
    POOLED_BOOSTING: Pooled(_BOOSTING),
    POOLED_OWN: Pooled(RidgeBayes()),
    BOOSTING_WITH_SITE: PooledWithSite(_BOOSTING),
    OWN_WITH_SITE: PooledWithSite(RidgeBayes()),
}
APART = (VOTE, FEDERATED_LOGISTIC, ALONE, "sum", MAJORITY)
"""The usual rivals that share no row."""
POOLING = (POOLED, POOLED_BOOSTING, POOLED_OWN)
POOLS_ROWS = (*POOLING, POOLED_LOGISTIC, BOOSTING_WITH_SITE, OWN_WITH_SITE)
USUAL_METHODS = ("default", "federated", *APART, *POOLING)
SITE_METHODS = (
    "federated",
    "default",
    ALONE,
    FEDERATED_LOGISTIC,
    MAJORITY,
    OWN_WITH_SITE,
    BOOSTING_WITH_SITE,
)
"""The usual methods at real sites, where a pooled model should know the site."""
ON_LOCAL_MODELS = ("default", "product", "federated", ALONE, BEST_TABLE)
"""These fit ``RidgeBayes()`` on each table, so they run together and share those fits."""
