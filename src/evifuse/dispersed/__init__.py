"""Classification from local tables that were collected independently."""

from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._dispersal import disperse
from evifuse.local import RidgeBayes

__all__ = ["DispersedClassifier", "RidgeBayes", "disperse"]
