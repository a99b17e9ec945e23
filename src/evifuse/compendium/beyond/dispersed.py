"""The default on the 2021 paper's data and protocol, and which of its parts earns what."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from evifuse.arrays import Floats, Indices
from evifuse.compendium.dispersed_2021.network import Design, NetworkGrid
from evifuse.compendium.dispersed_2021.protocol import Case
from evifuse.compendium.dispersed_2021.repeated import CLAIMED_WIDTH
from evifuse.dispersed import DispersedClassifier
from evifuse.fusion import fuse, top_set
from evifuse.running.parameters import Several
from evifuse.stats import set_measures
from evifuse.tasks.runner import Runner
from evifuse.ties import break_ties

TIES_BROKEN, SCALED = "sum (ties broken)", "network (scaled inputs)"
COMPARED = ["sum", TIES_BROKEN, "our models, summed", "default", "network", SCALED, "calibrated"]
_SCALED_UPDATES = 300  # scaled inputs need few


class ImprovementGrid(NetworkGrid):
    """Each of the ``repeats`` has one cross-validation of the test set."""

    QUICK: ClassVar[dict[str, Any]] = {
        "datasets": ("lymphography", "vehicle"),
        "n_tables": (3,),
        "repeats": 1,
        "updates": 300,
        "folds": 3,
    }

    n_tables: Several[PositiveInt] = (3, 7, 11)
    repeats: PositiveInt = 3


def errors(grid: ImprovementGrid, runner: Runner) -> pd.DataFrame:
    """e_one for each case, repetition and method, all on the same repetitions and folds."""
    cases, once = grid.cases(grid.repeats), grid.model_copy(update={"repeats": 1})
    tasks = [{"case": case, "folds": once.test_folds(case, case.split())[0]} for case in cases]
    results = runner.map(
        score_split, tasks, "repetitions", lambda task: len(task["folds"]) * task["case"].n_tables
    )
    ours = pd.DataFrame([row for rows in results for row in rows])
    network = partial(Design.in_repetitions, grid, grid.repeats, [CLAIMED_WIDTH])
    raw = network().errors(runner).assign(method="network")
    scaled = (
        network(scale_inputs=True, n_updates=_SCALED_UPDATES).errors(runner).assign(method=SCALED)
    )
    return pd.concat([ours, raw, scaled], ignore_index=True)[ours.columns]


def score_split(case: Case, folds: Indices) -> list[dict[str, Any]]:
    split = case.split()
    model = DispersedClassifier(random_state=0).fit(split.train, split.train_labels, split.columns)
    found = {
        "sum": fuse(case.profiles(split, split.test)[0], "sum")[:, model.classes_],
        "our models, summed": fuse(model.decision_profiles(split.test), "sum"),
        "default": model.predict_proba(split.test),
    }
    found[TIES_BROKEN] = np.eye(len(model.classes_))[
        break_ties(found["sum"], model.federation_.prior).argmax(axis=1)
    ]
    # As the paper's network does, this uses the test labels of the other folds.
    found["calibrated"] = np.empty_like(found["default"])
    for fold in np.unique(folds):
        held = folds == fold
        model.calibrate(split.test.take(~held), split.test_labels[~held])
        found["calibrated"][held] = model.predict_proba(split.test.take(held))

    def e_one(supports: Floats) -> float:
        sets = np.zeros((len(supports), split.n_classes), dtype=bool)
        sets[:, model.classes_] = top_set(supports)
        return set_measures(sets, split.test_labels)["e_one"]

    key = case.key | {"draw": case.number}
    return [key | {"method": name, "e_one": e_one(supports)} for name, supports in found.items()]
