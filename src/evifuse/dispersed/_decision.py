"""From fused supports to probabilities, sets and classes."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, update_wrapper
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax

from evifuse.arrays import Floats, Indices, Mask
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._product import product_rule
from evifuse.dispersed._recipe import takes_tables
from evifuse.dispersed._summary import Evidence
from evifuse.errors import InputError, unknown
from evifuse.fusion import fuse
from evifuse.tabular import matcher
from evifuse.ties import TOLERANCE, break_ties, top_set

ClassWeight = Mapping[Hashable, float] | Literal["balanced"] | None
_FAR = 1e300  # stands for infinity, whose differences would be NaN


@dataclass(frozen=True)
class Decision:
    """The profiles (n, L, c) of some objects, and the supports (n, c) fused from them."""

    federation: Federation
    profiles: Floats
    supports: Floats

    @classmethod
    def of(cls, federation: Federation, evidence: Sequence[Evidence], rule: Any) -> Decision:
        profiles = federation.profiles(evidence)
        if rule == "product":
            return cls(federation, profiles, product_rule(federation, evidence))
        if takes_tables(rule):
            rule = update_wrapper(partial(rule, tables=federation.local_tables()), rule)
        return cls(federation, profiles, fuse(profiles, rule, federation.templates()))

    def sets(self, class_weight: ClassWeight = None) -> Mask:
        """The best-supported classes; without weights, all where no table has evidence."""
        if class_weight is not None:
            return top_set(self.probabilities() * weights_of(class_weight, self.federation))
        sets = top_set(self.supports)
        return sets | ~sets.any(axis=1, keepdims=True)

    def best(self, class_weight: ClassWeight = None) -> Indices:
        """Of tied classes, the most common."""
        return (self.sets(class_weight) * self.federation.prior).argmax(axis=1)

    def probabilities(self) -> Floats:
        """Supports over their sum; the class shares where there is no support.

        An object's supports are taken as logarithms if one of them is negative.
        """
        shares = np.nan_to_num(self.supports, neginf=0)
        if (rows := (self.supports < 0).any(axis=1)).any():
            logs = np.nan_to_num(self.supports[rows], nan=-_FAR, neginf=-_FAR, posinf=_FAR)
            shares[rows] = softmax(logs, axis=1) * (logs > -_FAR)
        prior, sets = self.federation.prior, self.sets()
        top = shares.max(axis=1, keepdims=True)
        shares = np.where(top > 0, break_ties(shares, prior, sets), sets * prior)
        return shares / shares.sum(axis=1, keepdims=True)

    def by_source(self, class_weight: ClassWeight) -> dict[str, tuple[Floats, Indices]]:
        """The probabilities and decisions of the fusion, and of each table alone.

        A table that abstains answers with its class shares.
        """
        federation = self.federation
        sources = {"fused": (self.probabilities(), self.best(class_weight))}
        for name, counts, scores in zip(
            federation.names, federation.counts, self.profiles.swapaxes(0, 1), strict=True
        ):
            prior, said = counts / counts.sum(), np.nan_to_num(scores).clip(0)
            said = np.where(said.any(axis=1, keepdims=True), said, prior)
            weights = weights_of(class_weight, federation)
            if class_weight == "balanced":
                weights = 1 / np.where(prior, prior, 1)
            best = break_ties(said * weights, prior).argmax(axis=1)
            sources[f"{name} alone"] = said / said.sum(axis=1, keepdims=True), best
        return sources

    def to_frame(
        self, class_weight: ClassWeight = None, coverage: float | None = None
    ) -> pd.DataFrame:
        """The table that ``DispersedClassifier.explain`` describes."""
        classes, probabilities = self.federation.classes, self.probabilities()
        rows, best = np.arange(len(probabilities)), self.best(class_weight)
        rivals = self.sets(class_weight)
        rivals[rows, best] = False

        def spelled(sets: Mask) -> NDArray[np.object_]:
            distinct, which = np.unique(sets, axis=0, return_inverse=True)
            return np.array(["|".join(map(str, classes[one])) for one in distinct], object)[which]

        columns = {
            "prediction": classes[best],
            "support": probabilities[rows, best],
            "tied_with": spelled(rivals),
            "tables": (~np.isnan(self.profiles)).any(axis=2).sum(axis=1),
        }
        for name, scores in zip(self.federation.names, self.profiles.swapaxes(0, 1), strict=True):
            columns[f"vote:{name}"] = spelled(top_set(scores))
            columns[f"score:{name}"] = scores[rows, best]
        columns |= {f"p:{label}": own for label, own in zip(classes, probabilities.T, strict=True)}
        if coverage is not None:
            columns["set"] = spelled(covering(probabilities, coverage))
        return pd.DataFrame(columns)


def covering(probabilities: Floats, coverage: float) -> Mask:
    """Mark the fewest classes that together hold this much probability.

    >>> covering(np.array([[0.3, 0.1, 0.6]]), 0.9)
    array([[ True, False,  True]])
    """
    if not (isinstance(coverage, Real) and 0 < coverage <= 1):
        raise InputError(f"the coverage is a share such as 0.95, not {coverage}")
    order = np.argsort(-probabilities, axis=1, kind="stable")
    ranked = np.take_along_axis(probabilities, order, axis=1)
    needed = ranked.cumsum(axis=1) - ranked < coverage * (1 - TOLERANCE)
    return np.take_along_axis(needed, order.argsort(axis=1), axis=1)


def weights_of(class_weight: ClassWeight, federation: Federation) -> Floats:
    """One for each class. A class that a mapping does not name has the weight 1."""
    if class_weight == "balanced":
        return 1 / federation.prior
    if not isinstance(class_weight, Mapping | None):
        raise InputError(f"class_weight is 'balanced' or a mapping, not {class_weight!r}")
    weights, find = np.ones(len(federation.classes)), matcher(federation.classes.tolist())
    for label, weight in (class_weight or {}).items():
        if (position := find(label)) is None:
            raise unknown("class to weigh", label, federation.classes)
        weights[position] = weight
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("class weights must be finite, not negative, and not all 0")
    return weights
