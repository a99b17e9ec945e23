"""Classification from local tables that were collected independently."""

from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._dispersal import disperse

__all__ = ["DispersedClassifier", "disperse"]
