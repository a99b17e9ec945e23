"""What both benchmarks share: their data sets, and how a method's probabilities are scored."""

from __future__ import annotations

from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from evifuse.arrays import Floats, Labels
from evifuse.datasets import Dataset, load_dataset, suite
from evifuse.running.parameters import Parameters, Several
from evifuse.tasks.seeds import rng_for

LEAST_PROBABILITY = 1e-6
"""In the log loss. Forests often say 0, and a lower floor would judge them on little else."""
N_BINS = 10
QUICK_DATA = ("glass", "wdbc", "zoo")
"""Development data, so that trying a change does not look at the evaluation data."""

_DECIMALS = 14  # so that a tie between classes, or bands, goes one way on every processor
_MAX_ROWS = 2500  # as in the suite; it bounds the run time on a user's data


class SuiteGrid(Parameters):
    """Without ``datasets``, the 20 evaluation data sets, whatever the user has added."""

    datasets: Several[str] | None = None
    repeats: PositiveInt = 3
    max_rows: int = Field(_MAX_ROWS, ge=40)

    def load(self) -> list[Dataset]:
        loaded = map(load_dataset, self.datasets or suite("evaluation").values())
        return [d.at_most(self.max_rows, rng_for("sample", self.seed, d.name)) for d in loaded]


def on_all_classes(probabilities: Floats, classes: Any, n_classes: int) -> Floats:
    """With 0 for the classes that training lacked."""
    padded = np.zeros((len(probabilities), n_classes))
    padded[:, classes] = probabilities
    return padded


def measures(probabilities: Floats, truth: Labels) -> dict[str, Any]:
    """The error, the log loss, and for each band of confidence: objects, confidence and hits."""
    rounded = probabilities.round(_DECIMALS)
    confidence, right = rounded.max(axis=1), rounded.argmax(axis=1) == truth
    band = np.minimum((confidence * N_BINS).astype(np.intp), N_BINS - 1)
    given = probabilities[np.arange(len(truth)), truth]
    return {
        "error": float(1 - right.mean()),
        "log_loss": float(-np.log(given.clip(LEAST_PROBABILITY)).mean()),
        "bands": np.stack([np.bincount(band, w, N_BINS) for w in (None, confidence, right)]),
    }
