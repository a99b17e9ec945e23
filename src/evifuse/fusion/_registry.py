"""The fusers by name."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats
from evifuse.errors import InputError, unknown
from evifuse.fusion._network import NetworkFuser
from evifuse.fusion._rules import borda_count, majority_vote, sum_rule
from evifuse.fusion._templates import MEASURES, evidence_rule, templates_rule

Rule = Callable[[Floats], ArrayLike]

RULES: dict[str, Rule] = {"sum": sum_rule, "borda": borda_count, "vote": majority_vote}
TEMPLATE_RULES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "templates": templates_rule,
    "evidence": evidence_rule,
    **{f"templates_{name}": partial(templates_rule, measure=name) for name in MEASURES[1:]},
}
FUSERS = (*RULES, *TEMPLATE_RULES, "network")


def learner_for(fuser: Any) -> Any:
    """The classifier that a fuser is or names; None for a rule, which needs no labels."""
    if fuser == "network":
        return NetworkFuser()
    return fuser if hasattr(fuser, "fit") else None


def fuse(profiles: ArrayLike, rule: str | Rule, templates: Floats | None = None) -> Floats:
    """Apply a named rule, or your own function, to profiles (n, L, c); returns (n, c).

    A class on which every table abstains gets NaN, whatever the rule returns for it.
    """
    scores = np.array(profiles, dtype=np.float64)  # a copy: a user's rule may write to it
    unscored = np.isnan(scores).all(axis=1)
    if callable(rule):
        name = getattr(rule, "__name__", rule)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All-NaN|Mean of empty slice")  # handled below
            try:
                supports = np.asarray(rule(scores), dtype=np.float64)
            except InputError, MemoryError:
                raise
            except Exception as error:
                problem = f"the rule {name} failed: {type(error).__name__}: {error}"
                raise InputError(problem) from error
        if supports.shape != unscored.shape:
            raise InputError(
                f"the rule {name} returned the shape {supports.shape}, "
                f"not (objects, classes) = {unscored.shape}"
            )
        if np.isnan(supports[~unscored]).any():
            raise InputError(
                f"the rule {name} returned NaN. NaN in a profile means that a table abstains: "
                "skip it, for example with np.nanmean"
            )
    elif rule in RULES:
        supports = np.asarray(RULES[rule](scores))
    elif rule not in TEMPLATE_RULES:
        raise unknown("fusion rule", rule, [*RULES, *TEMPLATE_RULES])
    elif templates is None:
        raise InputError(f"the rule {rule!r} needs templates; see learn_templates")
    else:
        supports = TEMPLATE_RULES[rule](scores, templates)
    return np.where(unscored, np.nan, supports)
