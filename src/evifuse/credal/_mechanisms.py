"""The two published ways to fuse a classifier's labels with a clustering."""

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.belief import Mass, combine
from evifuse.cluster import fuzzy_memberships
from evifuse.credal._clustering import Clustering
from evifuse.ties import break_ties

_TIE = 1e-9  # well above the rounding of a transform over all subsets of the classes


def settled(probabilities: Floats, labels: Labels, shares: Floats) -> Floats:
    """Of tied classes the classifier's label leads, and else the one that it gives most often.

    Two classes with the same row in the confusion matrix tie, but for rounding.
    """
    tied = probabilities >= probabilities.max(axis=1, keepdims=True) - _TIE
    return break_ties(probabilities, np.eye(len(shares))[labels] + shares, tied)


class _Mechanism:
    """``supervised`` has a row for each label; ``labels`` are those of the clustered points."""

    def __init__(self, supervised: Mass, clustering: Clustering, labels: Labels) -> None:
        self.supervised, self.clustering = supervised, clustering
        self.counts = np.zeros((len(clustering.centres), len(supervised)))
        np.add.at(self.counts, (clustering.clusters, labels), 1)

    def mass(self, points: Floats, labels: Labels) -> Mass:
        """The fused mass of points that the classifier gave these labels.

        Parameters
        ----------
        points : ndarray of shape (n, p)
        labels : ndarray of shape (n,)
            The classifier's, as positions among the classes.

        Returns
        -------
        Mass
        """
        return self._fused(points, labels)

    def _fused(self, points: Floats, labels: Labels) -> Mass:
        raise NotImplementedError

    def decide(self, points: Floats, labels: Labels) -> Labels:
        """The most probable classes, as positions.

        Parameters
        ----------
        points : ndarray of shape (n, p)
        labels : ndarray of shape (n,)
            The classifier's, as positions among the classes.

        Returns
        -------
        ndarray of shape (n,)
        """
        return self.probabilities(points, labels).argmax(axis=1)

    def probabilities(self, points: Floats, labels: Labels) -> Floats:
        """Pignistic probabilities, in blocks. In total conflict, the classifier's label stands.

        Parameters
        ----------
        points : ndarray of shape (n, p)
        labels : ndarray of shape (n,)
            The classifier's, as positions among the classes.

        Returns
        -------
        ndarray of shape (n, c)
        """
        result = np.eye(len(self.supervised))[labels]
        step = max(2**17 >> len(self.supervised), 1)
        for start in range(0, len(points), step):
            fused = self.mass(points[start : start + step], labels[start : start + step])
            possible = np.flatnonzero(~fused.total_conflict)
            result[start + possible] = fused[possible].pignistic()
        return settled(result, labels, self.counts.sum(axis=0) / self.counts.sum())


class Mechanism2012(_Mechanism):
    """Equations 16-19: a cluster's label shares, discounted by the distance to its centre.

    Parameters
    ----------
    supervised : Mass
        Of :func:`appriou_masses`, with a row for each label.
    clustering : Clustering
    labels : ndarray of shape (n,)
        The classifier's labels of the clustered points.

    Attributes
    ----------
    counts : ndarray of shape (clusters, c)
        Each cluster's points with each label.

    Examples
    --------
    >>> from evifuse.credal import appriou_masses
    >>> points, labels = np.array([[0.0], [1], [8], [9]]), np.array([0, 0, 1, 1])
    >>> clustering = Clustering(points, "kmeans", 2, seed=0)
    >>> Mechanism2012(appriou_masses(labels, labels, 2), clustering, labels).decide(points, labels)
    array([0, 0, 1, 1])
    """

    def _fused(self, points: Floats, labels: Labels) -> Mass:
        cluster = self.clustering.model.predict(points)
        empty = ~self.counts.any(axis=1)
        counts = np.column_stack([self.counts, empty])
        shares = Mass.from_singletons(counts / counts.sum(axis=1, keepdims=True))
        closeness = np.exp(-((points - self.clustering.centres[cluster]) ** 2).sum(axis=1))
        return combine(
            [self.supervised[labels], shares[cluster].discount(closeness)], "conjunctive"
        )


class Mechanism2017(_Mechanism):
    """Equations 25-33: cluster masses discounted by neatness, then the cautious rule.

    Parameters
    ----------
    supervised : Mass
        Of :func:`appriou_masses`, with a row for each label.
    clustering : Clustering
    labels : ndarray of shape (n,)
        The classifier's labels of the clustered points.
    normalise : bool
        Remove the conflict from the cluster masses.
    own_cluster : bool
        Read equation 26 as using the neatness for the object's own cluster throughout.

    Attributes
    ----------
    counts : ndarray of shape (clusters, c)
        Each cluster's points with each label.

    Examples
    --------
    >>> from evifuse.credal import appriou_masses
    >>> points, labels = np.array([[0.0], [1], [8], [9]]), np.array([0, 0, 1, 1])
    >>> clustering = Clustering(points, "kmeans", 2, seed=0)
    >>> Mechanism2017(appriou_masses(labels, labels, 2), clustering, labels).decide(points, labels)
    array([0, 0, 1, 1])
    """

    def __init__(
        self,
        supervised: Mass,
        clustering: Clustering,
        labels: Labels,
        *,
        normalise: bool = False,
        own_cluster: bool = False,
    ) -> None:
        super().__init__(supervised, clustering, labels)
        self.own_cluster = own_cluster
        self.cluster_masses = {
            cluster: combine(
                [supervised[label] for label in np.flatnonzero(counts)],
                "dempster" if normalise else "conjunctive",
                repeats=counts[counts > 0].tolist(),
            )
            for cluster, counts in enumerate(self.counts)
            if counts.any()
        }
        self.doubts = {i: 1 - mass.commonality() for i, mass in self.cluster_masses.items()}

    def unsupervised(self, points: Floats) -> Mass:
        """The conjunctive combination of the cluster masses, each discounted by its neatness.

        Parameters
        ----------
        points : ndarray of shape (n, p)

        Returns
        -------
        Mass
        """
        membership = fuzzy_memberships(points, self.clustering.centres)
        if self.own_cluster:
            membership[:] = membership.max(axis=1, keepdims=True)
        neatness = 1 - (1 - membership) * self.clustering.overlap
        # Discounting by a turns q into 1 - a (1 - q), so no discounted mass need be built.
        commonality = np.ones((len(points), 2 ** len(self.supervised)))
        for cluster, doubt in self.doubts.items():
            commonality *= 1 - neatness[:, cluster, None] * doubt
        return Mass.from_commonality(commonality)

    def _fused(self, points: Floats, labels: Labels) -> Mass:
        return combine([self.supervised[labels], self.unsupervised(points)], "cautious")
