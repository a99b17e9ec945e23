"""The 2021 paper's protocol: split, disperse, and score with the per-class k-NN."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveInt

from evifuse.arrays import Floats, Indices, Labels
from evifuse.compendium.grids import DataGrid
from evifuse.datasets import Dataset
from evifuse.dispersed import disperse
from evifuse.evaluation.methods import USUAL_K
from evifuse.evaluation.problems import Problem
from evifuse.neighbors import GowerKNN, Missing
from evifuse.running.parameters import Labelled, Several
from evifuse.tabular import AnyClassifier, Table, held_out_scores
from evifuse.tasks.seeds import rng_for, seed_for

OUR_K = {"lymphography": 1, "vehicle": 5, "soybean": 1, "artificial": 1}
"""For the paper's four data sets. Our copy lost its values, so these are ours."""

TEST_SHARE = 0.3
"""About that of the paper's splits, for the corrected intervals over repetitions."""


class Cases(DataGrid):
    """The paper's 20 cases: four data sets, each dispersed five ways."""

    QUICK: ClassVar[dict[str, Any]] = {"n_tables": (3, 5)}

    MAX_ROWS: ClassVar[int] = 5000

    datasets: Labelled = tuple(OUR_K)
    n_tables: Several[PositiveInt] = (3, 5, 7, 9, 11)
    table_size: PositiveInt | None = None
    k: PositiveInt | None = None
    missing: Missing | None = None
    train_noise: NonNegativeFloat | None = None

    def case(self, data: Dataset, n_tables: int, number: int) -> Case:
        name = papers_name(data)
        noise = 0.1 if name == "artificial" else 0.0
        return Case(
            data,
            n_tables,
            number,
            self.seed,
            self.k or OUR_K.get(name, USUAL_K),
            self.missing or ("skip" if name else "shrink"),
            noise if self.train_noise is None else self.train_noise,
            self.table_size,
        )

    def cases(self, n_repetitions: int = 1) -> list[Case]:
        return [
            self.case(data, n_tables, number)
            for data in self.load()
            for n_tables in self.n_tables
            for number in range(n_repetitions)
        ]


@dataclass(frozen=True)
class Split:
    """One split and one dispersal."""

    train: Table
    train_labels: Labels
    test: Table
    test_labels: Labels
    columns: list[Indices]
    n_classes: int
    rows: tuple[Indices, Indices]


@dataclass(frozen=True)
class Case:
    """Everything that fixes a repetition and its decision profiles."""

    data: Dataset
    n_tables: int
    number: int
    seed: int
    k: int
    missing: Missing
    train_noise: float
    table_size: int | None

    @property
    def key(self) -> dict[str, Any]:
        return {"dataset": self.data.name, "n_tables": self.n_tables}

    def seed_for(self, purpose: str) -> int:
        return seed_for(purpose, self.seed, self.data.name, self.number, self.n_tables)

    def split(self) -> Split:
        """As in the paper, the five dispersions of a repetition share its split."""
        data = self.data
        rng = rng_for("split", self.seed, data.name, self.number)
        train_rows, test_rows = data.split(rng)
        table = replace(data.table, groups=data.groups)
        train = table.take(train_rows)
        if self.train_noise:
            numeric = [attribute.kind == "numeric" for attribute in train.attributes]
            noise = rng.normal(0, self.train_noise, train.values.shape) * numeric
            train = replace(train, values=train.values + noise)
        rng = np.random.default_rng(self.seed_for("dispersal"))
        return Split(
            train,
            data.labels[train_rows],
            table.take(test_rows),
            data.labels[test_rows],
            disperse(len(train.attributes), self.n_tables, rng, self.table_size),
            len(data.classes),
            (train_rows, test_rows),
        )

    def problem(self, split: Split, seed: int) -> Problem:
        """The split's local tables as frames, for a method that needs more than profiles."""
        data, (train, test) = self.data, split.rows
        X = split.train.to_frame().set_axis(train) if self.train_noise else data.X.iloc[train]
        tables = {
            f"table_{i}": pd.concat([X.iloc[:, own], data.y.iloc[train]], axis=1)
            for i, own in enumerate(split.columns, start=1)
        }
        groups = None if data.groups is None else dict.fromkeys(tables, data.groups[train])
        queries = data.X.iloc[test]
        return Problem(data.name, tables, data.y.name, queries, data.classes, seed, groups=groups)

    def profiles(self, split: Split, *queries: Table) -> list[Floats]:
        """The profiles (n, L, c) of each query; NaN for a class without training objects."""
        knn = GowerKNN(self.k, missing=self.missing)
        models = [
            (
                AnyClassifier(knn, split.train.select(own), split.train_labels, split.n_classes, 0),
                own,
            )
            for own in split.columns
        ]
        return [
            np.stack([m.scores(query.select(own)) for m, own in models], 1) for query in queries
        ]

    def held_out_profiles(self, split: Split) -> Floats:
        """The training objects' profiles, with no object as its own neighbour."""
        knn, seed = GowerKNN(self.k, missing=self.missing), self.seed_for("folds")
        parts = (split.train.select(own) for own in split.columns)
        classes = np.arange(split.n_classes)
        return np.stack(
            [held_out_scores(knn, part, split.train_labels, classes, seed) for part in parts],
            1,
        )


def papers_name(data: Dataset) -> str:
    """Empty for a data set that is not one of the paper's, whatever its owner calls it."""
    return data.name if data.is_bundled and data.name in OUR_K else ""
