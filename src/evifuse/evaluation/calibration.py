"""A rival's probabilities, calibrated as those of evifuse's own local models are."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from evifuse.arrays import Floats, Labels
from evifuse.local import FEWEST_TO_CALIBRATE, Calibrator, with_people
from evifuse.tabular import (
    AnyClassifier,
    Table,
    TableClassifier,
    as_probabilities,
    stratified_folds,
)

_FOLDS = 3
_ENOUGH_ROWS = 200  # for a temperature; each further fold would cost another fit


class Calibrated(TableClassifier):
    """The classifier is fitted on all the rows, and its calibration on held-out ones."""

    def __init__(self, classifier: Any, random_state: Any = None) -> None:
        self.classifier = classifier
        self.random_state = random_state

    def _fit(self, table: Table, labels: Labels) -> None:
        table, seed = with_people(table), check_random_state(self.random_state).randint(2**31)

        def fitted(rows: Any) -> AnyClassifier:
            seen = table.take(rows), labels[rows]
            return AnyClassifier(self.classifier, *seen, len(self.classes_), seed)

        self.model_ = fitted(slice(None))
        self.calibrator_ = Calibrator(np.bincount(labels) / len(labels))
        folds = stratified_folds(labels, _FOLDS, np.random.default_rng(seed), table.groups)
        if len(labels) < FEWEST_TO_CALIBRATE or not folds.any():
            return
        n_folds = min(np.searchsorted(np.bincount(folds).cumsum(), _ENOUGH_ROWS), folds.max()) + 1
        held_out = np.empty((len(labels), len(self.classes_)))
        for fold in range(n_folds):
            held = folds == fold
            held_out[held] = as_probabilities(fitted(~held).scores(table.take(held)))
        used = folds < n_folds
        self.calibrator_.fit(held_out[used], labels[used], table.take(used).groups)

    def _probabilities(self, table: Table) -> Floats:
        return self.calibrator_(as_probabilities(self.model_.scores(table)))
