"""Measure the methods over random resplits of the tables, and on complete objects."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Indices, Labels
from evifuse.compendium.own_data.answers import Answer, Contest
from evifuse.compendium.own_data.complete_objects import CompleteObjects
from evifuse.compendium.own_data.sources import ResplitGrid, Sources, Tables
from evifuse.datasets import draw_split, split_groups
from evifuse.stats import auc, bands
from evifuse.tabular import Table
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for, seed_for

N_REPLICATES = 400  # of the bootstrap; the ends of an interval are then steady to a tenth of it
_FEW_CELLS = 50_000  # in all the tables; they take seconds


@dataclass(frozen=True)
class Measured:
    """``counts`` of objects by split, method, table of origin, true and predicted class.

    ``auc`` is by split and method, and ``bands`` are of each method's probabilities for each class.
    """

    counts: pd.DataFrame
    auc: pd.DataFrame
    bands: dict[str, Floats]


def on_resplits(sources: Sources, grid: ResplitGrid, runner: Runner) -> Measured:
    """The test rows of all tables are pooled, and keep their own columns."""
    shared = {
        "tables": sources.tables,
        "contest": _contest(sources, grid),
        "groups": sources.groups,
    }
    shared |= grid.model_dump(include={"seed", "test_share"})
    turns = zip(range(grid.repeats), cycle(grid.n_tables))
    tasks = [{"split": split, "n_tables": n_tables, **shared} for split, n_tables in turns]
    parts = _placed(runner, sources).map(score_split, tasks, "resplits")
    names = dict.fromkeys(name for part in parts for name in part.bands)
    return Measured(
        pd.concat([part.counts for part in parts], ignore_index=True),
        pd.concat([part.auc for part in parts], ignore_index=True),
        {
            name: np.sum([part.bands[name] for part in parts if name in part.bands], axis=0)
            for name in names
        },
    )


def on_complete_objects(sources: Sources, grid: ResplitGrid, runner: Runner) -> Measured:
    """The tables are used whole. Split 0 is the result, and the others its bootstrap replicates."""
    task = {"tables": sources.tables, "contest": _contest(sources, grid), "test": sources.test}
    task |= {"n_tables": grid.n_tables[0], "seed": grid.seed}
    return _placed(runner, sources).map(score_objects, [task], "complete objects")[0]


def _contest(sources: Sources, grid: ResplitGrid) -> Contest:
    classes = {*sources.class_sizes.index, *(() if sources.test is None else sources.test.y)}
    methods = sources.methods if sources.can_rank else dict([next(iter(sources.methods.items()))])
    return Contest(
        sources.target,
        tuple(sorted(classes)),
        methods,
        sources.unlabelled,
        sources.has_rare_class,
        grid.k,
    )


def _placed(runner: Runner, sources: Sources) -> Runner:
    """A user's own code, or JAX, may not bear threads."""
    is_small = sum(table.size for table in sources.tables.values()) <= _FEW_CELLS
    is_ours = not any(one.code or one.needs_linked_rows for one in sources.methods.values())
    return replace(runner, in_threads=is_small and is_ours)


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
    tables: Tables,
    contest: Contest,
    groups: dict[str, Indices] | None,
    split: int,
    seed: int,
    n_tables: int,
    test_share: float,
) -> Measured:
    train, test = resplit(tables, contest.target, groups, test_share, seed, split)
    objects = pd.concat(test)
    queries = Table.of(objects.drop(columns=contest.target))
    answers = contest.answers(train, queries, n_tables, seed_for("methods", seed, split))
    truth = pd.Index(contest.classes).get_indexer(objects[contest.target])
    origin, weights = objects.index.get_level_values(0), np.ones((1, len(truth)))
    return _measured(answers, contest.classes, truth, origin, weights, split)


def score_objects(
    tables: Tables, contest: Contest, test: CompleteObjects, n_tables: int, seed: int
) -> Measured:
    """Rubin's bootstrap weighs the objects, so that no replicate loses a rare class."""
    answers = contest.answers(tables, Table.of(test.X), n_tables, seed_for("methods", seed))
    group = np.unique(test.groups, return_inverse=True)[1]
    weights = rng_for("bootstrap", seed).exponential(size=(1 + N_REPLICATES, group.max() + 1))
    weights[0] = 1
    truth = pd.Index(contest.classes).get_indexer(test.y)
    return _measured(
        answers, contest.classes, truth, pd.Index(["test"] * len(truth)), weights[:, group], 0
    )


def _measured(
    answers: Iterable[Answer],
    classes: tuple[str, ...],
    truth: Labels,
    origin: pd.Index,
    weights: Floats,
    first: int,
) -> Measured:
    """Each row of ``weights`` is a split, numbered from ``first``."""
    names, splits = np.array(classes, dtype=object), first + np.arange(len(weights))
    counts, areas, banded = [], [], {}
    for name, probabilities, decided in answers:
        keys = [origin, names[truth], names[decided]]
        cells = pd.DataFrame(weights.T, columns=splits).groupby(keys, sort=False).sum()
        cells = cells.rename_axis(index=["origin", "true", "predicted"], columns="split")
        counts.append(cells.stack().rename("count").reset_index().assign(method=name))
        areas.append(
            pd.DataFrame(
                {"split": splits, "method": name, "auc": auc(probabilities, truth, weights)}
            )
        )
        is_true = truth[:, None] == np.arange(len(classes))
        banded[name] = np.stack(list(map(bands, probabilities.T, is_true.T)))
    return Measured(pd.concat(counts), pd.concat(areas), banded)
