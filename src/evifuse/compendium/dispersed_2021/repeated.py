"""What the verdicts on the network rest on: many splits and dispersals, not the tables' one."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import pandas as pd

from evifuse.compendium.dispersed_2021.network import (
    ComparisonGrid,
    Design,
    NetworkGrid,
    design_errors,
)
from evifuse.compendium.dispersed_2021.rules import rule_errors
from evifuse.tasks.runner import Runner

N_REPETITIONS = 8  # the corrected intervals of resplits hardly narrow with more
CLAIMED_WIDTH = 4.0
WIDTHS = (1.0, 3.0, CLAIMED_WIDTH, 5.0)
FEW_TABLES = (3, 7)  # for the widths; a network's time grows with their square

FEWER_UPDATES = 300

CHOICES: dict[str, dict[str, Any]] = {
    "our choices": {},
    "3 attributes in each table": {"table_size": 3},
    "k = 10": {"k": 10},
    "missing as a category": {"missing": "category"},
    "twice the noise in the artificial set": {"train_noise": 0.2},
    "templates from held-out rows": {"held_out_templates": True},
    f"{FEWER_UPDATES} updates": {"updates": FEWER_UPDATES},
    f"{FEWER_UPDATES} updates on scaled inputs": {"updates": FEWER_UPDATES, "scale_inputs": True},
}


def of_widths(grid: NetworkGrid, runner: Runner) -> pd.DataFrame:
    return _widths(grid, WIDTHS).errors(runner)


def of_methods(grid: ComparisonGrid, runner: Runner) -> pd.DataFrame:
    return _with_rules(_claimed_width(grid).errors(runner), grid, runner)


def under_each_choice(
    grid: ComparisonGrid, runner: Runner
) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """For each choice made otherwise: the narrowest and the claimed width, and the methods."""
    grids = {choice: [_changed(grid, name, choice) for name in grid.datasets] for choice in CHOICES}
    designs = [
        design
        for own in chain(*grids.values())
        for design in (_widths(own, [WIDTHS[0], CLAIMED_WIDTH]), _claimed_width(own))
    ]
    errors = iter(design_errors(designs, runner))
    for choice, by_dataset in grids.items():
        widths, methods = [], []
        for own in by_dataset:
            widths.append(next(errors))
            methods.append(_with_rules(next(errors), own, runner))
        yield choice, pd.concat(widths), pd.concat(methods)


def _changed(grid: ComparisonGrid, dataset: str, choice: str) -> ComparisonGrid:
    change = {
        k: v for k, v in CHOICES[choice].items() if k != "train_noise" or dataset == "artificial"
    }
    return grid.model_copy(update={"datasets": (dataset,), **change})


def _widths(grid: NetworkGrid, widths: Sequence[float]) -> Design:
    return Design.in_repetitions(
        grid.model_copy(update={"n_tables": FEW_TABLES}), N_REPETITIONS, widths
    )


def _claimed_width(grid: NetworkGrid) -> Design:
    """The network has the claimed width throughout, so that no test label chooses it."""
    return Design.in_repetitions(grid, N_REPETITIONS, [CLAIMED_WIDTH])


def _with_rules(network: pd.DataFrame, grid: ComparisonGrid, runner: Runner) -> pd.DataFrame:
    rules = rule_errors(grid, runner, N_REPETITIONS)
    return pd.concat([network.assign(method="network"), rules], ignore_index=True)
