"""Classification from local tables that were collected independently."""

from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._ridge_bayes import RidgeBayes

__all__ = ["DispersedClassifier", "RidgeBayes", "disperse"]
