"""One local table with its model. Its rows never leave it."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.dispersed._local import Part
from evifuse.dispersed._recipe import Recipe
from evifuse.dispersed._summary import Evidence, HeldOut, summarise
from evifuse.errors import InputError
from evifuse.fusion import learn_templates
from evifuse.local import (
    RidgeBayes,
    Scaling,
    Strangeness,
    combined,
    evidence,
    fit_weights,
    held_out_probabilities,
    held_out_sample,
)
from evifuse.tabular import AnyClassifier, Table, encode_target, fold

_TEMPLATE_ROWS = 1000  # of each class; scoring every row against every other would be quadratic
_FEWEST_TO_WEIGH = 20  # fewer rows say nothing about a classifier, and many refuse their folds
_FIRST_WEIGHT = 1.0  # until its table shows otherwise, a classifier is taken at its word


class Site:
    """Fits the local model, and scores queries on the table's own classes.

    For the ``product`` rule it also measures how strange a query is, and calibrates the
    probabilities on held-out rows, unless the model has done that itself.
    """

    def __init__(self, name: str, part: Part, recipe: Recipe, seed: int) -> None:
        (table, y, unlabelled), estimator = part, recipe.local
        classes, labels = encode_target(y, table)
        self.filled = np.flatnonzero(~np.isnan(table.values).all(axis=0)).tolist()
        if not self.filled:
            raise InputError(f"table {name!r} has no attribute with a value")
        self.schema = table.schema
        self.lenient: Collection[Hashable] = ()
        self.used_codes = {
            j: np.unique(table.values[:, j]) for j in np.flatnonzero(table.is_nominal).tolist()
        }
        own = table.select(self.filled)
        if unlabelled:
            unlabelled = unlabelled.conform(own.schema, lenient=set(own.names))
        self.model = AnyClassifier(estimator, own, labels, classes, seed, unlabelled)
        self.summary = summarise(name, table, classes, labels)
        self.summary.probabilistic = not hasattr(estimator, "class_scores")
        self.prior = np.bincount(labels) / len(labels)
        self.strangeness: Strangeness | None = None
        self.weights: Floats | None = None
        if recipe.is_product:
            self._prepare_product(estimator, own, labels, seed)
        if recipe.needs_held_out:
            rows, scores = held_out_sample(self.model, estimator, own, labels, seed)
            order = np.lexsort((*scores.T, labels[rows]))  # which hides the table's own
            listed = np.where(np.isnan(scores), None, scores)[order].tolist()  # type: ignore[call-overload]
            self.summary.held_out = HeldOut(labels=labels[rows][order].tolist(), scores=listed)
        if recipe.needs_templates:
            members = [np.flatnonzero(labels == label) for label in range(len(classes))]
            rows = np.concatenate([m[:: -(-len(m) // _TEMPLATE_ROWS)] for m in members])
            profiles = self.evidence(table.take(rows)).scores[:, None]
            self.summary.templates = learn_templates(profiles, labels[rows])[:, 0].tolist()

    def accept(self, columns: Collection[Hashable] | bool) -> None:
        """Let text among the numbers of these columns, or of all, count as missing."""
        keys = set(map(fold, self.schema.names if columns is True else columns or ()))
        self.lenient = {name for name in self.schema.names if fold(name) in keys}

    def evidence(self, query: Table) -> Evidence:
        """All that the table says about the queries."""
        local = query.conform(self.schema.select(self.filled), lenient=self.lenient)
        present = np.zeros((len(query), len(self.schema.attributes)), dtype=bool)
        present[:, self.filled] = ~np.isnan(local.values)
        for position, j in enumerate(self.filled):
            if j in self.used_codes:
                present[:, j] = np.isin(local.values[:, position], self.used_codes[j])
        scores = np.full((len(query), len(self.prior)), np.nan)
        strangeness = np.ones(len(query))
        if (speaks := present.any(axis=1)).any():
            local = local.take(speaks)
            scores[speaks] = self._scores(local)
            if self.strangeness is not None:
                strangeness[speaks] = self.strangeness(self.scaling.transform(local))
        asked = np.array([position is not None for position in query.locate(self.schema)])
        if self.strangeness is None:
            return Evidence(scores, asked)
        return Evidence(scores, asked, strangeness, present)

    def _prepare_product(self, estimator: Any, table: Table, labels: Labels, seed: int) -> None:
        self.scaling = Scaling(table)
        self.strangeness = Strangeness(self.scaling.transform(table))
        if isinstance(self.model.model, RidgeBayes):
            return
        self.weights = np.array([_FIRST_WEIGHT])
        if len(labels) >= _FEWEST_TO_WEIGH:
            rows, held_out = held_out_probabilities(self.model, estimator, table, labels, seed)
            said = evidence(held_out, self.prior)[None]
            self.weights = fit_weights(said, labels[rows], self.prior, self.weights)

    def _scores(self, table: Table) -> Floats:
        scores = self.model.scores(table)
        if self.weights is None:
            return scores
        return combined(evidence(scores, self.prior)[None], self.weights, self.prior)
