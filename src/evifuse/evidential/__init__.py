"""Classifiers whose output is a mass function on the classes and on ignorance."""

from evifuse.evidential._knn import EvidentialKNN
from evifuse.evidential._network import EvidentialNetwork

__all__ = ["EvidentialKNN", "EvidentialNetwork"]
