"""The 2017 paper's three clusterers behind one interface."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from evifuse.arrays import Floats
from evifuse.cluster import FuzzyCMeans, fuzzy_memberships
from evifuse.errors import unknown
from evifuse.ties import jittered


def _kmeans(n_clusters: int, random_state: int) -> Any:
    from sklearn.cluster import KMeans  # slow to import

    return KMeans(n_clusters, random_state=random_state)


def _mixture(n_clusters: int, random_state: int) -> Any:
    from sklearn.mixture import GaussianMixture  # slow to import

    return GaussianMixture(n_clusters, random_state=random_state)


CLUSTERERS: dict[str, Callable[..., Any]] = {
    "fcm": FuzzyCMeans,
    "kmeans": _kmeans,
    "mixture": _mixture,
}


class Clustering:
    """One clustering, for the published mechanisms.

    Parameters
    ----------
    points : ndarray of shape (n, p)
    clusterer : {"fcm", "kmeans", "mixture"}
    n_clusters : int
    seed : int

    Attributes
    ----------
    centres : ndarray of shape (n_clusters, p)
    clusters : ndarray of shape (n,)
    overlap : float
        S_max of equation 31.

    Examples
    --------
    >>> np.sort(Clustering(np.array([[0.0], [2], [8], [10]]), "kmeans", 2, 0).centres.round(), 0).T
    array([[1., 9.]])
    """

    def __init__(self, points: Floats, clusterer: str, n_clusters: int, seed: int) -> None:
        if clusterer not in CLUSTERERS:
            raise unknown("clusterer", clusterer, CLUSTERERS)
        points = jittered(points)
        model = CLUSTERERS[clusterer](min(n_clusters, len(points)), random_state=seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self.model = model.fit(points if len(points) > 1 else points[[0, 0]])
        self.centres = model.means_ if clusterer == "mixture" else model.cluster_centers_
        self.clusters = model.predict(points)
        ranked = np.sort(fuzzy_memberships(points, self.centres), axis=1)
        self.overlap = float(ranked[:, -2].max()) if len(self.centres) > 1 else 0.0
