"""Compare the methods on one data set, or on real local tables, over random resplits."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import cycle
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from sklearn.ensemble import ExtraTreesClassifier

from evifuse.arrays import Indices
from evifuse.compendium.dispersed_2021.rules import PAPER_RULES
from evifuse.datasets import (
    Dataset,
    draw_split,
    linked_rows,
    local_tables,
    open_sources,
    require_classes,
    split_groups,
)
from evifuse.dispersed import DispersedClassifier
from evifuse.dispersed.methods import Method, resolve_methods
from evifuse.errors import InputError
from evifuse.neighbors import GowerKNN
from evifuse.running.parameters import Parameters, Several, SeveralRepeats
from evifuse.tabular import AnyClassifier, Table, unify
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for, seed_for

MAX_ROWS = 3000
"""Each table is sampled down to this many rows, which bounds the run time."""

Tables = dict[str, pd.DataFrame]

POOLED = "pooled extra trees"
_DEFAULT_METHODS = ("default", *PAPER_RULES, "network")


class ResplitGrid(Parameters):
    QUICK: ClassVar[dict[str, Any]] = {"repeats": 3}

    files: Several[str] = ("wine",)
    target: str | None = None
    reading: dict[str, Any] = Field(default={})
    accept: Several[str] | None = None
    methods: Several[str] | None = None
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = 5
    repeats: SeveralRepeats = 20
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3
    max_rows: Annotated[int, Field(ge=10)] = MAX_ROWS


@dataclass(frozen=True)
class Sources:
    """Checked tables, in one spelling, and the methods to compare on them."""

    datasets: list[Dataset]
    tables: dict[str, pd.DataFrame]
    target: str
    methods: dict[str, Method]
    alignment: list[str]
    groups: dict[str, Indices] | None
    """For each table, the groups of rows that an identifier links."""


def prepare(grid: ResplitGrid) -> Sources:
    """Load the sources, and refuse now what would fail later."""
    datasets = open_sources(grid.files, grid.target, grid.reading)
    samples = [
        data.at_most(grid.max_rows * len(data.local_tables()), rng_for("sample", grid.seed))
        for data in datasets
    ]
    tables, target = local_tables(samples)
    groups = None
    if (linked := linked_rows(samples)) is not None:
        parts = (
            own[t.index]
            for data, own in zip(samples, linked, strict=True)
            for t in data.local_tables().values()
        )
        groups = dict(zip(tables, parts, strict=True))
    alignment: list[str] = []
    defaults: tuple[str, ...] = _DEFAULT_METHODS
    if len(tables) == 1:
        require_classes(datasets[0])
    else:
        model = DispersedClassifier(GowerKNN(), fuser="sum")
        alignment = model.fit_tables(tables, target, accept=grid.accept or ()).alignment_
        tables, defaults = _in_one_spelling(tables, target), defaults[:-1]
    methods = resolve_methods(grid.methods or defaults, defaults)
    for name, method in methods.items():
        if method.needs_linked_rows and len(tables) > 1:
            raise InputError(f"method {name!r} needs labelled objects that span all the tables")
    if all(table[target].value_counts().max() < 3 for table in tables.values()):
        raise InputError("no class has three objects, which is too few to train and test")
    return Sources(datasets, tables, target, methods, alignment, groups)


def confusions(sources: Sources, grid: ResplitGrid, runner: Runner) -> pd.DataFrame:
    """Counts of test objects by split, method, table of origin, true and predicted class."""
    settings = grid.model_dump(include={"seed", "k", "test_share"})
    shared = {
        "tables": sources.tables,
        "target": sources.target,
        "methods": sources.methods,
        "groups": sources.groups,
        **settings,
    }
    turns = zip(range(grid.repeats), cycle(grid.n_tables))
    tasks = [{"split": split, "n_tables": n_tables, **shared} for split, n_tables in turns]
    return pd.concat(runner.map(score_split, tasks, "resplits"), ignore_index=True)


def scores(counts: pd.DataFrame) -> pd.DataFrame:
    """Error and balanced accuracy for each split and method."""
    keys = ["split", "method"]
    hits = counts.assign(right=counts["count"] * (counts["true"] == counts["predicted"]))
    by_class = hits.groupby([*keys, "true"], sort=False)[["right", "count"]].sum()
    totals = by_class.groupby(keys, sort=False).sum()
    recall = (by_class["right"] / by_class["count"]).groupby(keys, sort=False).mean()
    error = 1 - totals["right"] / totals["count"]
    return pd.DataFrame({"error": error, "balanced_accuracy": recall}).reset_index()


def resplit(
    tables: Tables,
    target: str,
    groups: dict[str, Indices] | None,
    test_share: float,
    seed: int,
    split: int,
) -> tuple[Tables, Tables]:
    """Each table's training and test rows. A group stays on one side, in all the tables."""
    strata = [pd.factorize(table[target])[0] for table in tables.values()]
    if groups is None:
        marks = []
        for number, labels in enumerate(strata):
            n_train = max(round((1 - test_share) * len(labels)), labels.max() + 1)
            rows, _ = draw_split(labels, n_train, rng_for("resplit", seed, split, number))
            marks.append(np.isin(np.arange(len(labels)), rows))
    else:
        joint = np.concatenate([own * len(strata) + i for i, own in enumerate(strata)])
        everyone = np.concatenate(list(groups.values()))
        marked = split_groups(joint, everyone, 1 - test_share, rng_for("resplit", seed, split))
        marks = np.split(marked, np.cumsum(list(map(len, strata)))[:-1])
    sides = list(zip(tables.items(), marks, strict=True))
    train = {name: table[mark] for (name, table), mark in sides if mark.any()}
    return train, {name: table[~mark] for (name, table), mark in sides}


def score_split(
    tables: dict[str, pd.DataFrame],
    target: str,
    methods: dict[str, Method],
    groups: dict[str, Indices] | None,
    split: int,
    seed: int,
    n_tables: int,
    k: int,
    test_share: float,
) -> pd.DataFrame:
    """Split within each table, train on the tables apart, and test on their pooled test rows."""
    train, test = resplit(tables, target, groups, test_share, seed, split)
    objects, pooled = pd.concat(test), pd.concat(train)
    queries, state = Table.of(objects.drop(columns=target)), seed_for("methods", seed, split)
    everything = Table.of(pooled.drop(columns=target))

    def fit(model: DispersedClassifier) -> DispersedClassifier:
        if len(tables) == 1:
            return model.fit(everything, pooled[target])
        return model.fit_tables(train, target, accept=True)  # prepare() checked the whole tables

    predicted = {
        name: fit(method.classifier(k).set_params(n_tables=n_tables, random_state=state)).predict(
            queries
        )
        for name, method in methods.items()
    }
    for name in train if len(tables) > 1 else ():
        if train[name][target].nunique() > 1:
            alone = DispersedClassifier(random_state=state).fit_tables({name: train[name]}, target)
            predicted[f"{name} alone"] = alone.predict(queries)
    labels, classes = pd.factorize(pooled[target].to_numpy())
    trees = AnyClassifier(ExtraTreesClassifier(), everything, labels, len(classes), state)
    predicted[POOLED] = classes[trees.predict(queries.conform(everything.schema))]
    truth = {"origin": objects.index.get_level_values(0), "true": objects[target].to_numpy()}
    long = pd.concat(
        pd.DataFrame({"split": split, "method": name, **truth, "predicted": np.asarray(labels)})
        for name, labels in predicted.items()
    )
    return long.groupby(list(long), sort=False).size().rename("count").reset_index()


def _in_one_spelling(tables: dict[str, pd.DataFrame], target: str) -> dict[str, pd.DataFrame]:
    """Respell columns, classes and categories alike, so that the rows can be pooled."""
    names = unify([list(table) for table in tables.values()])
    frames = [
        table.set_axis(own, axis=1) for table, own in zip(tables.values(), names, strict=True)
    ]
    for name in dict.fromkeys(name for own in names for name in own):
        holders = [frame for frame in frames if name in frame]
        if any(frame[name].dtype.kind == "O" for frame in holders):
            columns = [frame[name].astype("category") for frame in holders]
            spelled = unify([list(map(str, column.cat.categories)) for column in columns])
            levels = list(dict.fromkeys(level for own in spelled for level in own))
            ordered = all(own == levels for own in spelled) and columns[0].cat.ordered
            for frame, column, own in zip(holders, columns, spelled, strict=True):
                text = column.cat.rename_categories(own).astype("str")
                frame[name] = text if name == target else pd.Categorical(text, levels, ordered)
    return dict(zip(tables, frames, strict=True))
