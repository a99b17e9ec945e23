"""Fuzzy c-means, and k-means steps that skip missing cells."""

from evifuse.cluster._fuzzy import FuzzyCMeans, fuzzy_memberships
from evifuse.cluster._lloyd import assign, refine

__all__ = ["FuzzyCMeans", "assign", "fuzzy_memberships", "refine"]
