"""One local table with its model. Its rows never leave it."""

from collections.abc import Collection, Hashable
from typing import Any

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.dispersed._evidence import Evidence
from evifuse.dispersed._recipe import Recipe
from evifuse.errors import InputError
from evifuse.fusion import learn_templates
from evifuse.local import (
    CODE,
    FEWEST_TO_CALIBRATE,
    Calibrator,
    OutlierScore,
    Ranges,
    RidgeBayes,
    Scaling,
    held_out_probabilities,
    held_out_sample,
)
from evifuse.sites import HeldOut, Part, outline, summarise
from evifuse.tabular import AnyClassifier, Table, encode_target, fold

_TEMPLATE_ROWS = 1000  # of each class; scoring every row against every other would be quadratic
# Of a range, by which a query may lie outside it. A similarity falls evenly with the distance,
# until it is 0 for all rows alike.
_MARGIN, _SIMILARITY_MARGIN = 0.1, 0.5
_SCORE_STEP = 0.1  # of an outlier score's logarithm; a finer one would tell of single rows


class Site:
    """Fits the local model, and scores queries on the table's own classes.

    For the ``product`` rule it also measures each query's outlier score, and calibrates the
    probabilities on held-out rows, unless the model has done that itself. A table that
    ``is_alone`` is spared what only serves to compare it with others.
    """

    def __init__(
        self, name: str, part: Part, recipe: Recipe, seed: int, *, is_alone: bool = False
    ) -> None:
        (table, y, unlabelled), estimator = part, recipe.local
        classes, labels = encode_target(y, table)
        self.filled = np.flatnonzero(~np.isnan(table.values).all(axis=0)).tolist()
        if not self.filled:
            raise InputError(f"table {name!r} has no attribute with a value")
        self.schema, self.own_schema = table.schema, table.schema.select(self.filled)
        self.lenient: Collection[Hashable] = ()
        own = table.select(self.filled)
        self.used_codes = {j: np.unique(own.values[:, j]) for j in np.flatnonzero(own.is_nominal)}
        if unlabelled:
            unlabelled = unlabelled.conform(own.schema, lenient=set(own.names))
        self.model = AnyClassifier(estimator, own, labels, classes, seed, unlabelled)
        self.summary = (outline if is_alone else summarise)(name, table, classes, labels)
        self.summary.probabilistic = not hasattr(estimator, "class_scores")
        self.ranges = Ranges(own)
        self.prior = np.bincount(labels) / len(labels)
        self.outlier_score: OutlierScore | None = None
        self.calibrator: Calibrator | None = None
        self.is_product = recipe.is_product
        if recipe.is_product and not is_alone:
            self.scaling = Scaling(own)
            self.outlier_score = OutlierScore(self.scaling.transform(own))
        if recipe.is_product and not isinstance(self.model.model, RidgeBayes):
            self._calibrate(estimator, own, labels, seed)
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
        local = query.conform(self.own_schema, lenient=self.lenient)
        places = np.zeros((len(query), len(self.schema.attributes)), np.int8)
        places[:, self.filled] = self.ranges.places(local)
        present = np.zeros(places.shape, dtype=bool)
        present[:, self.filled] = ~np.isnan(local.values)
        present &= places != CODE
        for j, codes in self.used_codes.items():
            present[:, self.filled[j]] = np.isin(local.values[:, j], codes)
        scores = np.full((len(query), len(self.prior)), np.nan)
        outlier_scores = np.ones(len(query))
        if (has_evidence := present.any(axis=1)).any():
            local = local.take(has_evidence)
            margin = _MARGIN if self.summary.probabilistic else _SIMILARITY_MARGIN
            scores[has_evidence] = self._scores(self.ranges.clipped(local, margin))
            if self.outlier_score is not None:
                logs = np.log(self.outlier_score(self.scaling.transform(local, clip=False)))
                outlier_scores[has_evidence] = np.exp(_SCORE_STEP * np.round(logs / _SCORE_STEP))
        asked = np.array([position is not None for position in query.locate(self.schema)])
        if not self.is_product:
            return Evidence(scores, asked, places=places)
        return Evidence(scores, asked, outlier_scores, present, places)

    def _calibrate(self, estimator: Any, table: Table, labels: Labels, seed: int) -> None:
        self.calibrator = Calibrator(self.prior)
        if len(labels) >= FEWEST_TO_CALIBRATE:
            rows, held_out = held_out_probabilities(self.model, estimator, table, labels, seed)
            self.calibrator.fit(held_out, labels[rows], table.take(rows).groups)

    def _scores(self, table: Table) -> Floats:
        scores = self.model.scores(table)
        return scores if self.calibrator is None else self.calibrator(scores)
