"""From fused supports to probabilities, sets and classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evifuse.arrays import Floats, Mask
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._product import product_rule
from evifuse.dispersed._summary import Evidence
from evifuse.fusion import fuse
from evifuse.ties import break_ties, top_set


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
        return cls(federation, profiles, fuse(profiles, rule, federation.templates()))

    def sets(self) -> Mask:
        """The best-supported classes; all classes where no table has evidence."""
        sets = top_set(self.supports)
        return sets | ~sets.any(axis=1, keepdims=True)

    def probabilities(self) -> Floats:
        """Supports over their sum; the class shares where there is no support."""
        lowest = np.fmin.reduce(np.where(np.isinf(self.supports), np.nan, self.supports), axis=1)
        shares = np.nan_to_num(self.supports - np.fmin(lowest, 0)[:, None], neginf=0)
        prior, sets = self.federation.prior, self.sets()
        top = shares.max(axis=1, keepdims=True)
        shares = np.where(top > 0, break_ties(shares, prior, sets), sets * prior)
        return shares / shares.sum(axis=1, keepdims=True)

    def to_frame(self) -> pd.DataFrame:
        """The table that ``DispersedClassifier.explain`` describes."""
        classes, probabilities = self.federation.classes, self.probabilities()
        rows, best = np.arange(len(probabilities)), probabilities.argmax(axis=1)
        rivals = self.sets()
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
        return pd.DataFrame(columns)
