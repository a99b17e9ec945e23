"""One local table with its model. Its rows never leave it."""

from __future__ import annotations

from typing import Any

import numpy as np

from evifuse.dispersed._summary import Evidence, summarise
from evifuse.errors import InputError
from evifuse.fusion import learn_templates
from evifuse.local import RidgeBayes
from evifuse.tabular import AnyClassifier, Table, encode_target

_TEMPLATE_ROWS = 1000  # of each class; scoring every row against every other would be quadratic


class Site:
    """Fits the local model, and scores queries on the table's own classes."""

    def __init__(
        self, name: str, table: Table, y: Any, estimator: Any, seed: int, *, templates: bool = False
    ) -> None:
        classes, labels = encode_target(y, table)
        self.filled = np.flatnonzero(~np.isnan(table.values).all(axis=0)).tolist()
        if not self.filled:
            raise InputError(f"table {name!r} has no attribute with a value")
        self.schema = table.schema
        self.lenient = False  # whether text in a numeric column is missing, not an error
        self.used_codes = {
            j: np.unique(table.values[:, j]) for j in np.flatnonzero(table.is_nominal).tolist()
        }
        self.model = AnyClassifier(estimator, table.select(self.filled), labels, len(classes), seed)
        self.summary = summarise(name, table, classes, labels)
        self.summary.probabilistic = not hasattr(estimator, "class_scores")
        if templates:
            members = [np.flatnonzero(labels == label) for label in range(len(classes))]
            rows = np.concatenate([m[:: -(-len(m) // _TEMPLATE_ROWS)] for m in members])
            profiles = self.evidence(table.take(rows)).scores[:, None]
            self.summary.templates = learn_templates(profiles, labels[rows])[:, 0].tolist()

    def evidence(self, query: Table) -> Evidence:
        """All that the table says about the queries."""
        found = query.locate(self.schema)
        gaps = np.ones((len(query), len(found)), dtype=bool)
        for j, position in enumerate(found):
            if position is not None:
                gaps[:, j] = np.isnan(query.values[:, position])
        local = query.conform(self.schema.select(self.filled), lenient=self.lenient)
        present = np.zeros_like(gaps)
        for j, column in zip(self.filled, local.values.T, strict=True):
            codes = self.used_codes.get(j)
            present[:, j] = ~np.isnan(column) if codes is None else np.isin(column, codes)
        model, n_classes = self.model.model, self.model.n_classes
        scores, attribute_scores = np.full((len(query), n_classes), np.nan), None
        if (speaks := present.any(axis=1)).any():
            scores[speaks] = self.model.scores(local.take(speaks))
        if isinstance(model, RidgeBayes):
            attribute_scores = np.full((*gaps.shape, n_classes), np.nan)
            attribute_scores[:, self.filled] = model.attribute_scores(local)
        asked = np.array([position is not None for position in found])
        return Evidence(scores, attribute_scores, present, gaps, asked)
