"""From fused supports to probabilities, sets and classes."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax

from evifuse.arrays import Floats, Indices, Mask
from evifuse.decisions._class_weights import ClassWeight, weights_of
from evifuse.errors import InputError
from evifuse.local import CODE, Places
from evifuse.ties import TOLERANCE, break_ties, top_set

_FAR = 1e300  # stands for infinity, whose differences would be NaN


@dataclass(frozen=True)
class Decision:
    """The ``supports`` (n, c) of some objects, which are NaN where there is no evidence.

    ``places`` say where their values lie in the ranges of the ``columns``. The ``sources`` are
    the scores (n, c) that were fused, and ``facts`` further columns (n,) for the explanation.
    Of tied classes the ``preferred`` wins, or else the most common.
    """

    classes: NDArray[Any]
    prior: Floats
    supports: Floats
    columns: Sequence[Hashable]
    places: Places
    sources: Mapping[str, Floats] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    preferred: Floats | None = None

    def tied(self, class_weight: ClassWeight = None) -> Mask:
        """The best-supported classes; without weights, all where there is no evidence."""
        if class_weight is not None:
            return top_set(
                self.probabilities() * weights_of(class_weight, self.classes, self.prior)
            )
        sets = top_set(self.supports)
        return sets | ~sets.any(axis=1, keepdims=True)

    def best(self, class_weight: ClassWeight = None) -> Indices:
        return np.where(self.tied(class_weight), self._preference, -1).argmax(axis=1)

    def sets(self, class_weight: ClassWeight, coverage: float | None) -> Mask:
        """With class weights, the coverage holds for each class, and a set has its prediction.

        Of the objects of class k, at most the share α have calibrated probabilities below α π_k.
        """
        if coverage is None:
            return self.tied(class_weight)
        probabilities = self.probabilities()
        sets = covering(probabilities, coverage)
        if class_weight is not None:
            sets |= probabilities >= (1 - coverage) * self.prior
        sets[np.arange(len(sets)), self.best(class_weight)] = True
        return sets

    def probabilities(self) -> Floats:
        """Supports over their sum; the class shares where there is no support.

        An object's supports are taken as logarithms if one of them is negative.
        """
        shares = np.nan_to_num(self.supports, neginf=0)
        if (rows := (self.supports < 0).any(axis=1)).any():
            logs = np.nan_to_num(self.supports[rows], nan=-_FAR, neginf=-_FAR, posinf=_FAR)
            shares[rows] = softmax(logs, axis=1) * (logs > -_FAR)
        tied, top = self.tied(), shares.max(axis=1, keepdims=True)
        shares = np.where(top > 0, break_ties(shares, self._preference, tied), tied * self.prior)
        return shares / shares.sum(axis=1, keepdims=True)

    def to_frame(
        self, class_weight: ClassWeight = None, coverage: float | None = None
    ) -> pd.DataFrame:
        """The table that ``explain`` describes."""
        classes, probabilities = self.classes, self.probabilities()
        rows, best = np.arange(len(probabilities)), self.best(class_weight)
        rivals = self.tied(class_weight)
        rivals[rows, best] = False
        columns = {
            "prediction": classes[best],
            "support": probabilities[rows, best],
            "tied_with": _spelled(rivals, classes),
            **self.facts,
            "outside": _spelled((self.places != 0) & (self.places != CODE), self.columns),
            "taken_as_missing": _spelled(self.places == CODE, self.columns),
        }
        for name, scores in self.sources.items():
            columns[f"vote:{name}"] = _spelled(top_set(scores), classes)
            columns[f"score:{name}"] = scores[rows, best]
        columns |= {f"p:{label}": own for label, own in zip(classes, probabilities.T, strict=True)}
        if coverage is not None:
            columns["set"] = _spelled(self.sets(class_weight, coverage), classes)
        return pd.DataFrame(columns)

    @property
    def _preference(self) -> Floats:
        return self.prior if self.preferred is None else self.preferred


def _spelled(sets: Mask, names: Any) -> NDArray[np.object_]:
    """Each row's marked names, joined by a bar."""
    packed = np.ascontiguousarray(np.packbits(np.pad(sets, ((0, 0), (0, 1))), axis=1))
    _, firsts, which = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
    texts = ["|".join(str(names[j]) for j in np.flatnonzero(sets[row])) for row in firsts]
    return np.array(texts, object)[which]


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
