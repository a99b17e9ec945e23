"""One local table with its model. Its rows never leave it."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evifuse.dispersed._summary import summarise
from evifuse.errors import InputError
from evifuse.fusion import learn_templates
from evifuse.tabular import AnyClassifier, Table, encode_target

_TEMPLATE_ROWS = 1000  # of each class; scoring every row against every other would be quadratic


class Site:
    """Fits the local model, and scores queries on the table's own classes."""

    def __init__(
        self, name: str, table: Table, y: Any, estimator: Any, seed: int, *, templates: bool
    ) -> None:
        classes, labels = encode_target(y, table)
        filled = np.flatnonzero(~np.isnan(table.values).all(axis=0))
        if not len(filled):
            raise InputError(f"table {name!r} has no attribute with a value")
        table = table.select(filled)
        self.schema = table.schema
        self.lenient = False  # whether text in a numeric column is missing, not an error
        self.used_codes = {
            j: np.unique(table.values[:, j]) for j in np.flatnonzero(table.is_nominal)
        }
        self.model = AnyClassifier(estimator, table, labels, len(classes), seed)
        self.summary = summarise(name, table, classes, labels)
        if templates:
            members = [np.flatnonzero(labels == label) for label in range(len(classes))]
            rows = np.concatenate([m[:: -(-len(m) // _TEMPLATE_ROWS)] for m in members])
            profiles = self.score(table.take(rows))[:, None]
            self.summary.templates = learn_templates(profiles, labels[rows])[:, 0].tolist()

    def score(self, query: Table) -> NDArray[np.float64]:
        """Scores (n, own classes); NaN for an object on which the table has no evidence."""
        local = query.conform(self.schema, lenient=self.lenient)
        known = ~np.isnan(local.values)
        for j, codes in self.used_codes.items():
            known[:, j] = np.isin(local.values[:, j], codes)
        scores = np.full((len(query), self.model.n_classes), np.nan)
        # With a single class, a probability of 1 says nothing about the object.
        speaks = self.model.n_classes > 1 or hasattr(self.model.model, "class_scores")
        if speaks and (evidence := known.any(axis=1)).any():
            scores[evidence] = self.model.scores(local.take(evidence))
        return scores
