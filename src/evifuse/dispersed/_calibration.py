"""Correct the fused probabilities from a few labelled objects that span the tables."""

from dataclasses import replace

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.local import RidgeBayes, combined, evidence, fit_weights, with_people
from evifuse.tabular import Attribute, Table

_FEWEST = 30  # no more objects than this leave the model as it is
_RATIO_FLOOR = 1e-4  # the fusion has limited each table's veto already
_PRIOR_STRENGTH = 10.0  # rows; two weights, and often only some dozens of objects
_FUSION_DECREASE, _MODEL_INCREASE = (
    0.2,
    0.5,
)  # by the fusion's starting weight and the model's, with many objects


class Calibration:
    """These objects show how the attributes of different tables go together, as no table can.

    They are one more table, which has all the columns and the fused probabilities too. Its
    model and the fusion are weighed on these objects, each held out from the model.
    """

    def __init__(self, table: Table, probabilities: Floats, labels: Labels, prior: Floats) -> None:
        n = len(labels)
        self.schema, self.prior, self.corrects = table.schema, prior, n > _FEWEST
        if not self.corrects:
            return
        table = with_people(table)
        self.model = RidgeBayes().fit(_joined(table, probabilities), labels)
        rows = self.model.checked_
        sources = self._sources(probabilities[rows], self.model.held_out_)
        # Its starting weight grows from nothing, so that one more object changes little.
        grown = (n - _FEWEST) / (n + _FEWEST)
        start = (1 - grown * _FUSION_DECREASE, grown * _MODEL_INCREASE)
        self.weights = fit_weights(
            sources,
            labels[rows],
            prior,
            start,
            prior_strength=_PRIOR_STRENGTH,
            groups=table.take(rows).groups,
        )

    def correct(self, query: Table, probabilities: Floats) -> Floats:
        table = query.conform(self.schema, lenient=set(self.schema.names))
        predicted = self.model.predict_proba(_joined(table, probabilities))
        return combined(self._sources(probabilities, predicted), self.weights, self.prior)

    def _sources(self, fused: Floats, predicted: Floats) -> Floats:
        """The model says nothing of a class that these objects lack."""
        ratios = np.ones_like(fused)
        ratios[:, self.model.classes_] = predicted / self.model.prior_
        own = evidence(ratios * self.prior, self.prior)
        return np.stack([evidence(fused, self.prior, _RATIO_FLOOR), own])


def _joined(table: Table, probabilities: Floats) -> Table:
    fused = tuple(Attribute(("fused", label)) for label in range(probabilities.shape[1]))
    values = np.hstack([table.values, probabilities])
    return replace(table, attributes=table.attributes + fused, values=values)
