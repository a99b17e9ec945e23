"""Classification from local tables that were collected independently."""

from evifuse.decisions import covering
from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._evidence import LocalTable
from evifuse.dispersed._recipe import takes_tables
from evifuse.local import RidgeBayes

__all__ = [
    "DispersedClassifier",
    "LocalTable",
    "RidgeBayes",
    "covering",
    "disperse",
    "takes_tables",
]
