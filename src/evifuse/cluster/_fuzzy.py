"""Fuzzy c-means (Bezdek 1981)."""

from __future__ import annotations

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import kmeans_plusplus
from sklearn.utils import check_scalar

from evifuse.tabular import MixedInputMixin, NumericEncoder

Floats = NDArray[np.float64]


class FuzzyCMeans(MixedInputMixin, ClusterMixin, BaseEstimator):
    """Clusters to which every object belongs by degrees.

    Categories are encoded and gaps filled; like k-means, it does not scale. An iteration
    takes time in proportion to rows × columns × clusters.

    Parameters
    ----------
    n_clusters : int
    fuzziness : float
        The exponent m > 1; near 1 this is k-means.
    tol : float
        Stop when no centre moves by more than this share of the data's spread.

    Attributes
    ----------
    cluster_centers_ : ndarray of shape (n_clusters, encoded columns)
    labels_ : ndarray of shape (n,)
    objective_ : float
        Σ membership**m × squared distance.

    Examples
    --------
    >>> model = FuzzyCMeans(2, random_state=0).fit([[0], [1], [9], [10]])
    >>> model.predict_proba([[5]]).round(2)
    array([[0.5, 0.5]])
    """

    def __init__(
        self,
        n_clusters: int = 3,
        *,
        fuzziness: float = 2.0,
        max_iter: int = 300,
        tol: float = 1e-5,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.fuzziness = fuzziness
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: Any, y: object = None) -> Self:
        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.fuzziness, "fuzziness", Real, min_val=1, include_boundaries="neither")
        table = self._fit_table(X)
        self.encoder_ = NumericEncoder().fit(table)
        points = self.encoder_.transform(table)
        origin = points.mean(axis=0)
        points -= origin  # keeps the expanded squares below from cancelling
        norms = np.einsum("ij,ij->i", points, points)
        centres, _ = kmeans_plusplus(
            points, self.n_clusters, x_squared_norms=norms, random_state=self.random_state
        )
        # With these two more rows, one product gives distances, and another gives centres.
        extended = np.vstack([points.T, np.ones(len(points)), norms])
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            factors = np.column_stack(
                [-2 * centres, (centres**2).sum(axis=1), np.ones(len(centres))]
            )
            weights = _memberships(factors @ extended, self.fuzziness) ** self.fuzziness
            sums = (extended[:-1] @ weights.T).T
            previous, centres = centres, sums[:, :-1] / np.maximum(sums[:, -1:], 1e-300)
            if self.tol and np.abs(centres - previous).max() <= self.tol * np.sqrt(norms.mean()):
                break
        distances = cdist(centres, points, "sqeuclidean")
        self.cluster_centers_ = centres + origin
        self.labels_ = distances.argmin(axis=0)
        weights = _memberships(distances.copy(), self.fuzziness) ** self.fuzziness
        self.objective_ = float((weights * distances).sum())
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The memberships, (n, n_clusters)."""
        table = self._query_table(X)
        return fuzzy_memberships(
            self.encoder_.transform(table), self.cluster_centers_, self.fuzziness
        )

    def predict(self, X: Any) -> NDArray[np.intp]:
        return self.predict_proba(X).argmax(axis=1)


def fuzzy_memberships(points: Floats, centres: Floats, fuzziness: float = 2.0) -> Floats:
    """μ_ik ∝ distance ** (-2 / (m - 1)), of shape (points, centres)."""
    return _memberships(cdist(centres, points, "sqeuclidean"), fuzziness).T


def _memberships(squared: Floats, fuzziness: float) -> Floats:
    """From squared distances (centres, points), which it overwrites."""
    np.maximum(squared, 1e-300, out=squared)  # a point on a centre belongs to it alone
    np.divide(squared.min(axis=0), squared, out=squared)
    if fuzziness != 2:
        squared **= 1 / (fuzziness - 1)
    squared *= 1 / squared.sum(axis=0)
    return squared
