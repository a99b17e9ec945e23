"""From supports to probabilities, classes, sets and explanations, for every fusion alike."""

from evifuse.decisions._class_weights import ClassWeight, check_wrapped_weights, weights_of
from evifuse.decisions._classifier import DecidingClassifier
from evifuse.decisions._decision import Decision, covering

__all__ = [
    "ClassWeight",
    "DecidingClassifier",
    "Decision",
    "check_wrapped_weights",
    "covering",
    "weights_of",
]
