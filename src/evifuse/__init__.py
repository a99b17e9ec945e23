"""Classifier fusion: over dispersed tables, and of a classifier with a clustering."""

from importlib.metadata import version

__version__ = version("evifuse")
