"""The two benchmarks' parameters, and their calls of ``evifuse.evaluation``."""

from typing import Annotated, Any, ClassVar

import pandas as pd
from pydantic import Field, PositiveInt

from evifuse.compendium.beyond.benchmark.masses import of_sets, of_unseen_class
from evifuse.compendium.grids import DataGrid
from evifuse.datasets import suite
from evifuse.datasets.corruption import Corruption
from evifuse.datasets.layouts import LAYOUTS, Layout
from evifuse.errors import unknown
from evifuse.evaluation import Result, benchmark, few_labels
from evifuse.evaluation.label_rivals import (
    CLASSIFIERS,
    FUSED,
    GIVEN,
    OWN_CLASSIFIER,
    USUAL_CLASSIFIERS,
)
from evifuse.evaluation.methods import FUSIONS, USUAL_K, resolve_methods
from evifuse.evaluation.repetitions import LabelsRepetition
from evifuse.evaluation.table_rivals import SITE_METHODS, TABLE_RIVALS, USUAL_METHODS
from evifuse.report.tables import wide
from evifuse.running.parameters import Labelled, Several, Share
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for

_USUAL_REPEATS = 3
QUICK_DATA = ("glass", "wdbc", "zoo")
"""Development data, so that trying a change does not look at the evaluation data."""


class SuiteGrid(DataGrid):
    """Without ``datasets``, the 20 evaluation data sets, whatever the user has added."""

    SUITE_REPEATS: ClassVar[int]
    """The suite's many data sets make up for few repetitions of each."""

    repeats: PositiveInt | None = None
    max_rows: int = Field(2500, ge=40)  # as in the suite; it bounds the time on a user's data

    @property
    def n_repetitions(self) -> int:
        return self.repeats or (self.SUITE_REPEATS if self.datasets is None else _USUAL_REPEATS)

    def options(self, runner: Runner) -> dict[str, Any]:
        names = ("datasets", "target", "reading", "max_rows", "seed")
        workers = {
            "jobs": runner.jobs,
            "scheduler": runner.scheduler,
            "repeats": self.n_repetitions,
        }
        return {name: getattr(self, name) for name in names} | workers


class TablesGrid(SuiteGrid):
    """The suite is cut in every layout, and a user's data in the usual four."""

    SUITE_REPEATS = 1
    QUICK: ClassVar[dict[str, Any]] = {
        "datasets": QUICK_DATA[1:],
        "repeats": 1,
        "layouts": ("apart", "skewed"),
    }

    methods: Labelled = None
    control: str | None = None
    site: Any = None
    layouts: Several[Layout] | None = None
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = USUAL_K

    def run(self, runner: Runner) -> Result:
        """A name on its own joins the usual methods, as the control; so does your first own."""
        usual = USUAL_METHODS if self.site is None else SITE_METHODS
        given = self.methods or usual
        if isinstance(given, tuple) and len(given) == 1:
            given = (*given, *usual)
        methods = resolve_methods(given, FUSIONS | TABLE_RIVALS, usual)
        own = [label for label, method in methods.items() if method.is_own]
        control = (self.control or next(iter(own or methods))).rpartition(".py:")[2]
        if control not in methods:
            raise unknown("control", control, methods)
        return benchmark(
            methods={control: methods[control]} | methods,
            site=self.site,
            layouts=self.layouts
            or (LAYOUTS if (self.datasets, self.site) == (None, None) else None),
            n_tables=self.n_tables,
            k=self.k,
            **self.options(runner),
        )


class SitesGrid(TablesGrid):
    """Without ``datasets``, the ten evaluation data sets that have real sites."""

    SUITE_REPEATS = 3
    QUICK: ClassVar[dict[str, Any]] = {"datasets": ("penguins",), "repeats": 2}

    site: Any = "site"
    max_rows: int = Field(5000, ge=40)  # above the suite's largest


class LabelsGrid(SuiteGrid):
    SUITE_REPEATS = 2
    QUICK: ClassVar[dict[str, Any]] = {
        "datasets": QUICK_DATA[:2],
        "repeats": 1,
        "corruptions": ("none",),
    }

    classifiers: Labelled = USUAL_CLASSIFIERS
    corruptions: Several[Corruption] = ("none", "missing", "label_noise")
    missing_share: Share = 0.3
    noise_share: Share = 0.3
    train_share: Annotated[float, Field(gt=0, lt=1)] = 0.1

    def run(
        self, runner: Runner, classifiers: Any = None, n_corruptions: int | None = None
    ) -> Result:
        """Its own classifiers or the given ones, under all its corruptions or the first few."""
        given = classifiers or self.classifiers
        return few_labels(
            methods=resolve_methods(given, CLASSIFIERS, USUAL_CLASSIFIERS, are_classifiers=True),
            labelled=self.train_share,
            corruption={
                kind: self.missing_share if kind == "missing" else self.noise_share
                for kind in self.corruptions[:n_corruptions]
            },
            **self.options(runner),
        )

    def masses(self, runner: Runner) -> list[pd.DataFrame]:
        """The scores of set-valued decisions and of an unseen class, on one clean repetition."""
        sources = self.datasets or tuple(map(str, suite("evaluation").values()))
        tasks = [
            {"repetition": LabelsRepetition(sample, "none", 0.0, 0, self.seed, self.train_share)}
            for data in self.model_copy(update={"datasets": sources}).open()
            for sample in [data.at_most(self.max_rows, rng_for("sample", self.seed, data.name))]
        ]
        found = (runner.map(task, tasks, "masses") for task in (of_sets, of_unseen_class))
        return [pd.DataFrame([row for rows in own for row in rows]) for own in found]

    def around_classifiers(self, runner: Runner) -> pd.DataFrame:
        """The error of classifiers that a user might give, alone and fused, on each data set."""
        pairs = {name: (name, f"fused {name}") for name in GIVEN}
        pairs["RidgeBayes, the default"] = (OWN_CLASSIFIER, FUSED)
        once = self.model_copy(update={"repeats": self.repeats or 1})
        result = once.run(runner, [name for pair in pairs.values() for name in pair], 1)
        errors = wide(result.scores, ["dataset"], "method", "error")
        frames = {
            name: errors[list(pair)].set_axis(["alone", "fused"], axis=1)
            for name, pair in pairs.items()
        }
        return pd.concat(frames, names=["classifier"]).reset_index()
