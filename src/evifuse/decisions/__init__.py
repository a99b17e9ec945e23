"""From supports to probabilities, classes, sets and explanations, for every fusion alike."""

from evifuse.decisions._classifier import DecidingClassifier
from evifuse.decisions._decision import ClassWeight, Decision, covering, weights_of

__all__ = ["ClassWeight", "DecidingClassifier", "Decision", "covering", "weights_of"]
