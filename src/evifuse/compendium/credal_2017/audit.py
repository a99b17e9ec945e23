"""Which reading of the 2017 paper gives its printed rates?

One reading here feeds the test objects' real classes into the mechanism. It cannot classify
a new object, and exists nowhere else in the project.
"""

from __future__ import annotations

from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from evifuse.arrays import Floats
from evifuse.compendium.credal_2017.protocol import Trial, cost
from evifuse.compendium.credal_2017.tables import CleanGrid, Fusion
from evifuse.credal import Mechanism2012, Mechanism2017, settled
from evifuse.datasets import load_dataset
from evifuse.tasks.runner import Runner

READINGS = ["unfused", "usable", "normalised", "mechanism_2012", "real_class"]
WINDOW = 0.15
"""How close, in points, a printed rate must be to a share of whole classes."""

_EXPLANATIONS = ["100%", "whole classes", "whole classes, as unfused", "neither"]


def readings(grid: CleanGrid, runner: Runner) -> pd.DataFrame:
    """Each cell's accuracy under every reading, and what becomes of the clusters' evidence."""
    results = runner.map(audit_trial, grid.tasks(), "readings", cost)
    splits = pd.DataFrame([row for rows in results for row in rows])
    return splits.groupby(["dataset", "classifier", "clusterer"], sort=False).mean().reset_index()


def audit_trial(trial: Trial, fusion: Fusion) -> list[dict[str, Any]]:
    train, test = trial.rows()
    problem, truth = trial.as_in_paper(train, test), trial.data.labels[test]
    points, rows = problem.test.values, []
    for source in fusion.sources(trial, problem):
        said = source.labels
        shares = np.bincount(said, minlength=problem.n_classes) / len(said)
        alone = settled(source.supervised.pignistic(), np.arange(len(shares)), shares).argmax(
            axis=1
        )
        for clusterer, clustering in source.clusterings.items():
            parts = (source.supervised, clustering)
            published = partial(Mechanism2017, *parts, own_cluster=fusion.own_cluster)
            usable = published(said)
            mechanisms = {
                "usable": (usable, said),
                "normalised": (published(said, normalise=True), said),
                "mechanism_2012": (Mechanism2012(*parts, said), said),
                "real_class": (published(truth), truth),
            }
            labels = {"unfused": said} | {
                name: mechanism.decide(points, given)
                for name, (mechanism, given) in mechanisms.items()
            }
            labels["appriou"] = alone[said]
            agreement = [
                mass.log_agreement[0] / np.log(10) for mass in usable.cluster_masses.values()
            ]
            rows.append(
                {
                    "dataset": trial.data.name,
                    "classifier": source.classifier,
                    "clusterer": clusterer,
                }
                | {name: 100 * (labels[name] == truth).mean() for name in READINGS}
                | {
                    "log10_agreement": np.median(agreement),
                    "ignorance": 100 * usable.unsupervised(points[:200]).shares[:, -1].mean(),
                    "as_without_clusters": 100 * (labels["usable"] == labels["appriou"]).mean(),
                }
            )
    return rows


def explain_printed(printed: pd.DataFrame) -> pd.DataFrame:
    """Sort the printed fused cells: 100%, a share of whole classes, or neither.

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
    share = np.array(list(map(nearest, cells["dataset"], cells["accuracy"])))
    whole = abs(share - cells["accuracy"]) <= WINDOW
    unchanged = np.isclose(cells["accuracy"], cells["unfused"])
    kinds = [cells["accuracy"] == 100, whole & ~unchanged, whole]
    return cells.assign(
        nearest_share=share,
        explanation=np.select(kinds, _EXPLANATIONS[:3], _EXPLANATIONS[3]),
        differs_by_clusterer=cells.groupby(keys)["accuracy"].transform("nunique") > 1,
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
