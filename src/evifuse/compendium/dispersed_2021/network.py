"""Tables 2 and 4 of the 2021 paper: the network, cross-validated on the test set.

This follows the paper in training the network on labelled test objects, and Table 4 in
choosing its width by their error. No estimator of the library does either unasked.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field, PositiveFloat, PositiveInt

from evifuse.arrays import Indices, Singles
from evifuse.compendium.dispersed_2021.network_task import cost, held_out_outputs
from evifuse.compendium.dispersed_2021.protocol import Case, Cases, Split, papers_name
from evifuse.compendium.dispersed_2021.rules import RuleChoice, rule_errors
from evifuse.errors import InputError
from evifuse.evaluation.methods import Method
from evifuse.running.parameters import Several
from evifuse.stats import set_measures
from evifuse.tabular import stratified_folds
from evifuse.tasks.runner import Runner
from evifuse.ties import top_set

OUR_UPDATES = {"lymphography": 1000, "vehicle": 8000, "soybean": 2000, "artificial": 3000}
"""Not printed; chosen so that the errors reach the printed level (docs/deviations.md)."""


class NetworkGrid(Cases):
    QUICK: ClassVar[dict[str, Any]] = {
        **Cases.QUICK,
        "datasets": ("lymphography", "vehicle"),
        "hidden_ratios": (1, 4),
        "repeats": 1,
        "folds": 3,
    }

    hidden_ratios: Several[PositiveFloat] = (1, 3, 4, 4.25, 4.5, 4.75, 5)
    repeats: PositiveInt = 3
    folds: Annotated[int, Field(ge=2)] = 10
    updates: PositiveInt | None = None
    batch_size: PositiveInt = 32
    scale_inputs: bool | None = None

    def test_folds(self, case: Case, split: Split) -> Indices:
        """Each test object's fold in each repeat."""
        rng = np.random.default_rng(case.seed_for("network folds"))
        return np.stack(
            [
                stratified_folds(split.test_labels, self.folds, rng, split.test.groups)
                for _ in range(self.repeats)
            ]
        )

    def tasks(self, case: Case, variants: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """One task for each variant of the network; all share the profiles and the folds."""
        split = case.split()
        (profiles,) = case.profiles(split, split.test)
        # Other data get scaled inputs, which need few updates, and fewer for a large network.
        budget = int(np.clip(2e7 / profiles[0].size ** 2, 100, 500))
        settings = {
            "n_updates": self.updates or OUR_UPDATES.get(papers_name(case.data), budget),
            "batch_size": self.batch_size,
            "scale_inputs": not papers_name(case.data)
            if self.scale_inputs is None
            else self.scale_inputs,
            "random_state": case.seed_for("network"),
        }
        shared = {
            "profiles": profiles,
            "labels": split.test_labels,
            "folds": self.test_folds(case, split),
        }
        return [shared | {"settings": settings | variant} for variant in variants]


class ComparisonGrid(NetworkGrid, RuleChoice):
    """Table 4 needs both the network and the rules."""

    def rules(self) -> dict[str, Method]:
        rules = super().rules()
        if "network" in rules:
            raise InputError("Table 4 has the paper's network; give your method another label")
        return rules


@dataclass(frozen=True)
class Design:
    """Each case under each variant of the network's settings."""

    grid: NetworkGrid
    cases: list[Case]
    variants: list[dict[str, Any]]

    @classmethod
    def in_repetitions(
        cls, grid: NetworkGrid, n_repetitions: int, widths: Sequence[float], **variant: Any
    ) -> Design:
        """One cross-validation for each case, repetition and width."""
        variants = [{"hidden_ratio": float(ratio), **variant} for ratio in widths]
        return cls(grid.model_copy(update={"repeats": 1}), grid.cases(n_repetitions), variants)

    def names(self) -> list[dict[str, Any]]:
        return [case.key | {"draw": case.number} | v for case in self.cases for v in self.variants]

    def tasks(self) -> list[dict[str, Any]]:
        return [task for case in self.cases for task in self.grid.tasks(case, self.variants)]

    def errors(self, runner: Runner) -> pd.DataFrame:
        """The measures of each case, repetition and variant."""
        return design_errors([self], runner)[0]


def network_errors(grid: NetworkGrid, runner: Runner) -> pd.DataFrame:
    """The measures of each case and width, averaged over the repeats."""
    widths = [{"hidden_ratio": float(ratio)} for ratio in grid.hidden_ratios]
    return Design(grid, grid.cases(), widths).errors(runner).drop(columns="draw")


def design_errors(designs: Sequence[Design], runner: Runner) -> list[pd.DataFrame]:
    """The measures of each design, in one batch, so that the time left covers them all."""
    tasks = [design.tasks() for design in designs]
    outputs = iter(runner.map(held_out_outputs, chain(*tasks), "network shapes", cost))
    return [
        pd.DataFrame(
            key | _measures(task, next(outputs))
            for key, task in zip(design.names(), own, strict=True)
        )
        for design, own in zip(designs, tasks, strict=True)
    ]


def _measures(task: dict[str, Any], scores: Singles) -> dict[str, float]:
    measures = set_measures(top_set(np.concatenate(scores)), np.tile(task["labels"], len(scores)))
    return measures | {"n_networks": sum(len(np.unique(folds)) for folds in task["folds"])}


def network_against_rules(grid: ComparisonGrid, runner: Runner) -> pd.DataFrame:
    """Table 4: the network at its best width in each case, and the rules on the same repetition."""
    rules, widths = rule_errors(grid, runner), network_errors(grid, runner)
    case = ["dataset", "n_tables"]
    best = widths.loc[widths.groupby(case, sort=False)["e_one"].idxmin()].assign(method="network")
    both = best[case].merge(pd.concat([best, rules]))
    return both[[*case, "method", "e_one", "e", "d_mean", "hidden_ratio"]]
