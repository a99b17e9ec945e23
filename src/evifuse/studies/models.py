"""The dispersed classifier that a method's name stands for."""

from __future__ import annotations

from sklearn.base import clone

from evifuse.dispersed import DispersedClassifier
from evifuse.execution.user_code import UserCode
from evifuse.fusion import RULES, TEMPLATE_RULES
from evifuse.neighbors import GowerKNN
from evifuse.studies.methods import Method

MODEL_NAMES = ("default", *RULES, *TEMPLATE_RULES, "network")


def model_for(method: Method, k: int = 5) -> DispersedClassifier:
    """The library's default, a user's own classifier, or a rule over the per-class k-NN."""
    if method == "default":
        return DispersedClassifier()
    rule = method.load() if isinstance(method, UserCode) else method
    if isinstance(rule, DispersedClassifier):
        return clone(rule)
    return DispersedClassifier(GowerKNN(k), fuser=rule)


def needs_linked_rows(model: DispersedClassifier) -> bool:
    return model.fuser == "network" or hasattr(model.fuser, "fit")
