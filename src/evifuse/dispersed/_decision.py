"""From fused supports to probabilities, sets and classes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evifuse.dispersed._federation import Federation, Floats
from evifuse.ties import top_set


@dataclass(frozen=True)
class Decision:
    """The profiles (n, L, c) of some objects, and the supports (n, c) fused from them."""

    federation: Federation
    profiles: Floats
    supports: Floats

    def sets(self) -> NDArray[np.bool_]:
        """The best-supported classes; all classes where no table has evidence."""
        sets = top_set(self.supports)
        return sets | ~sets.any(axis=1, keepdims=True)

    def probabilities(self) -> Floats:
        """Supports over their sum; the class shares where there is no support."""
        lowest = np.fmin.reduce(np.where(np.isinf(self.supports), np.nan, self.supports), axis=1)
        shares = np.nan_to_num(self.supports - np.fmin(lowest, 0)[:, None], neginf=0)
        prior, sets = self.federation.prior, self.sets()
        top = shares.max(axis=1, keepdims=True)
        # Tied classes differ by a hair, so that the arg max is the more common one.
        shares = np.where(top > 0, np.where(sets, top * (1 + 1e-12 * prior), shares), sets * prior)
        return shares / shares.sum(axis=1, keepdims=True)
