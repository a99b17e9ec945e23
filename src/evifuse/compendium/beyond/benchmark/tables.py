"""The benchmark of dispersed tables: data sets × layouts × draws × methods."""

from __future__ import annotations

from typing import Any, ClassVar

import pandas as pd
from pydantic import PositiveInt

from evifuse.arrays import Floats, Labels
from evifuse.compendium.beyond.benchmark.suite import (
    QUICK_DATA,
    SuiteGrid,
    measures,
    on_all_classes,
)
from evifuse.compendium.beyond.benchmark.table_rivals import (
    POOLED,
    POOLED_LOGISTIC,
    RIVALS,
    Problem,
)
from evifuse.datasets import Dataset, split_objects
from evifuse.datasets.layouts import LAYOUTS, Layout, cut
from evifuse.dispersed.methods import Method, resolve_methods
from evifuse.errors import InputError, unknown
from evifuse.running.parameters import Several
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for, seed_for

USUAL_METHODS = ("default", "sum", *RIVALS)
_TRAIN_SHARE = 0.7


class TablesGrid(SuiteGrid):
    QUICK: ClassVar[dict[str, Any]] = {
        "datasets": QUICK_DATA,
        "repeats": 1,
        "layouts": ("apart", "skewed"),
    }

    methods: Several[str] = USUAL_METHODS
    control: str | None = None
    layouts: Several[Layout] = LAYOUTS
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = 5

    def resolved(self) -> dict[str, Method]:
        """The control first: by default your first own method, or else the first one."""
        methods = resolve_methods(self.methods, USUAL_METHODS, references=RIVALS)
        own = [name for name, method in methods.items() if method.code]
        control = (self.control or next(iter(own or methods))).rpartition(":")[2]
        if control not in methods:
            raise unknown("control", control, methods)
        methods = {control: methods[control]} | methods
        for name, method in methods.items():
            if name not in RIVALS and method.needs_linked_rows:
                raise InputError(f"method {name!r} needs labelled objects that span the tables")
        return methods


def run_benchmark(grid: TablesGrid, runner: Runner) -> pd.DataFrame:
    """A row for each data set, layout, method and draw. Several ``n_tables`` take turns.

    In the paper's layout every table has the same rows, so there is nothing to pool.
    """
    methods = grid.resolved()
    tasks: list[dict[str, Any]] = [
        {"data": data, "layout": layout, "method": method, "draw": draw}
        | {"n_tables": grid.n_tables[draw % len(grid.n_tables)], "k": grid.k, "seed": grid.seed}
        for data in grid.load()
        for layout in grid.layouts
        for name, method in methods.items()
        if not (layout == "paper" and name in (POOLED, POOLED_LOGISTIC))
        for draw in range(grid.repeats)
    ]
    if not tasks:
        raise InputError("the pooled methods need another layout than 'paper'")
    return pd.DataFrame(runner.map(score_method, tasks, "fits"))


def score_method(
    data: Dataset, layout: Layout, method: Method, draw: int, n_tables: int, k: int, seed: int
) -> dict[str, Any]:
    problem, truth = drawn(data, layout, draw, n_tables, seed)
    key = {"dataset": data.name, "layout": layout, "method": method.name, "draw": draw}
    return key | measures(probabilities(method, problem, k), truth)


def drawn(
    data: Dataset, layout: Layout, draw: int, n_tables: int, seed: int
) -> tuple[Problem, Labels]:
    """A problem, and apart from it the test labels. The layouts of a draw share its split."""
    rng = rng_for("benchmark split", seed, data.name, draw)
    train, test = split_objects(data, _TRAIN_SHARE, rng)
    rng = rng_for("benchmark layout", seed, data.name, draw, layout)
    try:
        tables = cut(data.labels[train], data.X.shape[1], layout, rng, n_tables)
    except InputError as error:
        raise InputError(f"{data.name}: {error}") from None
    problem = Problem(
        data.table.take(train),
        data.labels[train],
        tables,
        data.table.take(test),
        len(data.classes),
        seed_for("benchmark methods", seed, data.name, draw),
    )
    return problem, data.labels[test]


def probabilities(method: Method, problem: Problem, k: int = 5) -> Floats:
    """A rival's, or those of the public estimator on the tables as DataFrames."""
    if method.name in RIVALS:
        return RIVALS[method.name](problem)
    target = "class of the object"  # no column's name
    frames = [table.to_frame().assign(**{target: labels}) for table, labels, _ in problem.local()]
    model = method.classifier(k).set_params(random_state=problem.seed)
    model.fit_tables(frames, target, accept=True)  # they were cut from one table
    return on_all_classes(model.predict_proba(problem.test), model.classes_, problem.n_classes)
