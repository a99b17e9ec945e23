"""Tables 1-9 of the 2017 paper, under the only reading that can classify a new object."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

import pandas as pd
from pydantic import Field, PositiveInt, model_validator

from evifuse.arrays import Labels
from evifuse.belief import Mass
from evifuse.compendium.credal_2017.noise import NOISE_DATA
from evifuse.compendium.credal_2017.protocol import (
    CLASSIFIERS,
    PAPER_DATA,
    Problem,
    Trial,
    Trials,
    cost,
)
from evifuse.compendium.grids import DataGrid
from evifuse.credal import Clustering, Mechanism2017, appriou_masses
from evifuse.datasets.corruption import Corruption
from evifuse.errors import InputError
from evifuse.evaluation.methods import Method
from evifuse.running.parameters import Labelled, Several, Share
from evifuse.tasks.runner import Runner

CELL = ["dataset", "corruption", "level", "classifier", "clusterer"]
_UNPRINTED_SPLITS = 5  # for the tables that our copy lacks, on which no verdict rests
MAX_STUDY_CLASSES = 12
"""The mechanism's time doubles with each class; past this, a table would take hours."""


class SizesGrid(DataGrid):
    """Table 1."""

    datasets: Labelled = PAPER_DATA


class CleanGrid(Trials):
    """Table 2."""

    clusterers: Several[Literal["fcm", "kmeans", "mixture"]] = ("fcm", "kmeans", "mixture")
    n_clusters: PositiveInt | None = None
    max_reliability: Annotated[float, Field(gt=0, le=1)] = 0.99
    own_cluster: bool = False

    def tasks(self) -> list[dict[str, Any]]:
        fusion = Fusion(
            tuple(self.resolved().values()),
            self.clusterers,
            self.n_clusters,
            self.max_reliability,
            self.own_cluster,
        )
        trials = self.trials()
        for data in (trial.data for trial in trials):
            if len(data.classes) > MAX_STUDY_CLASSES:
                raise InputError(
                    f"{data.name} has {len(data.classes)} classes; the 2017 paper's tables take at "
                    f"most {MAX_STUDY_CLASSES}, as its mechanism's time doubles with each class"
                )
        return [{"trial": trial, "fusion": fusion} for trial in trials]


class MissingGrid(CleanGrid):
    """Table 3."""

    datasets: Labelled = ("iris", "abalone", "wine", "sensor_24", "cmc")
    classifiers: Labelled = tuple(name for name in CLASSIFIERS if name != "network")
    corruptions: Several[Corruption] = ("missing",)
    levels: Several[Share] = (0.3,)
    repeats: PositiveInt = _UNPRINTED_SPLITS


class NoiseGrid(CleanGrid):
    """Tables 4-9, each on its own data set."""

    QUICK: ClassVar[dict[str, Any]] = {"repeats": 1, "levels": (0.55,)}

    table: Annotated[int, Field(ge=4, le=9)] = 4
    corruptions: Several[Corruption] = ("attribute_noise", "label_noise")
    levels: Several[Share] = (0.55, 0.65, 0.7)
    repeats: PositiveInt = _UNPRINTED_SPLITS

    @model_validator(mode="before")
    @classmethod
    def _the_tables_data(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"datasets": NOISE_DATA.get(values.get("table", 4), "iris"), **values}

    def departures(self) -> dict[str, Any]:
        own = {"table": self.table, "datasets": (NOISE_DATA[self.table],)}
        return {name: v for name, v in super().departures().items() if own.get(name) != v}


@dataclass(frozen=True)
class Sources:
    """A classifier's masses and test labels, and the clusterings of the test objects."""

    classifier: str
    masses: Callable[..., Mass]
    labels: Labels
    clusterings: dict[str, Clustering]


@dataclass(frozen=True)
class Fusion:
    """The settings of the fusion itself."""

    classifiers: tuple[Method, ...]
    clusterers: tuple[str, ...]
    n_clusters: int | None
    max_reliability: float
    own_cluster: bool

    def sources(self, trial: Trial, problem: Problem) -> Iterator[Sources]:
        size = self.n_clusters or problem.n_classes
        clusterings = {
            name: Clustering(problem.test.values, name, size, trial.seed_for(name))
            for name in self.clusterers
        }
        for method in self.classifiers:
            predicted, new = trial.decisions(method, problem)
            masses = partial(
                appriou_masses,
                problem.train_labels,
                predicted,
                problem.n_classes,
                self.max_reliability,
            )
            yield Sources(method.label, masses, new, clusterings)

    def predictions(self, trial: Trial, problem: Problem) -> dict[tuple[str, str], Labels]:
        """The test objects' classes for each classifier and clusterer; "none" is unfused."""
        found = {}
        for source in self.sources(trial, problem):
            found[source.classifier, "none"], supervised = source.labels, source.masses()
            for name, clustering in source.clusterings.items():
                fused = Mechanism2017(
                    supervised, clustering, source.labels, own_cluster=self.own_cluster
                )
                found[source.classifier, name] = fused.decide(problem.test.values, source.labels)
        return found


def characteristics(grid: SizesGrid) -> pd.DataFrame:
    """Table 1. The tables use as many clusters as there are classes."""
    return pd.DataFrame(
        {
            "dataset": data.name,
            "n_objects": len(data.y),
            "n_attributes": data.X.shape[1],
            "n_classes": len(data.classes),
            "n_clusters": len(data.classes),
        }
        for data in grid.open()
    )


def accuracies(grid: CleanGrid, runner: Runner) -> pd.DataFrame:
    """Test accuracy in per cent, for each cell and split."""
    results = runner.map(score_trial, grid.tasks(), "splits", cost)
    return pd.DataFrame([row for rows in results for row in rows])


def summarise(splits: pd.DataFrame) -> pd.DataFrame:
    """Each cell's mean and standard deviation over the splits."""
    cells = splits.groupby(CELL, sort=False)
    return cells.agg(
        accuracy=("accuracy", "mean"), sd=("accuracy", "std"), changed=("changed", "mean")
    ).reset_index()


def score_trial(trial: Trial, fusion: Fusion) -> list[dict[str, Any]]:
    train, test = trial.rows()
    predictions = fusion.predictions(trial, trial.as_in_paper(train, test))
    return [
        trial.key
        | {"classifier": classifier, "clusterer": clusterer}
        | {"accuracy": 100 * (labels == trial.data.labels[test]).mean()}
        | {"changed": 100 * (labels != predictions[classifier, "none"]).mean()}
        for (classifier, clusterer), labels in predictions.items()
    ]
