"""The repaired credal fusion against its classifier alone, other baselines, and its own parts."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PositiveInt
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.semi_supervised import LabelSpreading, SelfTrainingClassifier

from evifuse.arrays import Floats, Labels
from evifuse.compendium.credal_2017.protocol import (
    CLASSIFIERS,
    Classifier,
    Corruption,
    Problem,
    Trial,
    Trials,
    cost,
)
from evifuse.credal import Discounts, PartitionEnsemble, fit_discounts
from evifuse.running.parameters import Several, Share
from evifuse.tabular import NumericEncoder, Table, as_probabilities, held_out_scores
from evifuse.tasks.runner import Runner

BASELINES = ["extra trees", "label spreading", "self-training"]
_SELF_TRAINED: tuple[Classifier, ...] = ("knn", "bayes", "tree")

Outputs = dict[Classifier, tuple[Floats, Floats]]
"""Each classifier's probabilities: held out on the training rows, and on the test rows."""


class RepairGrid(Trials):
    QUICK: ClassVar[dict[str, Any]] = {"repeats": 1, "datasets": ("iris", "wine", "cmc")}

    corruptions: Several[Corruption] = ("none", "missing", "label_noise")
    missing_share: Share = 0.3
    noise_share: Share = 0.55
    ablation_repeats: PositiveInt = 3

    def conditions(self) -> list[tuple[Corruption, float]]:
        levels = {"none": 0.0, "missing": self.missing_share}
        return [(kind, levels.get(kind, self.noise_share)) for kind in self.corruptions]


def accuracies(grid: RepairGrid, runner: Runner) -> pd.DataFrame:
    """Accuracy in per cent for each trial, method and classifier."""
    tasks = [
        {
            "trial": trial,
            "classifiers": grid.classifiers,
            "ablate": trial.split < grid.ablation_repeats,
        }
        for trial in grid.trials()
    ]
    results = runner.map(
        score_trial, tasks, "splits", lambda t: (cost(t) + 5e4) * (1 + t["ablate"])
    )
    return pd.DataFrame([row for rows in results for row in rows])


def score_trial(
    trial: Trial, classifiers: tuple[Classifier, ...], ablate: bool
) -> list[dict[str, Any]]:
    train, test = trial.rows()
    found = predictions(trial, trial.problem(train, test), classifiers, ablate)
    return [
        trial.key
        | {"method": method, "classifier": classifier}
        | {"accuracy": 100 * (labels == trial.data.labels[test]).mean()}
        for (method, classifier), labels in found.items()
    ]


def predictions(
    trial: Trial, problem: Problem, classifiers: tuple[Classifier, ...], ablate: bool
) -> dict[tuple[str, str], Labels]:
    """Each ensemble is built once and serves all classifiers, as it does not depend on them."""
    encoder = NumericEncoder(scale=True).fit(problem.train)
    train, test = (Table.of(encoder.transform(part)) for part in (problem.train, problem.test))
    scaled, labels, c = (
        replace(problem, train=train, test=test),
        problem.train_labels,
        problem.n_classes,
    )
    outputs: Outputs = {}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the baselines' iteration limits
        for name in classifiers:
            model = CLASSIFIERS[name](trial)
            held_out = held_out_scores(model, train, labels, c, trial.seed_for(name))
            outputs[name] = (
                as_probabilities(held_out),
                as_probabilities(trial.fit(name, scaled).scores(test)),
            )
        found = _baselines(trial, scaled)
    found |= {("alone", name): pair[1].argmax(axis=1) for name, pair in outputs.items()}

    def fuse(
        method: str, seen: Problem, *, unlabelled: bool = True, **options: Any
    ) -> PartitionEnsemble:
        rng = np.random.default_rng(trial.seed_for("partitions"))
        ensemble = PartitionEnsemble(
            seen.train, labels, c, seen.test if unlabelled else None, rng, **options
        )
        for name, decided in _fused(ensemble, seen, outputs, unlabelled).items():
            found[method, name] = decided
        return ensemble

    ensemble = fuse("fused", problem)
    if ablate:
        (clusters,) = ensemble.evidence(problem.test, ensemble.start[None])
        untuned = Discounts(ensemble.start, 0.3, ensemble.prior)
        for name, (_, said) in outputs.items():
            found["without fitted discounts", name] = untuned.evidence(clusters, said).argmax(
                axis=1
            )
        flat = [np.tile(ensemble.prior, (len(part), 1)) for part in (train, test)]
        found["without the classifier", ""] = _fused(
            ensemble, problem, {"knn": (flat[0], flat[1])}, None
        )["knn"]
        fuse("without unlabelled rows", problem, unlabelled=False)
        fuse("without attribute subsets", problem, subsets=False)
        fuse("with shuffled clusters", _shuffled(problem, trial))
    return found


def _fused(
    ensemble: PartitionEnsemble, problem: Problem, outputs: Outputs, witnessed: bool | None
) -> dict[Classifier, Labels]:
    """``witnessed`` None: there is no classifier to fall back on, so trust the clusters."""
    (first,) = ensemble.evidence(problem.test.take(slice(1000)), ensemble.start[None])
    discounts = {
        name: fit_discounts(
            ensemble, held_out, problem.train_labels, (first, said[:1000]) if witnessed else None
        )
        for name, (held_out, said) in outputs.items()
    }
    if witnessed is None:
        discounts = {name: replace(own, reliability=1.0) for name, own in discounts.items()}
    evidence = ensemble.evidence(
        problem.test, np.stack([own.partitions for own in discounts.values()])
    )
    return {
        name: own.evidence(clusters, outputs[name][1]).argmax(axis=1)
        for (name, own), clusters in zip(discounts.items(), evidence, strict=True)
    }


def _shuffled(problem: Problem, trial: Trial) -> Problem:
    """Each object gets another's attributes, and so its clusters."""
    rng = np.random.default_rng(trial.seed_for("shuffle"))
    train, test = (part.take(rng.permutation(len(part))) for part in (problem.train, problem.test))
    return replace(problem, train=train, test=test)


def _baselines(trial: Trial, scaled: Problem) -> dict[tuple[str, str], Labels]:
    train, test, labels = scaled.train.values, scaled.test.values, scaled.train_labels
    both, partly = np.vstack([train, test]), np.append(labels, np.full(len(test), -1))
    seed = trial.seed_for("baselines")
    trees = ExtraTreesClassifier(random_state=seed).fit(train, labels)
    spreading = LabelSpreading(kernel="knn", n_neighbors=min(10, len(both))).fit(both, partly)
    found = {
        ("extra trees", ""): trees.predict(test),
        ("label spreading", ""): spreading.transduction_[len(train) :],
    }
    for name in _SELF_TRAINED:
        model = CLASSIFIERS[name](trial)
        model.set_params(**{"random_state": seed} if name == "tree" else {})
        found["self-training", name] = SelfTrainingClassifier(model).fit(both, partly).predict(test)
    return found
