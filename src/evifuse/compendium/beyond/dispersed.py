"""The library's default against the 2021 paper's methods, other baselines, and its own parts."""

from __future__ import annotations

import warnings
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PositiveInt
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from evifuse.arrays import Floats
from evifuse.compendium.dispersed_2021.network import NetworkGrid, variant_errors
from evifuse.compendium.dispersed_2021.protocol import Case, Draw
from evifuse.dispersed import Calibration, DispersedClassifier, ProductRule, RidgeBayes
from evifuse.fusion import fuse, top_set
from evifuse.running.parameters import Several
from evifuse.stats import set_measures
from evifuse.tabular import NumericEncoder
from evifuse.tasks.runner import Runner

COMPARED = ["sum", "soft voting", "stacking", "default", "network", "calibrated", "undivided"]
ABLATION = [
    "sum",
    "kernel ridge, summed",
    "multiplied",
    "shared evidence once",
    "with densities",
    "default",
    "calibrated",
]


class ImprovementGrid(NetworkGrid):
    """``repeats`` counts draws; each has one cross-validation of the test set."""

    QUICK: ClassVar[dict[str, Any]] = {"n_tables": (3,), "repeats": 1, "updates": 300}

    repeats: PositiveInt = 10
    few: Several[PositiveInt] = (10, 30, 35, 50)


def errors(grid: ImprovementGrid, runner: Runner) -> pd.DataFrame:
    """e_one for each case, draw and method, all on the same draws and folds."""
    cases, once = grid.cases(grid.repeats), grid.model_copy(update={"repeats": 1})
    tasks = [{"case": c, "folds": once.test_folds(c, c.draw())[0], "few": grid.few} for c in cases]
    results = runner.map(
        score_draw, tasks, "draws", lambda task: len(task["folds"]) * task["case"].n_tables
    )
    ours = pd.DataFrame([row for rows in results for row in rows])
    network = variant_errors(once, cases, [{"hidden_ratio": 4.0}], runner).assign(method="network")
    return pd.concat([ours, network[ours.columns]], ignore_index=True)


def score_draw(case: Case, folds: Any, few: tuple[int, ...]) -> list[dict[str, Any]]:
    draw = case.draw()
    model = draw.fit(DispersedClassifier(), 0)
    default = model.predict_proba(draw.test)
    found = {"default": default, **_ablated(model, draw), **_scikit_learn(draw)}
    found["undivided"] = RidgeBayes().fit(draw.train, draw.train_labels).predict_proba(draw.test)
    # Only these two use test labels, and only those of other objects than they are scored on.
    known = np.isin(draw.test_labels, model.classes_)
    labels = np.searchsorted(model.classes_, draw.test_labels)

    def calibrated(given: Any) -> Floats:
        given = given & known
        return Calibration(
            draw.test.take(given), default[given], labels[given], len(draw.train)
        ).correct(draw.test, default)

    found["calibrated"] = np.empty_like(default)
    for fold in np.unique(folds):
        found["calibrated"][folds == fold] = calibrated(folds != fold)[folds == fold]

    def e_one(supports: Floats, rows: Any = slice(None)) -> float:
        sets = np.zeros((len(supports), draw.n_classes), dtype=bool)
        sets[:, model.classes_] = top_set(supports)
        return set_measures(sets[rows], draw.test_labels[rows])["e_one"]

    found["sum"] = fuse(case.profiles(draw, draw.test)[0], "sum")[:, model.classes_]
    scores = {method: e_one(supports) for method, supports in found.items()}
    place = np.random.default_rng(case.seed_for("few")).permutation(len(labels))
    for n in (n for n in few if n < len(labels)):
        scores[f"change with {n}"] = e_one(calibrated(place < n), place >= n) - e_one(
            default, place >= n
        )
    return [case.key | {"draw": case.number, "method": m, "e_one": e} for m, e in scores.items()]


def _ablated(model: DispersedClassifier, draw: Draw) -> dict[str, Floats]:
    """The steps from the sum rule to the default. The weights act only in predicting."""
    federation, by_table = model.federation_, ProductRule(by_attribute=False)
    found = {"with densities": by_table(federation, model.evidence(draw.test))}
    for site in model.sites_:
        site.model.model.set_params(marginal_weight=0, dependence_weight=0)
    evidence = model.evidence(draw.test)
    profiles = federation.profiles(evidence)
    log_odds = np.log(federation.prior) + np.nansum(np.log(profiles / federation.prior), axis=1)
    return found | {
        "kernel ridge, summed": fuse(profiles, "sum"),
        "multiplied": log_odds,
        "shared evidence once": by_table(federation, evidence),
    }


def _scikit_learn(draw: Draw) -> dict[str, Floats]:
    """Distance-weighted 5-NN on each table. Stacking links the rows, which real tables cannot."""
    encoder = NumericEncoder(scale=True).fit(draw.train)
    train, test = encoder.transform(draw.train), encoder.transform(draw.test)
    members = [
        (
            f"table_{i}",
            make_pipeline(
                ColumnTransformer([("own", "passthrough", np.isin(encoder.source_, own))]),
                KNeighborsClassifier(weights="distance", algorithm="brute"),
            ),
        )
        for i, own in enumerate(draw.columns)
    ]
    folds = PredefinedSplit(np.argsort(np.argsort(draw.train_labels, kind="stable")) % 3)
    ensembles = {
        "soft voting": VotingClassifier(members, voting="soft"),
        "stacking": StackingClassifier(members, LogisticRegression(), cv=folds),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a fold may lack a class of one
        return {
            name: m.fit(train, draw.train_labels).predict_proba(test)
            for name, m in ensembles.items()
        }
