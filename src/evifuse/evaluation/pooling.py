"""Any classifier as a method on tables."""

import copy
from collections.abc import Hashable, Mapping
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.metaestimators import available_if

from evifuse.local import with_people
from evifuse.tabular import AnyClassifier, Table, encode_target

_SITE = "the site (evifuse)"  # unlike a name that a user would give


class Pooled(BaseEstimator):
    """One classifier on the rows of all the tables, with NaN in the columns that one lacks.

    The rows without a class are its ``X_unlabelled``, if it takes that.
    """

    def __init__(self, classifier: Any, random_state: Any = None) -> None:
        self.classifier = classifier
        self.random_state = random_state

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        rows = pd.concat(tables.values(), ignore_index=True)
        table, known = Table.of(rows.drop(columns=target)), rows[target].notna().to_numpy()
        if groups is not None:
            table = with_people(table, [person for name in tables for person in groups[name]])
        classes, labels = encode_target(rows[target][known], table.take(known))
        self.schema_ = table.schema
        self.fitted_ = AnyClassifier(
            self.classifier,
            table.take(known),
            labels,
            classes,
            self.random_state,
            table.take(~known),
        )
        self.classes_ = classes[self.fitted_.columns]
        return self

    @available_if(lambda self: hasattr(self.classifier, "predict_proba"))
    def predict_proba(self, X: Any) -> Any:
        return self.fitted_.model.predict_proba(self.fitted_.input(self._conformed(X)))

    @available_if(lambda self: hasattr(self.classifier, "predict"))
    def predict(self, X: Any) -> Any:
        return self.fitted_.classes[self.fitted_.predict(self._conformed(X))]

    def _conformed(self, X: Any) -> Table:
        return Table.of(X).conform(self.schema_, lenient=set(self.schema_.names))


class PooledWithSite(Pooled):
    """With the site as one more column. For an object of no known site, that is missing."""

    site_: str | None

    def fit_tables(
        self, tables: Mapping[str, pd.DataFrame], target: Hashable, groups: Any = None
    ) -> Self:
        self.names_, self.site_ = list(tables), None
        marked = {name: self._marked(table, name) for name, table in tables.items()}
        return super().fit_tables(marked, target, groups)

    def at_site(self, name: str) -> Self:
        own = copy.copy(self)
        own.site_ = name
        return own

    def _marked(self, rows: pd.DataFrame, site: str | None) -> pd.DataFrame:
        return rows.assign(**{_SITE: pd.Categorical([site] * len(rows), self.names_)})

    def _conformed(self, X: Any) -> Table:
        return super()._conformed(self._marked(X, self.site_))
