"""The default model of one table."""

from evifuse.local._geometry import Geometry
from evifuse.local._ridge import KernelRidge
from evifuse.local._ridge_bayes import RidgeBayes

__all__ = ["Geometry", "KernelRidge", "RidgeBayes"]
