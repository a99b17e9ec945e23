"""Any classifier as a fusion rule."""

from typing import Any

import numpy as np

from evifuse.arrays import Floats, Labels
from evifuse.tabular import AnyClassifier, Table


class TrainedRule:
    """A classifier fitted on flattened profiles and class indices, callable like a rule."""

    def __init__(
        self, estimator: Any, profiles: Floats, labels: Labels, seed: int, classes: Any = None
    ) -> None:
        classes = profiles.shape[2] if classes is None else classes
        self.classifier = AnyClassifier(estimator, _flat(profiles), labels, classes, seed)

    def __call__(self, profiles: Floats) -> Floats:
        return np.nan_to_num(self.classifier.scores(_flat(profiles)))


def _flat(profiles: Floats) -> Table:
    return Table.of(profiles.reshape(len(profiles), -1))
