"""The 2017 paper's protocol: a small training set, seven classifiers and three clusterers."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from evifuse.arrays import Indices, Labels
from evifuse.compendium.credal_2017.classifiers import VotingNeighbours, plain_network
from evifuse.compendium.grids import DataGrid
from evifuse.datasets import Dataset
from evifuse.datasets.corruption import Corruption, corrupted
from evifuse.errors import InputError
from evifuse.evaluation.methods import Method, resolve_methods
from evifuse.evidential import EvidentialKNN, EvidentialNetwork
from evifuse.running.parameters import Labelled, Several, Share
from evifuse.tabular import AnyClassifier, NumericEncoder, Table
from evifuse.tasks.seeds import rng_for, seed_for

TABLE_2_DATA = ("iris", "abalone", "breast_cancer", "car", "wine", "sensor_24", "cmc")
PAPER_DATA = (*TABLE_2_DATA, "sensor_2", "sensor_4", "yeast")

CLASSIFIERS: dict[str, Callable[[Trial | Trials], Any]] = {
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


class Trials(DataGrid):
    """Data sets × corruptions × levels × random splits."""

    QUICK: ClassVar[dict[str, Any]] = {"repeats": 1}

    MAX_ROWS: ClassVar[int] = 6000

    datasets: Labelled = TABLE_2_DATA
    classifiers: Labelled = tuple(CLASSIFIERS)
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

    def resolved(self) -> dict[str, Method]:
        """The paper's classifiers go by their names until a trial sets their sizes."""
        known = dict(zip(CLASSIFIERS, CLASSIFIERS, strict=True))
        return resolve_methods(self.classifiers, known, list(known), are_classifiers=True)

    def trials(self) -> list[Trial]:
        shared = self.model_dump(
            include={"seed", "train_share", "scale", "k", "evidential_k", "n_prototypes"}
        )
        return [
            Trial(data, corruption, level, split, **shared)
            for data in self.load()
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
        rng = rng_for("credal split", self.seed, self.data.name, self.split)
        return self.data.split(rng, self.train_share, by_row=is_papers(self.data))

    def as_in_paper(self, train: Indices, test: Indices) -> Problem:
        """Corrupted, and numbers only: categories as codes, missing values as the training median.

        The paper's data keep their ids. Others are scaled and one-hot encoded, without those.
        """
        data, papers = self.data, is_papers(self.data)
        X, n_classes = data.X, len(data.classes)
        if papers and data.ids is not None:
            X = pd.concat([data.ids.select_dtypes("number"), X], axis=1)
        rng = np.random.default_rng(self.seed_for("corruption"))
        X, labels = corrupted(X, data.labels[train], n_classes, self.corruption, self.level, rng)
        table = Table.of(Table.of(X).values if papers else X)
        encoder = NumericEncoder(scale=self.scale or not papers).fit(table.take(train))
        seen, new = (Table.of(encoder.transform(table.take(rows))) for rows in (train, test))
        return Problem(seen, labels, new, n_classes)

    def decisions(self, method: Method, problem: Problem) -> tuple[Labels, Labels]:
        """A classifier's labels for the training objects, and for the test objects."""
        model = method.load() if method.is_own else CLASSIFIERS[method.thing](self)
        seed = self.seed_for(method.label)
        with warnings.catch_warnings(), method.running_on(self.data.name):
            warnings.simplefilter("ignore", ConvergenceWarning)
            fitted = AnyClassifier(
                model, problem.train, problem.train_labels, self.data.classes, seed
            )
            seen, new = fitted.predict(problem.train), fitted.predict(problem.test)
            if len(new) != len(problem.test):
                raise InputError(
                    f"predict returned {len(new)} classes for {len(problem.test)} objects"
                )
        return seen, new


def is_papers(data: Dataset) -> bool:
    return data.is_bundled and data.name in PAPER_DATA


def cost(task: dict[str, Any]) -> float:
    data = task["trial"].data
    return float(len(data.y) * (20 + data.X.shape[1] + 2 ** min(len(data.classes), 20) / 5))
