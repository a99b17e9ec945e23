"""The benchmark of few labels: data sets × corruptions × draws × methods."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

import pandas as pd
from pydantic import Field

from evifuse.arrays import Labels
from evifuse.compendium.beyond.benchmark.label_rivals import (
    FUSED,
    GIVEN,
    METHODS,
    OWN_CLASSIFIER,
    RIVALS,
    SVM,
    Problem,
)
from evifuse.compendium.beyond.benchmark.suite import QUICK_DATA, SuiteGrid, measures
from evifuse.datasets import Dataset, split_objects
from evifuse.datasets.corruption import redraw_labels, remove_cells
from evifuse.running.parameters import Several, Share
from evifuse.tabular import Table
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for, seed_for

Corruption = Literal["none", "missing", "label_noise"]
COMPARED = (FUSED, OWN_CLASSIFIER, *RIVALS)


class LabelsGrid(SuiteGrid):
    QUICK: ClassVar[dict[str, Any]] = {
        "datasets": QUICK_DATA[:2],
        "repeats": 1,
        "corruptions": ("none",),
    }

    corruptions: Several[Corruption] = ("none", "missing", "label_noise")
    missing_share: Share = 0.3
    noise_share: Share = 0.3
    train_share: Annotated[float, Field(gt=0, lt=1)] = 0.1

    def draws(self, corruptions: tuple[Corruption, ...]) -> list[dict[str, Any]]:
        """The arguments of ``drawn``."""
        levels = {"none": 0.0, "missing": self.missing_share, "label_noise": self.noise_share}
        return [
            {"data": data, "corruption": corruption, "level": levels[corruption], "draw": draw}
            | {"train_share": self.train_share, "seed": self.seed}
            for data in self.load()
            for corruption in corruptions
            for draw in range(self.repeats)
        ]


def run_benchmark(grid: LabelsGrid, runner: Runner) -> pd.DataFrame:
    """A row for each data set, corruption, draw and method.

    The classifiers that a user might give are tried, alone and fused, under the first corruption.
    """
    given = [name for one in GIVEN for name in (one, f"fused {one}")]
    tasks = [
        draw | {"method": method}
        for draw in grid.draws(grid.corruptions)
        for method in dict.fromkeys(
            [*COMPARED, *given] if draw["corruption"] == grid.corruptions[0] else COMPARED
        )
    ]
    results = pd.DataFrame(runner.map(score_method, tasks, "fits"))
    results = results.drop(columns=["covered", "set_size"])
    return results.assign(log_loss=results["log_loss"].mask(results["method"] == SVM))


def score_method(method: str, **draw: Any) -> dict[str, Any]:
    problem, truth = drawn(**draw)
    return key_of(draw) | {"method": method} | measures(METHODS[method](problem), truth)


def key_of(draw: dict[str, Any]) -> dict[str, Any]:
    return {"dataset": draw["data"].name, "corruption": draw["corruption"], "draw": draw["draw"]}


def drawn(
    data: Dataset, corruption: Corruption, level: float, draw: int, train_share: float, seed: int
) -> tuple[Problem, Labels]:
    """A problem, and apart from it the test labels. The corruptions of a draw share its split."""
    n_classes, rng = len(data.classes), rng_for("few labels", seed, data.name, draw)
    train, test = split_objects(data, train_share, rng)
    table, labels = data.table, data.labels[train]
    if corruption == "missing":
        table = Table.of(remove_cells(data.X, level, rng))
    elif corruption == "label_noise":
        labels = redraw_labels(labels, n_classes, level, rng)
    own_seed = seed_for("few labels, methods", seed, data.name, draw)
    return Problem(table.take(train), labels, table.take(test), n_classes, own_seed), data.labels[
        test
    ]
