"""The default local model."""

from __future__ import annotations

from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from evifuse.arrays import Floats, Mask
from evifuse.local._densities import Dependence, Marginals
from evifuse.local._geometry import Geometry
from evifuse.local._ridge import KernelRidge
from evifuse.tabular import MixedInputMixin, Table, encode_target
from evifuse.threads import one_blas_thread

_MANY_ROWS = 600


class RidgeBayes(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """Kernel ridge regression, blended with class-conditional densities.

    The log-odds are the prior's plus three terms: kernel ridge on the class indicators, which
    follows any boundary; each attribute's own density, which is steady for tiny classes; and
    the dependence among the numbers, which neither finds from few rows. Time is linear in the
    rows, and cubic in the numeric columns.

    Parameters
    ----------
    marginal_weight, dependence_weight : float
        The weights of the last two terms; kernel ridge has 1. Above 600 rows, each is lowered
        if that fits the table better.

    Examples
    --------
    >>> RidgeBayes().fit([[0], [1], [8], [9]], ["a", "a", "b", "b"]).predict([[7]]).tolist()
    ['b']
    """

    def __init__(self, *, marginal_weight: float = 0.25, dependence_weight: float = 0.5) -> None:
        self.marginal_weight = marginal_weight
        self.dependence_weight = dependence_weight

    def fit(self, X: Any, y: Any) -> Self:
        table = self._fit_table(X)
        self.classes_, labels = encode_target(y, table)
        self.prior_ = np.bincount(labels) / len(labels)
        self.geometry_ = Geometry(table, labels)
        points = self.geometry_.standardised(table)
        indicators = labels[:, None] == np.arange(len(self.prior_))
        with one_blas_thread():
            self.ridge_ = KernelRidge(self.geometry_.whitened(points), indicators - self.prior_)
        self.marginals_ = Marginals(table, labels, len(self.prior_))
        self.dependence_ = Dependence(points[:, self.geometry_.numeric], labels)
        self.fill_ = (~np.isnan(table.values)).mean(axis=0)
        self.trust_ = np.ones(2)
        if len(table) > _MANY_ROWS:
            self._weigh_densities(table.take(self.ridge_.checked), indicators[self.ridge_.checked])
        return self

    def attribute_scores(self, X: Any) -> Floats:
        """ln p(x_a | class), (n, p, c); NaN where attribute a says nothing."""
        table = self._query_table(X)
        return self.marginals_.log_densities(table)

    def predict_proba(self, X: Any) -> Floats:
        table = self._query_table(X)
        points = self.geometry_.standardised(table)
        shares = self.ridge_.predict(self.geometry_.whitened(points))
        base, densities = self._terms(table, points, shares)
        return softmax(base + np.tensordot(self.trust_, densities, 1), axis=1)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def completeness(self, table: Table) -> Floats:
        """Each row's share of the values that a training row has, at most 1."""
        present = ~np.isnan(table.values)
        return np.minimum(present @ self.fill_ / (self.fill_ @ self.fill_ or 1.0), 1)

    def _terms(self, table: Table, points: Floats, centred_shares: Floats) -> tuple[Floats, Floats]:
        """The log-odds of the prior and the ridge (n, c), and of the two densities (2, n, c)."""
        ridge = np.log(np.maximum(centred_shares / self.prior_ + 1, 0) + 0.1)
        dependence = self.dependence_.log_ratios(points[:, self.geometry_.numeric])
        marginal = np.nansum(self.marginals_.log_densities(table), axis=1)
        # Ridge and dependence saw filled gaps, so they count as far as the row is really there.
        known, numbers = self.completeness(table), ~np.isnan(table.values)[:, ~table.is_nominal]
        together = np.maximum(numbers.sum(axis=1) - 1, 0) / max(numbers.shape[1] - 1, 1)
        dependence *= together[:, None] ** 2
        densities = [self.marginal_weight * marginal, self.dependence_weight * dependence]
        return np.log(self.prior_) + np.sqrt(known)[:, None] * ridge, np.stack(densities)

    def _weigh_densities(self, table: Table, truth: Mask) -> None:
        """With many rows the densities hardly overfit, so their own rows show if they mislead."""
        base, densities = self._terms(
            table, self.geometry_.standardised(table), self.ridge_.held_out
        )
        choices = np.array(list(product((1, 0.6), (1, 0.5, 0.2))))
        probabilities = softmax(base + np.tensordot(choices, densities, 1), axis=2)
        self.trust_ = choices[((probabilities - truth) ** 2).sum(axis=(1, 2)).argmin()]
