"""What both benchmarks share: their data sets, and how a method's probabilities are scored."""

from __future__ import annotations

from typing import Any

import numpy as np
from pydantic import Field, PositiveInt

from evifuse.arrays import Floats, Labels
from evifuse.datasets import Dataset, open_sources, require_classes, suite
from evifuse.dispersed import covering
from evifuse.running.parameters import Parameters, Several
from evifuse.stats import bands, log_loss, most_probable
from evifuse.tasks.seeds import rng_for

QUICK_DATA = ("glass", "wdbc", "zoo")
"""Development data, so that trying a change does not look at the evaluation data."""

COVERAGE = 0.9

_DECIMALS = 12  # so that a tie between classes goes one way on every processor
_MAX_ROWS = 2500  # as in the suite; it bounds the run time on a user's data


class SuiteGrid(Parameters):
    """Without ``datasets``, the 20 evaluation data sets, whatever the user has added."""

    datasets: Several[str] | None = None
    target: str | None = None
    reading: dict[str, Any] = Field(default={})
    repeats: PositiveInt = 3
    max_rows: int = Field(_MAX_ROWS, ge=40)

    def load(self) -> list[Dataset]:
        names = self.datasets or [str(path) for path in suite("evaluation").values()]
        loaded = open_sources(names, self.target, self.reading)
        for data in loaded:
            require_classes(data)
        return [d.at_most(self.max_rows, rng_for("sample", self.seed, d.name)) for d in loaded]


def on_all_classes(probabilities: Floats, classes: Any, n_classes: int) -> Floats:
    """With 0 for the classes that training lacked."""
    padded = np.zeros((len(probabilities), n_classes))
    padded[:, classes] = probabilities
    return padded


def measures(probabilities: Floats, truth: Labels) -> dict[str, Any]:
    """The error and the log loss; how the sets at ``COVERAGE`` do; and the bands of confidence."""
    right, sets = (
        most_probable(probabilities) == truth,
        covering(probabilities.round(_DECIMALS), COVERAGE),
    )
    return {
        "error": float(1 - right.mean()),
        "log_loss": log_loss(probabilities, truth),
        "covered": float(sets[np.arange(len(truth)), truth].mean()),
        "set_size": float(sets.sum(axis=1).mean()),
        "bands": bands(probabilities.max(axis=1), right),
    }
