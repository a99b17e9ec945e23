"""Fit a method on some tables, let it answer, and check what it says."""

import copy
import inspect
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning

from evifuse.arrays import Floats, Indices, Labels, Mask
from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError, listing
from evifuse.evaluation.methods import USUAL_K, Method
from evifuse.evaluation.pooling import Pooled
from evifuse.neighbors import Missing
from evifuse.stats import most_probable
from evifuse.ties import top_set

_SUM = 1e-4  # admits probabilities in single precision


class Answer(NamedTuple):
    """For n queries and all c classes. The probabilities are NaN if a classifier has none."""

    probabilities: Floats
    decisions: Labels

    def sets(self) -> Mask:
        """Each decision, with the classes that tie with it."""
        decided = self.decisions[:, None] == np.arange(self.probabilities.shape[1])
        tied = top_set(self.probabilities)
        return np.where((tied & decided).any(axis=1, keepdims=True), tied, decided)


@dataclass(frozen=True)
class Problem:
    """All that a method may see: there are no test labels here.

    ``unlabelled`` are further rows of some tables, and ``sites`` the table that each query is
    from. ``groups`` number the people behind each table's rows, if some have several.
    """

    dataset: str
    tables: Mapping[str, pd.DataFrame]
    target: Hashable
    queries: pd.DataFrame
    classes: NDArray[Any]
    seed: int
    unlabelled: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    sites: NDArray[Any] | None = None
    groups: Mapping[str, Indices] | None = None

    @property
    def prior(self) -> Floats:
        labels = [self._positions(table[self.target]) for table in self.tables.values()]
        counts = np.bincount(np.concatenate(labels), minlength=len(self.classes))
        return counts / counts.sum()

    def answer(self, method: Method, k: int = USUAL_K, missing: Missing = "shrink") -> Answer:
        """At real sites, a method that has ``adapt`` answers each one's queries after that."""
        if self.prior.max() == 1:  # most methods refuse a single class
            return self._guess()
        with method.running_on(self.dataset), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # it would come once for each fit
            model = method.estimator(self.seed, k, missing)
            self._fit(model, method)
            adapts = hasattr(model, "adapt") or (not method.is_own and hasattr(model, "at_site"))
            if self.sites is None or not adapts:
                return self._ask(model, method, self.queries)
            whole = self._guess()
            for site in pd.unique(self.sites):
                own = self._adapted(model, method, site) if site in self.tables else model
                rows = self.sites == site
                part = self._ask(own, method, self.queries[rows])
                whole.probabilities[rows], whole.decisions[rows] = part
        return whole

    def _adapted(self, model: Any, method: Method, site: str) -> Any:
        if not hasattr(model, "adapt"):  # one of our rivals, which knows the sites by name
            return model.at_site(site)
        own = copy.deepcopy(model) if method.is_own else model
        people = {} if self.groups is None else {"groups": self.groups[site]}
        return own.adapt(self.tables[site].copy(), self.target, **_taken(own.adapt, people)) or own

    def _guess(self) -> Answer:
        predicted = np.tile(self.prior, (len(self.queries), 1))
        return Answer(predicted, predicted.argmax(axis=1))

    def _fit(self, model: Any, method: Method) -> None:
        if method.needs_linked_rows:  # then every table has the same rows
            joined = pd.concat(self.tables.values(), axis=1)
            joined = joined.loc[:, ~joined.columns.duplicated()]
            y, groups = joined.pop(self.target), next(iter((self.groups or {}).values()), None)
            columns = [joined.columns.get_indexer(t.columns[:-1]) for t in self.tables.values()]
            model.fit(joined, y, columns, groups)
            return
        tables = {name: table.copy() for name, table in self.tables.items()}
        for name, rest in self.unlabelled.items():
            if name in tables and isinstance(model, DispersedClassifier | Pooled):
                # As objects, or whole numbers would become floats beside the missing values.
                own = tables[name].astype({self.target: object})
                tables[name] = pd.concat([own, rest[own.columns[:-1]]], ignore_index=True)
        options: dict[str, Any] = {"accept": True}  # the tables were cut from one, or checked whole
        if self.groups is not None:
            options["groups"] = {
                name: [*own, *[None] * (len(tables[name]) - len(own))]
                for name, own in self.groups.items()
            }
        model.fit_tables(tables, self.target, **_taken(model.fit_tables, options))

    def _ask(self, model: Any, method: Method, queries: pd.DataFrame) -> Answer:
        if hasattr(model, "predict_proba"):
            predicted = self._probabilities(model, queries.copy())
            # A built-in method's `predict` would compute the same again.
            if not (method.is_own and hasattr(model, "predict")):
                return Answer(predicted, most_probable(predicted))
        elif method.is_classifier and hasattr(model, "predict"):
            predicted = np.full((len(queries), len(self.classes)), np.nan)
        else:
            raise InputError("it gives no probabilities: it has no `predict_proba`")
        decided = np.asarray(model.predict(queries.copy()), dtype=object)
        if decided.shape != (len(queries),):
            raise InputError(f"predict returned the shape {decided.shape}, not ({len(queries)},)")
        return Answer(predicted, self._positions(decided))

    def _probabilities(self, model: Any, queries: pd.DataFrame) -> Floats:
        if not hasattr(model, "classes_"):
            raise InputError("it has no `classes_` to name the columns of its probabilities")
        predicted, own = (
            np.asarray(model.predict_proba(queries), float),
            self._positions(model.classes_),
        )
        if predicted.shape != (len(queries), len(own)):
            raise InputError(
                f"predict_proba returned the shape {predicted.shape}, "
                f"not (objects, classes) = {(len(queries), len(own))}"
            )
        valid = (predicted >= 0).all(axis=1) & (np.abs(predicted.sum(axis=1) - 1) < _SUM)
        if not valid.all():
            raise InputError(
                f"predict_proba returned {predicted[valid.argmin()].round(3).tolist()}, but "
                "probabilities are numbers from 0 to 1 that add up to 1"
            )
        padded = np.zeros((len(queries), len(self.classes)))
        padded[:, own] = predicted
        return padded

    def _positions(self, labels: Any) -> Labels:
        labels = np.asarray(labels, dtype=object)
        found = pd.Index(self.classes, dtype=object).get_indexer(pd.Index(labels, dtype=object))
        if (found < 0).any():
            unmatched = listing(pd.unique(labels[found < 0]))
            raise InputError(f"it names the classes {unmatched}, not {listing(self.classes)}")
        return found


def _taken(method: Any, options: dict[str, Any]) -> dict[str, Any]:
    """The options that a user's method has a parameter for."""
    taken = inspect.signature(method).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values()):
        return options
    return {name: value for name, value in options.items() if name in taken}
