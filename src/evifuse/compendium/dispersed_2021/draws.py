"""What the verdicts on the network rest on: many splits and dispersals, not the tables' one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from evifuse.compendium.dispersed_2021.network import ComparisonGrid, NetworkGrid, network_draws
from evifuse.compendium.dispersed_2021.rules import rule_errors
from evifuse.tasks.runner import Runner

N_DRAWS = 8  # the corrected intervals of resplits hardly narrow with more
CLAIMED_WIDTH = 4.0
WIDTHS = (1.0, 3.0, CLAIMED_WIDTH, 5.0)
FEW_TABLES = (3, 7)  # for the widths; a network's time grows with their square

_FEWER_UPDATES = 300

CHOICES: dict[str, dict[str, Any]] = {
    "our choices": {},
    "3 attributes in each table": {"table_size": 3},
    "k = 10": {"k": 10},
    "missing as a category": {"missing": "category"},
    "twice the noise in the artificial set": {"train_noise": 0.2},
    "templates from held-out rows": {"held_out_templates": True},
    f"{_FEWER_UPDATES} updates": {"updates": _FEWER_UPDATES},
    f"{_FEWER_UPDATES} updates on scaled inputs": {"updates": _FEWER_UPDATES, "scale_inputs": True},
}


def of_widths(grid: NetworkGrid, runner: Runner, widths: Sequence[float] = WIDTHS) -> pd.DataFrame:
    return network_draws(grid.model_copy(update={"n_tables": FEW_TABLES}), runner, N_DRAWS, widths)


def of_methods(grid: ComparisonGrid, runner: Runner) -> pd.DataFrame:
    """The network has the claimed width throughout, so that no test label chooses it."""
    network = network_draws(grid, runner, N_DRAWS, [CLAIMED_WIDTH])
    return pd.concat([network, rule_errors(grid, runner, N_DRAWS)], ignore_index=True)


def under(choice: str, grid: ComparisonGrid, runner: Runner) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The narrowest and the claimed width, and the methods, with one choice made otherwise."""
    widths, methods = [], []
    for name in grid.datasets:
        change = {
            k: v for k, v in CHOICES[choice].items() if k != "train_noise" or name == "artificial"
        }
        own = grid.model_copy(update={"datasets": (name,), **change})
        widths.append(of_widths(own, runner, [WIDTHS[0], CLAIMED_WIDTH]))
        methods.append(of_methods(own, runner))
    return pd.concat(widths), pd.concat(methods)
