"""Rules that turn decision profiles (objects, tables, classes) into supports (objects, classes).

NaN in a profile means that the table abstains, on the whole object or on one class. NaN in
the supports means that no table spoke on that class.
"""

from evifuse.fusion._network import NetworkFuser
from evifuse.fusion._registry import FUSERS, RULES, TEMPLATE_RULES, Rule, fuse, learner_for
from evifuse.fusion._rules import borda_count, majority_vote, sum_rule
from evifuse.fusion._templates import evidence_rule, learn_templates, templates_rule
from evifuse.fusion._trained import TrainedRule
from evifuse.ties import top_set

__all__ = [
    "FUSERS",
    "RULES",
    "TEMPLATE_RULES",
    "NetworkFuser",
    "Rule",
    "TrainedRule",
    "borda_count",
    "evidence_rule",
    "fuse",
    "learn_templates",
    "learner_for",
    "majority_vote",
    "sum_rule",
    "templates_rule",
    "top_set",
]
