"""The 2017 paper's protocol: a small training set, seven classifiers and three clusterers."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from evifuse.arrays import Indices, Labels
from evifuse.compendium.credal_2017.classifiers import VotingNeighbours, plain_network
from evifuse.datasets import Dataset, draw_split, load_dataset
from evifuse.datasets.corruption import randomise_cells, redraw_labels, remove_cells
from evifuse.evidential import EvidentialKNN, EvidentialNetwork
from evifuse.running.parameters import Parameters, Several, Share
from evifuse.tabular import AnyClassifier, NumericEncoder, Table
from evifuse.tasks.seeds import rng_for, seed_for

Corruption = Literal["none", "missing", "attribute_noise", "label_noise"]
Classifier = Literal[
    "knn", "bayes", "tree", "network", "evidential_knn", "svm", "evidential_network"
]

TABLE_2_DATA = ("iris", "abalone", "breast_cancer", "car", "wine", "sensor_24", "cmc")
PAPER_DATA = (*TABLE_2_DATA, "sensor_2", "sensor_4", "yeast")
MAX_ROWS = 6000
"""A larger data set is sampled down to this, which bounds a notebook's run time."""

CLASSIFIERS: dict[Classifier, Callable[[Trial], Any]] = {
    "knn": lambda trial: VotingNeighbours(trial.k),
    "bayes": lambda trial: GaussianNB(),
    "tree": lambda trial: DecisionTreeClassifier(),
    "network": lambda trial: plain_network(),
    "evidential_knn": lambda trial: EvidentialKNN(trial.evidential_k, scale=False),
    "svm": lambda trial: SVC(gamma="auto"),
    "evidential_network": lambda trial: EvidentialNetwork(
        trial.n_prototypes, max_iter=100, scale=False
    ),
}


class Trials(Parameters):
    """Data sets × corruptions × levels × random splits."""

    QUICK: ClassVar[dict[str, Any]] = {"repeats": 1}

    datasets: Several[str] = TABLE_2_DATA
    classifiers: Several[Classifier] = tuple(CLASSIFIERS)
    corruptions: Several[Corruption] = ("none",)
    levels: Several[Share] = (0.0,)
    repeats: PositiveInt = 10
    train_share: Annotated[float, Field(gt=0, lt=1)] = 0.1
    scale: bool = False
    k: PositiveInt = 3
    evidential_k: PositiveInt = 5
    n_prototypes: PositiveInt | None = None

    def conditions(self) -> list[tuple[Corruption, float]]:
        pairs = (
            (kind, 0.0 if kind == "none" else level)
            for kind in self.corruptions
            for level in self.levels
        )
        return list(dict.fromkeys(pairs))

    def trials(self) -> list[Trial]:
        shared = self.model_dump(
            include={"seed", "train_share", "scale", "k", "evidential_k", "n_prototypes"}
        )
        loaded = [load_dataset(name) for name in self.datasets]
        return [
            Trial(data, corruption, level, split, **shared)
            for data in (d.at_most(MAX_ROWS, rng_for("sample", self.seed, d.name)) for d in loaded)
            for corruption, level in self.conditions()
            for split in range(self.repeats)
        ]


@dataclass(frozen=True)
class Problem:
    """All that a method may see: there are no test labels here."""

    train: Table
    train_labels: Labels
    test: Table
    n_classes: int


@dataclass(frozen=True)
class Trial:
    """One split of one data set under one corruption."""

    data: Dataset
    corruption: Corruption
    level: float
    split: int
    seed: int
    train_share: float
    scale: bool
    k: int
    evidential_k: int
    n_prototypes: int | None

    @property
    def key(self) -> dict[str, Any]:
        condition = {"corruption": self.corruption, "level": self.level}
        return {"dataset": self.data.name, **condition, "split": self.split}

    def seed_for(self, purpose: str) -> int:
        return seed_for(purpose, self.seed, *self.key.values())

    def rows(self) -> tuple[Indices, Indices]:
        """Training and test rows. A split is the same under every corruption."""
        n_train = max(round(self.train_share * len(self.data.y)), len(self.data.classes))
        rng = rng_for("credal split", self.seed, self.data.name, self.split)
        return draw_split(self.data.labels, n_train, rng)

    def problem(self, train: Indices, test: Indices, *, with_ids: bool = False) -> Problem:
        """The corrupted, typed tables."""
        rng = np.random.default_rng(self.seed_for("corruption"))
        X, labels, n_classes = self.data.X, self.data.labels[train], len(self.data.classes)
        if with_ids and self.data.ids is not None:
            X = pd.concat([self.data.ids.select_dtypes("number"), X], axis=1)
        if self.corruption == "missing":
            X = remove_cells(X, self.level, rng)
        elif self.corruption == "attribute_noise":
            X = randomise_cells(X, self.level, rng)
        elif self.corruption == "label_noise":
            labels = redraw_labels(labels, n_classes, self.level, rng)
        table = Table.of(X)
        return Problem(table.take(train), labels, table.take(test), n_classes)

    def as_in_paper(self, train: Indices, test: Indices) -> Problem:
        """Numbers only: categories by their codes, gaps by the training median, ids kept.

        A data set that is not the paper's is scaled and one-hot encoded, without its ids.
        """
        papers = self.data.name in PAPER_DATA
        problem = self.problem(train, test, with_ids=papers)
        parts = [
            Table.of(part.values) if papers else part for part in (problem.train, problem.test)
        ]
        encoder = NumericEncoder(scale=self.scale or not papers).fit(parts[0])
        train_points, test_points = (Table.of(encoder.transform(part)) for part in parts)
        return Problem(train_points, problem.train_labels, test_points, problem.n_classes)

    def fit(self, name: Classifier, problem: Problem) -> AnyClassifier:
        model = CLASSIFIERS[name](self)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            return AnyClassifier(
                model, problem.train, problem.train_labels, problem.n_classes, self.seed_for(name)
            )


def cost(task: dict[str, Any]) -> float:
    data = task["trial"].data
    return float(len(data.y) * (20 + data.X.shape[1] + 2 ** min(len(data.classes), 20) / 5))
