"""Other activations, ambiguous outputs, and the width under scaled inputs.

As in the 2021 paper, each network is cross-validated on the test set.
"""

from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PositiveFloat, PositiveInt

from evifuse.compendium.dispersed_2021.network import Design, NetworkGrid, network_errors
from evifuse.compendium.dispersed_2021.network_task import cost, held_out_outputs
from evifuse.running.parameters import Several, Share
from evifuse.stats import set_measures
from evifuse.tasks.runner import Runner
from evifuse.ties import top_set


class VariantGrid(NetworkGrid):
    QUICK: ClassVar[dict[str, Any]] = {
        **NetworkGrid.QUICK,
        "datasets": ("lymphography", "vehicle"),
        "n_tables": (3,),
        "activations": ("relu", "tanh"),
    }

    n_tables: Several[PositiveInt] = (5,)
    hidden_ratios: Several[PositiveFloat] = (1, 3, 4, 5)
    activations: Several[str] = ("relu", "tanh", "sigmoid", "gelu")
    scaled_updates: PositiveInt = 300
    thresholds: Several[Share] = (0.5, 0.3, 0.2, 0.1, 0.05, 0.02)

    def scaled(self, **settings: Any) -> dict[str, Any]:
        return {
            "hidden_ratio": 4.0,
            "activation": "relu",
            "scale_inputs": True,
            "n_updates": self.scaled_updates,
        } | settings


def activation_errors(grid: VariantGrid, runner: Runner) -> pd.DataFrame:
    variants = [grid.scaled(activation=name) for name in grid.activations]
    errors = Design(grid, grid.cases(), variants).errors(runner)
    return errors[["dataset", "n_tables", "activation", "e"]]


def width_errors(grid: VariantGrid, runner: Runner) -> pd.DataFrame:
    """Each width on raw inputs, which is Table 2, and on scaled ones."""
    variants = [grid.scaled(hidden_ratio=float(ratio)) for ratio in grid.hidden_ratios]
    scaled = Design(grid, grid.cases(), variants).errors(runner).assign(inputs="scaled")
    both = pd.concat([network_errors(grid, runner).assign(inputs="raw"), scaled])
    return both[["dataset", "n_tables", "inputs", "hidden_ratio", "e"]]


def ambiguous_errors(grid: VariantGrid, runner: Runner) -> pd.DataFrame:
    """A logistic unit a class; the answer is the best class and all above a threshold."""
    cases = grid.cases()
    tasks = [grid.tasks(case, [grid.scaled(output="sigmoid")])[0] for case in cases]
    rows = []
    for case, task, outputs in zip(
        cases, tasks, runner.map(held_out_outputs, tasks, "networks", cost), strict=True
    ):
        scores, labels = np.concatenate(outputs), np.tile(task["labels"], len(outputs))
        for threshold in sorted({1.0, *grid.thresholds}, reverse=True):
            measures = set_measures(top_set(scores) | (scores > threshold), labels)
            rows.append(case.key | {"threshold": threshold} | measures)
    return pd.DataFrame(rows)
