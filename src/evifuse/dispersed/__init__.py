"""Classification from local tables that were collected independently."""

from evifuse.dispersed._calibration import Calibration
from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._product import ProductRule
from evifuse.local import RidgeBayes

__all__ = ["Calibration", "DispersedClassifier", "ProductRule", "RidgeBayes", "disperse"]
