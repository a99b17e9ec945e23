"""From the tables' evidence to a decision: in the estimator and from score files alike."""

from collections.abc import Sequence
from functools import partial, update_wrapper
from typing import Any

import numpy as np

from evifuse.arrays import Floats, Indices
from evifuse.decisions import ClassWeight, Decision, weights_of
from evifuse.dispersed._evidence import Evidence, local_tables, places_of, profiles_of, templates_of
from evifuse.dispersed._product import product_rule
from evifuse.dispersed._recipe import takes_tables
from evifuse.fusion import fuse
from evifuse.sites import Federation
from evifuse.ties import break_ties


def decide(federation: Federation, evidence: Sequence[Evidence], rule: Any) -> Decision:
    profiles, places = profiles_of(federation, evidence), places_of(federation, evidence)
    if rule == "product":
        supports = product_rule(federation, evidence, places)
    else:
        if takes_tables(rule):
            rule = update_wrapper(partial(rule, tables=local_tables(federation)), rule)
        supports = fuse(profiles, rule, templates_of(federation))
    return Decision(
        federation.classes,
        federation.prior,
        supports,
        federation.columns,
        places,
        dict(zip(federation.names, profiles.swapaxes(0, 1), strict=True)),
        {"tables": (~np.isnan(profiles)).any(axis=2).sum(axis=1)},
    )


def by_source(
    federation: Federation, decision: Decision, class_weight: ClassWeight
) -> dict[str, tuple[Floats, Indices]]:
    """The probabilities and decisions of the fusion, and of each table alone.

    A table that abstains answers with its class shares.
    """
    sources = {"fused": (decision.probabilities(), decision.best(class_weight))}
    for (name, scores), counts in zip(decision.sources.items(), federation.counts, strict=True):
        prior, predicted = counts / counts.sum(), np.nan_to_num(scores).clip(0)
        predicted = np.where(predicted.any(axis=1, keepdims=True), predicted, prior)
        weights = weights_of(class_weight, decision.classes, prior)
        best = break_ties(predicted * weights, prior).argmax(axis=1)
        sources[f"{name} alone"] = predicted / predicted.sum(axis=1, keepdims=True), best
    return sources
