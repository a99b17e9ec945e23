"""Gower similarity, and the per-class nearest neighbours built on it."""

from evifuse.neighbors._gower import gower_distances
from evifuse.neighbors._knn import GowerKNN

__all__ = ["GowerKNN", "gower_distances"]
