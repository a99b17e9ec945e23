"""Fuzzy c-means (Bezdek 1981)."""

import warnings
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import pdist
from sklearn import config_context
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar

from evifuse.arrays import Floats, Indices
from evifuse.cluster._fuzzy_kernels import BLOCK, accumulate, all_memberships
from evifuse.tabular import MixedInputMixin, NumericEncoder
from evifuse.threads import for_blocks

_BLOCKS_A_PART = 1024
_COINCIDING = 0.01  # of the spread; centres that collapse stop a little short of each other


class FuzzyCMeans(MixedInputMixin, ClusterMixin, BaseEstimator):
    """Clusters to which every object belongs by degrees.

    Categories are encoded and missing values filled; like k-means, it does not scale. An iteration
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
        """Find the centres.

        Parameters
        ----------
        X : table of shape (n, p)
        y : ignored

        Returns
        -------
        self
        """
        from sklearn.cluster import kmeans_plusplus  # slow to import

        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        check_scalar(self.fuzziness, "fuzziness", Real, min_val=1, include_boundaries="neither")
        table = self._fit_table(X)
        self.encoder_ = NumericEncoder().fit(table)
        points = self.encoder_.transform(table)
        origin = points.mean(axis=0)
        points -= origin
        norms = np.einsum("ij,ij->i", points, points)
        with config_context(skip_parameter_validation=True, assume_finite=True):
            centres, _ = kmeans_plusplus(
                points, self.n_clusters, x_squared_norms=norms, random_state=self.random_state
            )
        blocks, least_move = _in_blocks(points), self.tol * np.sqrt(norms.mean())
        # Fixed parts, summed in order, give the same centres on any number of threads.
        sums = np.empty((-(-len(blocks) // _BLOCKS_A_PART), len(centres), points.shape[1] + 2))

        def add_up(part: slice) -> None:
            accumulate(
                blocks[part], centres, float(self.fuzziness), sums[part.start // _BLOCKS_A_PART]
            )

        self.n_iter_, move = 0, np.inf
        while True:
            for_blocks(add_up, len(blocks), _BLOCKS_A_PART)
            total = sums.sum(axis=0)
            if self.n_iter_ == self.max_iter or move < least_move:
                break
            previous, centres = centres, total[:, :-2] / np.maximum(total[:, -2:-1], 1e-300)
            self.n_iter_, move = self.n_iter_ + 1, np.abs(centres - previous).max()
        self.cluster_centers_, self.objective_ = centres + origin, float(total[:, -1].sum())
        self.labels_ = all_memberships(blocks, centres, 2.0)[: len(points)].argmax(axis=1)
        if len(centres) > 1 and pdist(centres).min() < _COINCIDING * np.sqrt(norms.mean()):
            warnings.warn(
                f"centres coincide, so there are fewer than {len(centres)} clusters. In many "
                f"dimensions the fuzzifier does that: lower fuzziness={self.fuzziness:g} toward 1",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The memberships, (n, n_clusters).

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n, n_clusters)
        """
        table = self._query_table(X)
        return fuzzy_memberships(
            self.encoder_.transform(table), self.cluster_centers_, self.fuzziness
        )

    def predict(self, X: Any) -> Indices:
        """The cluster with the highest membership.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n,)
        """
        return self.predict_proba(X).argmax(axis=1)


def fuzzy_memberships(points: Floats, centres: Floats, fuzziness: float = 2.0) -> Floats:
    """μ_ik ∝ distance ** (-2 / (m - 1)), of shape (points, centres)."""
    centres = np.ascontiguousarray(centres, dtype=np.float64)
    return all_memberships(_in_blocks(points), centres, float(fuzziness))[: len(points)]


def _in_blocks(points: Floats) -> Floats:
    """(blocks, columns + 1, BLOCK); the last row is 1 for a point and 0 for padding."""
    padded = np.zeros((-(-len(points) // BLOCK) * BLOCK, points.shape[1] + 1))
    padded[: len(points), :-1], padded[: len(points), -1] = points, 1
    return padded.reshape(-1, BLOCK, padded.shape[1]).swapaxes(1, 2).copy()
