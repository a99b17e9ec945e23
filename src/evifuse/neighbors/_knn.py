"""The modified k-nearest neighbours of Przybyła-Kasperek and Marfo (2021)."""

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from evifuse.arrays import Floats, Labels
from evifuse.neighbors._gower import ColumnWeights, GowerReference, Missing
from evifuse.tabular import Table, TableClassifier
from evifuse.ties import break_ties


class GowerKNN(TableClassifier):
    """Score each class by the mean Gower similarity to its k most similar objects.

    The probabilities are the scores over their sum, or the class shares for an object that
    resembles nothing. Of classes with equal scores, the most common leads by a hair.

    Time grows with queries × rows × columns; no queries × rows matrix is ever held.

    Parameters
    ----------
    n_neighbors : int
        k, capped at each class's size.
    missing : {"shrink", "skip", "category"}
        "skip" is Gower's rule, under which a nearly empty training row is everyone's
        neighbour. "shrink" counts what a training row lacks at the table's mean
        similarity; on complete rows it is Gower's. "category" treats missing as a value.
    weights, asymmetric
        As in :func:`gower_distances`.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)

    Examples
    --------
    >>> model = GowerKNN(n_neighbors=1).fit([[0], [4], [10]], ["a", "a", "b"])
    >>> model.class_scores([[5]])
    array([[0.9, 0.5]])
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        missing: Missing = "shrink",
        weights: ColumnWeights = None,
        asymmetric: Sequence[Hashable] = (),
    ) -> None:
        self.n_neighbors = n_neighbors
        self.missing = missing
        self.weights = weights
        self.asymmetric = asymmetric

    def _fit(self, table: Table, labels: Labels) -> None:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        by_class = table.take(np.argsort(labels, kind="stable"))
        self.reference_ = GowerReference(by_class, self.weights, self.asymmetric, self.missing)
        self.bounds_ = np.concatenate([[0], np.cumsum(np.bincount(labels))])

    def class_scores(self, X: Any) -> Floats:
        """The paper's μ, of shape (n, c): in [0, 1] and not normalised.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n, c)
        """
        table = self._query_table(X)
        return self.reference_.mean_of_best(table, self.bounds_, self.n_neighbors)

    def _probabilities(self, table: Table) -> Floats:
        scores, shares = self.class_scores(table), np.diff(self.bounds_) / self.bounds_[-1]
        scores[~scores.any(axis=1)] = shares
        scores = break_ties(scores, shares)
        return scores / scores.sum(axis=1, keepdims=True)
