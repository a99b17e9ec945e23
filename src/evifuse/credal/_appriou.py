"""Appriou's model: how much a classifier's label says (equations 20-24 of the 2017 paper)."""

from typing import Literal

import numpy as np

from evifuse.arrays import Labels
from evifuse.belief import Mass, combine


def appriou_masses(
    true: Labels,
    predicted: Labels,
    n_classes: int,
    max_reliability: float = 0.99,
    given: Literal["true", "predicted"] = "true",
) -> Mass:
    """Row i is the mass of an object that the classifier labels i.

    With p(i | j) the share of class-j training objects labelled i, α_j = max_i p(i | j) and
    R = 1 / max p, class j contributes m({j}) = α_j R p / (1 + R p), m(not j) = α_j / (1 + R p)
    and m(Ω) = 1 - α_j; these combine conjunctively. α is capped so that no mass is dogmatic.

    With ``given="predicted"``, p is instead the share of the objects labelled i that are of
    class j.
    """
    counts = np.zeros((n_classes, n_classes))
    np.add.at(counts, (true, predicted), 1)
    p = counts / np.maximum(counts.sum(axis=int(given == "true"), keepdims=True), 1)
    alpha, scaled = np.minimum(p.max(axis=1), max_reliability), p / p.max()
    classes = range(n_classes)
    sources = [
        {
            j: alpha[j] * scaled[j] / (1 + scaled[j]),
            frozenset(classes) - {j}: alpha[j] / (1 + scaled[j]),
            ...: 1 - alpha[j],
        }
        for j in classes
    ]
    return combine([Mass.from_dict(source, classes) for source in sources], "conjunctive")
