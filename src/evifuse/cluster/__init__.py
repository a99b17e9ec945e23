"""Fuzzy c-means."""

from evifuse.cluster._fuzzy import FuzzyCMeans, fuzzy_memberships

__all__ = ["FuzzyCMeans", "fuzzy_memberships"]
