"""Which reading of the 2017 paper gives its printed rates?

One reading here feeds the test objects' real classes into the mechanism. It cannot classify
a new object, and exists nowhere else in the project.
"""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Labels
from evifuse.belief import Mass
from evifuse.compendium.credal_2017.protocol import Trial, cost
from evifuse.compendium.credal_2017.tables import CleanGrid, Fusion
from evifuse.credal import Mechanism2012, Mechanism2017, settled
from evifuse.datasets import load_dataset
from evifuse.tasks.runner import Runner

READINGS = {
    "usable": "the classifier's label",
    "posterior": "real class given the label",
    "normalised": "normalised clusters",
    "mechanism_2012": "the 2012 mechanism",
    "real_class": "fed the test labels",
}
WINDOW = 0.15
"""How close, in points, a printed rate must be to a share of whole classes."""

DAMAGE = {"missing": 0.3, "attribute_noise": 0.55, "label_noise": 0.55}
"""The conditions that the 2017 mechanism was made for, at the levels of our Tables 3 to 9."""

SEVERAL_CLASSES, UNEXPLAINED = "several whole classes", "none of these"
_EXPLANATIONS = ["100%", "an unfused rate", "one whole class", SEVERAL_CLASSES, UNEXPLAINED]
_FEW_SPLITS = 3  # where data sets are the cases, more splits of each add little


def readings(
    grid: CleanGrid, runner: Runner, names: Sequence[str] = tuple(READINGS)
) -> pd.DataFrame:
    """Each cell's accuracy under these readings, and what becomes of the clusters' evidence."""
    tasks = [task | {"names": tuple(names)} for task in grid.tasks()]
    splits = pd.DataFrame(
        [row for rows in runner.map(audit_trial, tasks, "readings", cost) for row in rows]
    )
    return splits.groupby(["dataset", "classifier", "clusterer"], sort=False).mean().reset_index()


def varied(grid: CleanGrid, runner: Runner, **change: Any) -> pd.DataFrame:
    """The two mechanisms on a few splits, with some parameters changed."""
    changed = grid.model_copy(update={"repeats": _FEW_SPLITS, **change})
    return readings(changed, runner, ("usable", "mechanism_2012"))


def under_damage(grid: CleanGrid, runner: Runner) -> dict[str, pd.DataFrame]:
    return {
        kind: varied(grid, runner, corruptions=(kind,), levels=(level,))
        for kind, level in DAMAGE.items()
    }


def audit_trial(trial: Trial, fusion: Fusion, names: tuple[str, ...]) -> list[dict[str, Any]]:
    train, test = trial.rows()
    problem, truth = trial.as_in_paper(train, test), trial.data.labels[test]
    points, rows = problem.test.values, []
    for source in fusion.sources(trial, problem):
        predicted, supervised, posterior = (
            source.labels,
            source.masses(),
            source.masses("predicted"),
        )
        shares = np.bincount(predicted, minlength=problem.n_classes) / len(predicted)
        relabelled = settled(supervised.pignistic(), np.arange(len(shares)), shares).argmax(axis=1)[
            predicted
        ]
        for clusterer, clustering in source.clusterings.items():
            published = partial(Mechanism2017, own_cluster=fusion.own_cluster)
            mechanisms: dict[str, tuple[Any, Mass, Labels]] = {
                "usable": (published, supervised, predicted),
                "posterior": (published, posterior, predicted),
                "normalised": (partial(published, normalise=True), supervised, predicted),
                "mechanism_2012": (Mechanism2012, supervised, predicted),
                "real_class": (published, supervised, truth),
            }
            labels = {"unfused": predicted} | {
                name: kind(masses, clustering, given).decide(points, given)
                for name, (kind, masses, given) in mechanisms.items()
                if name in names
            }
            clusters = published(supervised, clustering, predicted).cluster_masses.values()
            rows.append(
                {
                    "dataset": trial.data.name,
                    "classifier": source.classifier,
                    "clusterer": clusterer,
                }
                | {name: 100 * (own == truth).mean() for name, own in labels.items()}
                | {
                    "log10_agreement": np.median([mass.log_agreement[0] for mass in clusters])
                    / np.log(10),
                    "as_without_clusters": 100 * (labels["usable"] == relabelled).mean(),
                }
            )
    return rows


def explain_printed(printed: pd.DataFrame) -> pd.DataFrame:
    """Sort the printed fused cells: 100%, unchanged, a share of whole classes, or none of these.

    ``chance`` is the per cent of rates between 0 and 100 that would pass as whole classes.
    """
    keys = ["dataset", "classifier"]
    unfused = printed.query("clusterer == 'none'").rename(columns={"accuracy": "unfused"})
    cells = printed.query("clusterer != 'none'").merge(unfused[[*keys, "unfused"]])
    shares = {name: _whole_class_shares(name) for name in cells["dataset"].unique()}

    def nearest(name: str, rates: Any) -> Any:
        return shares[name][np.abs(np.subtract.outer(rates, shares[name])).argmin(axis=-1)]

    rates = np.linspace(0, 100, 100_001)
    chance = {name: 100 * (abs(nearest(name, rates) - rates) <= WINDOW).mean() for name in shares}
    share = np.array(list(map(nearest, cells["dataset"], cells["accuracy"], strict=True)))
    whole = abs(share - cells["accuracy"]) <= WINDOW
    differs = cells.groupby(keys)["accuracy"].transform("nunique") > 1
    unchanged = pd.MultiIndex.from_frame(cells[["dataset", "accuracy"]]).isin(
        pd.MultiIndex.from_frame(unfused[["dataset", "unfused"]])
    )
    sizes = {name: 100 * load_dataset(name).y.value_counts(normalize=True) for name in shares}
    single = [
        np.isclose(sizes[name], own).any()
        for name, own in zip(cells["dataset"], share, strict=True)
    ]
    kinds = [cells["accuracy"] == 100, unchanged, whole & np.array(single), whole & ~differs]
    return cells.assign(
        nearest_share=share,
        explanation=np.select(kinds, _EXPLANATIONS[:-1], UNEXPLAINED),
        differs_by_clusterer=differs,
        chance=cells["dataset"].map(chance),
    )


def count_explanations(cells: pd.DataFrame) -> pd.DataFrame:
    counts = pd.crosstab(cells["dataset"], cells["explanation"])
    counts = counts.reindex(index=cells["dataset"].unique(), columns=_EXPLANATIONS, fill_value=0)
    counts.loc["all"] = counts.sum()
    return counts.rename_axis(index="dataset", columns=None).reset_index()


def _whole_class_shares(name: str) -> Floats:
    """The per cent of objects in each proper, non-empty subset of the classes."""
    shares = 100 * load_dataset(name).y.value_counts(normalize=True).to_numpy()
    return reduce(lambda sums, share: np.append(sums, sums + share), shares, np.zeros(1))[1:-1]


def with_printed(cells: pd.DataFrame, explained: pd.DataFrame) -> pd.DataFrame:
    """Our cells beside the printed fused and unfused rates."""
    names = {"accuracy": "printed", "unfused": "printed_unfused"}
    theirs = explained[["dataset", "classifier", "clusterer", *names]].rename(columns=names)
    return cells.merge(theirs, how="left")


def distances(cells: pd.DataFrame) -> pd.DataFrame:
    """The median distance from print, in points: of each reading, and of always guessing 100."""
    printed = cells.dropna(subset="printed")
    guesses = printed[list(READINGS)].rename(columns=READINGS).assign(**{"always 100%": 100.0})
    errors = guesses.sub(printed["printed"], axis=0).abs()
    medians = {
        "all cells": errors.median(),
        "cells printed below 100%": errors[printed["printed"] < 100].median(),
    }
    return pd.DataFrame(medians).rename_axis("reading").reset_index()
