"""Classification from local tables that were collected independently."""

from evifuse.dispersed._agreement import check_tables
from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._decision import covering
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._local import positions_of
from evifuse.dispersed._recipe import takes_tables
from evifuse.dispersed._summary import LocalTable
from evifuse.local import RidgeBayes

__all__ = [
    "DispersedClassifier",
    "LocalTable",
    "RidgeBayes",
    "check_tables",
    "covering",
    "disperse",
    "positions_of",
    "takes_tables",
]
