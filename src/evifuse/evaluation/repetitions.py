"""A repetition is one seeded split of a data set, with its local tables or its few labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evifuse.arrays import Floats, Indices, Labels
from evifuse.datasets import Dataset
from evifuse.datasets.corruption import Corruption, corrupted
from evifuse.datasets.layouts import cut
from evifuse.errors import InputError
from evifuse.evaluation.measures import measures
from evifuse.evaluation.methods import USUAL_K, Method
from evifuse.evaluation.problems import Answer, Problem
from evifuse.local import sharing_fits
from evifuse.tasks.seeds import rng_for, seed_for

SITES, WHOLE = "sites", "whole"
"""Beside the layouts that cut a table: the data set's own sites, and a single table."""
TRAIN_SHARE = 0.7


@dataclass(frozen=True)
class TablesRepetition:
    """The layouts of a repetition share its split. Without a ``train_share``, it is the fixed one.

    With ``only``, the method gets that one table.
    """

    data: Dataset
    layout: Any
    number: int
    seed: int
    n_tables: int = 5
    train_share: float | None = TRAIN_SHARE
    only: str | None = None

    def problem(self) -> tuple[Problem, Indices]:
        """And apart from it, the rows that are its queries."""
        data, names = self.data, (self.seed, self.data.name, self.number)
        train, test = data.split(rng_for("benchmark split", *names), self.train_share)
        tables, groups = {}, {}
        for name, (rows, columns) in self._parts(train).items():
            own = data.X.iloc[rows, columns]
            if own.notna().any(axis=None) and self.only in (None, name):
                tables[name] = pd.concat([own, data.y.iloc[rows]], axis=1)
                groups[name] = rows if data.groups is None else data.groups[rows]
        unlabelled = {} if data.unlabelled is None else dict(list(data.unlabelled.groupby(level=0)))
        problem = Problem(
            data.name,
            tables,
            data.y.name,
            data.X.iloc[test],
            data.classes,
            seed_for("benchmark methods", *names),
            unlabelled,
            np.asarray(data.sites)[test] if self.layout == SITES else None,
            None if data.groups is None else groups,
        )
        return problem, test

    def _parts(self, train: Indices) -> dict[str, tuple[Indices, Indices]]:
        """Each table's rows and columns. A site has the columns in which it has a value."""
        data = self.data
        if self.layout == WHOLE:
            return {data.name: (train, np.arange(data.X.shape[1]))}
        if self.layout == SITES:
            sites, present = np.asarray(data.sites)[train], data.X.notna().to_numpy()
            members = {site: train[sites == site] for site in pd.unique(sites)}
            return {s: (rows, np.flatnonzero(present[rows].any(0))) for s, rows in members.items()}
        rng = rng_for("benchmark layout", self.seed, data.name, self.number, self.layout)
        try:
            parts = cut(data.table.take(train), data.labels[train], self.layout, rng, self.n_tables)
        except InputError as error:
            raise InputError(f"{data.name}: {error}") from None
        return {f"table_{i}": (train[rows], own) for i, (rows, own) in enumerate(parts, start=1)}


@dataclass(frozen=True)
class LabelsRepetition:
    """The test rows are the unlabelled ones. The corruptions of a repetition share its split."""

    data: Dataset
    corruption: Corruption
    level: float
    number: int
    seed: int
    train_share: float

    def problem(self) -> tuple[Problem, Indices]:
        data, names = self.data, (self.seed, self.data.name, self.number)
        rng = rng_for("few labels", *names)
        train, test = data.split(rng, self.train_share)
        X, labels = corrupted(
            data.X, data.labels[train], len(data.classes), self.corruption, self.level, rng
        )
        y = pd.Series(data.classes[labels], train, data.y.dtype, data.y.name)
        problem = Problem(
            data.name,
            {data.name: pd.concat([X.iloc[train], y], axis=1)},
            data.y.name,
            X.iloc[test],
            data.classes,
            seed_for("few labels, methods", *names),
            {data.name: pd.concat([X.iloc[test], data.unlabelled])},
            groups=None if data.groups is None else {data.name: data.groups[train]},
        )
        return problem, test


Repetition = TablesRepetition | LabelsRepetition


@dataclass(frozen=True)
class Outcome:
    """A method's answer for these ``rows`` of the data set, after training on the ``prior``."""

    answer: Answer
    rows: Indices
    truth: Labels
    sites: NDArray[Any] | None
    prior: Floats


def outcome(method: Method, repetition: Repetition, k: int = USUAL_K) -> Outcome | None:
    """The task behind every comparison. None if the split leaves no table."""
    problem, rows = repetition.problem()
    if not problem.tables:
        return None
    answer = problem.answer(method, k)
    return Outcome(answer, rows, repetition.data.labels[rows], problem.sites, problem.prior)


def scored(
    methods: Sequence[Method], repetition: Repetition, k: int = USUAL_K
) -> list[list[dict[str, Any]]]:
    """The task behind the benchmarks: some methods that may share their local models."""
    with sharing_fits():
        return [_measured(method, repetition, k) for method in methods]


def _measured(method: Method, repetition: Repetition, k: int) -> list[dict[str, Any]]:
    """The measures of an outcome: on all its rows, and then on each site's."""
    if (found := outcome(method, repetition, k)) is None:
        raise InputError(f"{repetition.data.name}: its training rows have no value")
    (predicted, decided), truth = found.answer, found.truth
    by_site = {} if found.sites is None else {s: found.sites == s for s in pd.unique(found.sites)}
    return [measures(predicted, decided, truth)] + [
        {"site": site, "objects": rows.sum()}
        | measures(predicted[rows], decided[rows], truth[rows])
        for site, rows in by_site.items()
    ]
