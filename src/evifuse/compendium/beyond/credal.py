"""``CredalFusion`` on the 2017 paper's data and classifiers, and which part earns what."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Literal

import pandas as pd
from pydantic import PositiveInt
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline

from evifuse.arrays import Floats
from evifuse.compendium.beyond.benchmark.label_rivals import Problem, alone, fused
from evifuse.compendium.beyond.benchmark.suite import measures
from evifuse.compendium.credal_2017.protocol import (
    CLASSIFIERS,
    Classifier,
    Corruption,
    Trial,
    Trials,
)
from evifuse.local import RidgeBayes
from evifuse.running.parameters import Several, Share
from evifuse.tabular import NumericEncoder
from evifuse.tasks.runner import Runner

ABLATION: dict[str, Callable[[Problem], Floats]] = {
    "fused": partial(fused, None),
    "without unlabelled rows": partial(fused, None, unlabelled=False),
    "without the classifier": partial(fused, DummyClassifier()),
    "without the clustering": partial(alone, RidgeBayes()),
}


class RepairGrid(Trials):
    QUICK: ClassVar[dict[str, Any]] = {"repeats": 1, "datasets": ("iris", "wine")}

    corruptions: Several[Literal["none", "missing", "label_noise"]] = (
        "none",
        "missing",
        "label_noise",
    )
    missing_share: Share = 0.3
    noise_share: Share = 0.55
    repeats: PositiveInt = 2

    def conditions(self) -> list[tuple[Corruption, float]]:
        levels = {"none": 0.0, "missing": self.missing_share}
        return [(kind, levels.get(kind, self.noise_share)) for kind in self.corruptions]


def accuracies(grid: RepairGrid, runner: Runner) -> pd.DataFrame:
    """Accuracy in per cent. The paper's classifiers are tried under the first corruption."""
    tasks: list[dict[str, Any]] = [
        {
            "trial": trial,
            "classifiers": grid.classifiers if trial.corruption == grid.corruptions[0] else (),
        }
        for trial in grid.trials()
    ]
    results = runner.map(
        score_trial, tasks, "splits", lambda t: len(t["trial"].data.y) * (3 + len(t["classifiers"]))
    )
    return pd.DataFrame([row for rows in results for row in rows])


def score_trial(trial: Trial, classifiers: tuple[Classifier, ...]) -> list[dict[str, Any]]:
    train, test = trial.rows()
    seen = trial.problem(train, test)
    problem = Problem(
        seen.train, seen.train_labels, seen.test, seen.n_classes, trial.seed_for("fusion")
    )
    found = {(method, "default"): run(problem) for method, run in ABLATION.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for name in classifiers:
            model = make_pipeline(NumericEncoder(scale=True), CLASSIFIERS[name](trial))
            found["alone", name], found["fused", name] = (
                alone(model, problem),
                fused(model, problem),
            )
    return [
        trial.key
        | {"method": method, "classifier": classifier}
        | {"accuracy": 100 * (1 - measures(said, trial.data.labels[test])["error"])}
        for (method, classifier), said in found.items()
    ]
