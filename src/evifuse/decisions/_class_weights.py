"""Class weights: ours weigh the decision, and a wrapped model's must not be lost unnoticed."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evifuse.arrays import Floats
from evifuse.errors import InputError, unknown
from evifuse.tabular import class_weights_in, matcher

ClassWeight = Mapping[Hashable, float] | Literal["balanced"] | None


def weights_of(class_weight: ClassWeight, classes: NDArray[Any], prior: Floats) -> Floats:
    """One for each class. A class that a mapping does not name has the weight 1."""
    if class_weight == "balanced":
        return 1 / np.where(prior, prior, 1)
    if not isinstance(class_weight, Mapping | None):
        raise InputError(f"class_weight is 'balanced' or a mapping, not {class_weight!r}")
    weights, find = np.ones(len(classes)), matcher(classes.tolist())
    for label, weight in (class_weight or {}).items():
        if (position := find(label)) is None:
            raise unknown("class to weigh", label, classes)
        weights[position] = weight
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("class weights must be finite, not negative, and not all 0")
    return weights


def check_wrapped_weights(model: Any, classes: NDArray[Any], *, is_calibrated: bool) -> None:
    """Calibration would undo a wrapped model's weights, and a misspelt class would be ignored."""
    for weights in class_weights_in(model):
        if is_calibrated:
            raise InputError(
                f"the model's probabilities are calibrated here, which undoes its class_weight: "
                f"give class_weight={weights!r} to the fusion instead"
            )
        weights_of(weights, classes, np.ones(len(classes)))
