"""Gower similarity, and the per-class nearest neighbours built on it."""

from evifuse.neighbors._euclidean import EuclideanIndex
from evifuse.neighbors._gower import Missing, gower_distances
from evifuse.neighbors._knn import GowerKNN

__all__ = ["EuclideanIndex", "GowerKNN", "Missing", "gower_distances"]
