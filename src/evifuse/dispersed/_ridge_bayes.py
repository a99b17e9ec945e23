"""The default local model."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from evifuse.dispersed._densities import Dependence, Marginals
from evifuse.dispersed._geometry import Geometry
from evifuse.dispersed._ridge import Floats, KernelRidge
from evifuse.tabular import MixedInputMixin, encode_target


class RidgeBayes(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """Kernel ridge regression, blended with class-conditional densities.

    The log-odds are the prior's plus three terms: kernel ridge on the class indicators, which
    follows any boundary; each attribute's own density, which is steady for tiny classes; and
    the dependence among the numbers, which neither finds from few rows. Time is linear in the
    rows, and cubic in the numeric columns.

    Parameters
    ----------
    marginal_weight, dependence_weight : float
        The weights of the last two terms; kernel ridge has 1.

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
        self.ridge_ = KernelRidge(self.geometry_.whitened(points), indicators - self.prior_)
        self.marginals_ = Marginals(table, labels, len(self.prior_))
        self.dependence_ = Dependence(points[:, self.geometry_.numeric], labels)
        self.fill_ = (~np.isnan(table.values)).mean(axis=0)
        return self

    def attribute_scores(self, X: Any) -> Floats:
        """ln p(x_a | class), (n, p, c); NaN where attribute a says nothing."""
        table = self._query_table(X)
        return self.marginals_.log_densities(table)

    def predict_proba(self, X: Any) -> Floats:
        table = self._query_table(X)
        points, present = self.geometry_.standardised(table), ~np.isnan(table.values)
        shares = self.ridge_.predict(self.geometry_.whitened(points)) + self.prior_
        ridge = np.log(np.maximum(shares, 0) / self.prior_ + 0.1)
        dependence = self.dependence_.log_ratios(points[:, self.geometry_.numeric])
        marginal = np.nansum(self.marginals_.log_densities(table), axis=1)
        # The first two terms saw filled gaps, so they count as far as the row is really there.
        known = np.minimum(present @ self.fill_ / max(self.fill_ @ self.fill_, 1e-12), 1)[:, None]
        numbers = present[:, ~table.is_nominal]
        together = np.maximum(numbers.sum(axis=1, keepdims=True) - 1, 0) / max(
            numbers.shape[1] - 1, 1
        )
        log_odds = (
            np.log(self.prior_)
            + np.sqrt(known) * ridge
            + self.dependence_weight * together**2 * dependence
            + self.marginal_weight * marginal
        )
        return softmax(log_odds, axis=1)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
