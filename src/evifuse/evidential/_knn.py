"""The evidential k-NN (Denœux 1995), with γ fitted as by Zouhal and Denœux (1998)."""

from numbers import Integral, Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.spatial.distance import pdist
from sklearn.utils import check_scalar

from evifuse.arrays import Floats, Labels
from evifuse.evidential._base import EvidentialClassifier
from evifuse.evidential._knn_cost import leave_one_out
from evifuse.neighbors import EuclideanIndex
from evifuse.tabular import Table
from evifuse.threads import one_blas_thread

_DIGITS = 12  # rows that agree in so many are identical, but for rounding


class EvidentialKNN(EvidentialClassifier):
    """A neighbour of class q at distance d gives q the mass α exp(-γ_q² d²).

    Fitting takes time in proportion to rows², and memory in proportion to rows.

    Parameters
    ----------
    n_neighbors : int
    alpha : float in (0, 1)
    gamma : float or array of shape (c,), optional
        By default it minimises the leave-one-out squared error.
    scale : bool
        Standardise the columns first.

    Attributes
    ----------
    gamma_ : ndarray of shape (c,)
    cost_ : float
        Half the mean squared leave-one-out error at ``gamma_``.

    Examples
    --------
    >>> model = EvidentialKNN(1, gamma=1, scale=False).fit([[0], [5]], ["a", "b"])
    >>> model.predict_mass([[0]])
    Mass({a}: 0.95, {a, b}: 0.05)
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        alpha: float = 0.95,
        gamma: ArrayLike | None = None,
        scale: bool = True,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.alpha = alpha
        self.gamma = gamma
        self.scale = scale

    def _fit(self, table: Table, labels: Labels) -> None:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        check_scalar(self.alpha, "alpha", Real, min_val=0, max_val=1, include_boundaries="neither")
        points = self._training_points(table)
        self.labels_ = _in_proportion(points, labels)
        self.index_ = EuclideanIndex(points)
        squared, rows = self.index_.others(self.n_neighbors)
        neighbours = self.labels_[rows]

        def cost(gamma: Floats) -> tuple[float, Floats]:
            gradient = np.zeros(len(gamma))
            value = leave_one_out(gamma, self.alpha, squared, neighbours, self.labels_, gradient)
            return value, gradient

        if self.gamma is None:
            start = initial_gamma(points, self.labels_)

            def relative(ratio: Floats) -> tuple[float, Floats]:  # of order 1 in any unit
                value, gradient = cost(ratio * start)
                return value, gradient * start

            with one_blas_thread():
                found = minimize(relative, np.ones(len(start)), jac=True, method="L-BFGS-B")
            self.gamma_ = np.abs(found.x * start)
        else:
            self.gamma_ = np.broadcast_to(self.gamma, len(self.classes_)).astype(np.float64)
        self.cost_ = cost(self.gamma_)[0]

    def _evidence(self, points: Floats) -> tuple[Floats, Labels]:
        squared, rows = self.index_.nearest(points, self.n_neighbors)
        neighbours = self.labels_[rows]
        return self._add_up(self.gamma_, squared, neighbours), neighbours[:, 0]

    def _add_up(self, gamma: Floats, squared: Floats, neighbours: Labels) -> Floats:
        """The evidence (c, n)."""
        n = len(squared)
        support = self.alpha * np.exp(-(gamma**2)[neighbours] * squared)
        cells = neighbours * n + np.arange(n)[:, None]
        evidence = np.bincount(cells.ravel(), -np.log1p(-support).ravel(), len(gamma) * n)
        return evidence.reshape(len(gamma), n).astype(np.float64)


def _in_proportion(points: Floats, labels: Labels) -> Labels:
    """Deal the labels of identical rows so that the first k of them are a fair sample."""
    fractions, exponents = np.frexp(points)
    points = np.ldexp(fractions.round(_DIGITS), exponents)
    if len(np.unique(points[:, 0])) == len(points):
        return labels
    place = np.unique(points, axis=0, return_inverse=True)[1].ravel()
    alike = pd.Series(labels).groupby([place, labels])
    due = (alike.cumcount() + 0.5) / alike.transform("size")  # Sainte-Laguë's divisors
    dealt = np.empty_like(labels)
    dealt[np.argsort(place, kind="stable")] = labels[
        np.lexsort((-np.bincount(labels)[labels], due, place))
    ]
    return dealt


def initial_gamma(points: Floats, labels: Labels) -> Floats:
    """1 / √(mean distance within the class); pooled for a class without distinct objects."""

    def mean_distance(rows: Floats) -> float:
        return float(pdist(rows[:: -(-len(rows) // 200)]).mean()) if len(rows) > 1 else 0.0

    within = [mean_distance(points[labels == label]) for label in range(labels.max() + 1)]
    return 1 / np.sqrt([distance or mean_distance(points) or 1.0 for distance in within])
