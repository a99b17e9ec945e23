"""The default local model."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

import joblib
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.utils import check_random_state

from evifuse.arrays import Floats, Indices, Labels
from evifuse.local._covariance import GaussianImputer, whitening
from evifuse.local._densities import ClassDensities
from evifuse.local._people import with_people
from evifuse.local._ridge import KernelRidge
from evifuse.local._sampling import evenly, row_order
from evifuse.local._scaling import Scaling
from evifuse.local._trees import Forest
from evifuse.local._weighing import combined, evidence, fit_weights
from evifuse.tabular import ClassShares, Table, TableClassifier, stratified_folds
from evifuse.threads import one_blas_thread

# Where the weights start: near their mean on the development data.
_START = {"trees": 0.6, "ridge": 0.45, "densities": 0.15}
_PRIOR_STRENGTH = 20.0  # rows; on a small table, three free weights would follow chance
_MOST_ROWS = 6000  # for all but the trees; 400 landmarks can learn little more
_MOST_VISITS = 30  # of one person, likewise; leaving them out together is cubic in them
_MOST_COLUMNS = 256  # for the models with a covariance matrix, whose time is cubic in them
_DENSITY_FOLDS = 5

_SHARED_FITS: ContextVar[dict[str, dict[str, Any]] | None] = ContextVar("fits", default=None)


@contextmanager
def sharing_fits() -> Iterator[None]:
    """Within this, models with the same seed and the same rows are fitted only once."""
    token = _SHARED_FITS.set({})
    try:
        yield
    finally:
        _SHARED_FITS.reset(token)


class RidgeBayes(TableClassifier):
    """Kernel ridge, Bayes's rule on class densities, and extra trees, weighed on held-out rows.

    Each model's evidence is ln(p / π + ε), and the probabilities are softmax(ln π + Σ w ×
    evidence). The weights are positive, and minimise the log loss on rows that the models did
    not see. Time is linear in the rows and the columns.

    Parameters
    ----------
    random_state : int, RandomState or None
        For the trees and the folds. The order of the rows and columns does not matter.

    Attributes
    ----------
    weights_ : dict
        Each model's weight. Above 256 encoded columns, only "trees" and "ridge" are fitted.
    held_out_ : ndarray of shape (m, c)
        Probabilities for the training rows ``checked_``, each from models that did not see it.

    Examples
    --------
    >>> RidgeBayes().fit([[0], [1], [8], [9]], ["a", "a", "b", "b"]).predict([[7]]).tolist()
    ['b']
    """

    def __init__(self, *, random_state: Any = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on labelled rows.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)
        groups : array of shape (n,), optional
            Whom each row is of; a person's rows are held out together. Without it, a column whose
            equal rows are near-duplicates tells that.

        Returns
        -------
        self
        """
        return super().fit(with_people(Table.of(X), groups), y)

    def _fit(self, table: Table, labels: Labels) -> None:
        shared = _SHARED_FITS.get()
        if shared is None or not isinstance(self.random_state, int):
            return self._fit_anew(table, labels)
        rows = np.ascontiguousarray(table.values), table.groups, labels
        key = joblib.hash((self.random_state, repr(table.attributes), rows))
        if key not in shared:
            fresh = RidgeBayes(random_state=self.random_state)
            fresh.classes_ = self.classes_
            fresh._fit_anew(table, labels)
            shared[key] = {name: own for name, own in vars(fresh).items() if name != "classes_"}
        self.__dict__ |= shared[key]

    def _fit_anew(self, table: Table, labels: Labels) -> None:
        self.prior_ = np.bincount(labels) / len(labels)
        self.by_name_ = np.argsort(list(map(str, table.names)), kind="stable")
        self.shares_ = ClassShares(table := table.select(self.by_name_), labels)
        self.scaling_ = Scaling(table := self.shares_.training(table))
        points = self.scaling_.transform(table)
        self.fill_ = (~np.isnan(points)).mean(axis=0)
        order = row_order(np.column_stack([points, labels]))
        groups = _people_in_order(table.groups, order)
        sample = _sample(labels[order], groups)
        self.checked_ = order[sample]
        self.weights_: dict[str, float] = {}
        self.held_out_ = np.tile(self.prior_, (len(sample), 1))
        if len(self.classes_) > 1 and points.shape[1]:
            with one_blas_thread():
                predicted = self._fit_models(points[order], labels[order], groups, sample)
                start = [_START[name] for name in predicted]
                sources = np.stack(list(predicted.values()))
                weights = fit_weights(
                    sources,
                    labels[self.checked_],
                    self.prior_,
                    start,
                    prior_strength=_PRIOR_STRENGTH,
                    groups=groups[sample],
                )
            self.weights_ = dict(zip(predicted, weights.tolist(), strict=True))
            self.held_out_ = combined(sources, weights, self.prior_)

    def _probabilities(self, table: Table) -> Floats:
        points = self._points(table)
        if not self.weights_:
            return np.tile(self.prior_, (len(points), 1))
        with one_blas_thread():
            sources = np.stack(self._evidence(points))
        # The weights were fitted on rows like the table's own, and an emptier row says less.
        sources *= np.sqrt(self._completeness(points))[:, None]
        return combined(sources, np.array(list(self.weights_.values())), self.prior_)

    def model_evidence(self, X: Any) -> dict[str, Floats]:
        """What each model says beyond the class shares, ln(p / π + ε).

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        dict
            An array (n, c) for each name in ``weights_``.
        """
        points = self._points(self._query_table(X))
        return (
            dict(zip(self.weights_, self._evidence(points), strict=True)) if self.weights_ else {}
        )

    def _points(self, table: Table) -> Floats:
        return self.scaling_.transform(self.shares_.transform(table.select(self.by_name_)))

    def _completeness(self, points: Floats) -> Floats:
        """Each row's share of the values that a training row has, at most 1."""
        return np.minimum(~np.isnan(points) @ self.fill_ / (self.fill_ @ self.fill_), 1)

    def _fit_models(
        self, points: Floats, labels: Labels, groups: Indices, sample: Indices
    ) -> dict[str, Floats]:
        """Each model's held-out evidence on the sample, in the order of ``_evidence``."""
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        self.forest_ = Forest(points, labels, sample, rng, groups)
        points, labels, groups = points[sample], labels[sample], groups[sample]
        self.imputer_ = GaussianImputer(points) if points.shape[1] <= _MOST_COLUMNS else None
        filled = self._filled(points)
        if self.imputer_ is not None:
            self.whitening_ = whitening(filled, labels, self.scaling_.numeric)
        targets = np.eye(len(self.prior_))[labels] - self.prior_
        self.ridge_ = KernelRidge(self._whitened(filled), targets, groups)
        predicted = {
            "trees": evidence(self.forest_.held_out, self.prior_),
            "ridge": self._of_ridge(self.ridge_.held_out),
        }
        if self.imputer_ is None:
            return predicted
        self.densities_ = ClassDensities(filled, labels, len(self.prior_))
        held_out = np.empty_like(targets)
        folds = stratified_folds(labels, _DENSITY_FOLDS, rng, groups)
        for fold in np.unique(folds):
            held = folds == fold
            densities = ClassDensities(filled[~held], labels[~held], len(self.prior_))
            held_out[held] = densities.log_densities(filled[held])
        return predicted | {"densities": self._of_densities(held_out)}

    def _evidence(self, points: Floats) -> list[Floats]:
        filled = self._filled(points)
        predicted = [
            evidence(self.forest_.predict(points), self.prior_),
            self._of_ridge(self.ridge_.predict(self._whitened(filled))),
        ]
        if self.imputer_ is not None:
            predicted.append(self._of_densities(self.densities_.log_densities(filled)))
        return predicted

    def _filled(self, points: Floats) -> Floats:
        return np.nan_to_num(points) if self.imputer_ is None else self.imputer_.transform(points)

    def _whitened(self, filled: Floats) -> Floats:
        return filled if self.imputer_ is None else filled @ self.whitening_

    def _of_ridge(self, centred_shares: Floats) -> Floats:
        return evidence(centred_shares + self.prior_, self.prior_)

    def _of_densities(self, log_densities: Floats) -> Floats:
        return evidence(softmax(np.log(self.prior_) + log_densities, axis=1), self.prior_)


def _people_in_order(groups: Indices | None, order: Indices) -> Indices:
    """Numbered as they appear. If all rows are of one person, single rows are held out."""
    people = None if groups is None else pd.factorize(groups[order])[0]
    return people if people is not None and people.any() else np.arange(len(order))


def _sample(sorted_labels: Labels, groups: Indices) -> Indices:
    """An even sample of rows that are sorted by class, with a row of each class."""
    rows = np.flatnonzero(pd.Series(groups).groupby(groups).cumcount() < _MOST_VISITS)
    firsts = np.unique(sorted_labels, return_index=True)[1]
    return np.union1d(rows[evenly(len(rows), _MOST_ROWS)], firsts)
