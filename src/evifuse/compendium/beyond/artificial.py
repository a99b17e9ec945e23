"""Artificial data with more attributes, noise and outliers, as the 2021 paper plans."""

from dataclasses import replace
from itertools import cycle
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveInt

from evifuse.compendium.dispersed_2021.protocol import Case, Draw
from evifuse.datasets.generators import random_rbf
from evifuse.dispersed import DispersedClassifier
from evifuse.fusion import NetworkFuser, fuse, learn_templates, top_set
from evifuse.running.parameters import Parameters, Several, SeveralRepeats, Share
from evifuse.stats import set_measures
from evifuse.tabular import stratified_folds
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for

BASE = {"attributes": 30, "noise": 0.3, "outliers": 0.0}
"""The two factors that a curve does not vary stay at these values."""


class ArtificialGrid(Parameters):
    QUICK: ClassVar[dict[str, Any]] = {
        "repeats": 2,
        "attributes": (20, 100),
        "noise": (0.1, 0.5),
        "outliers": (0, 0.4),
    }

    attributes: Several[PositiveInt] = (20, 40, 60, 80, 100)
    noise: Several[NonNegativeFloat] = (0.1, 0.2, 0.3, 0.4, 0.5)
    outliers: Several[Share] = (0, 0.1, 0.2, 0.3, 0.4)
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = 1
    repeats: SeveralRepeats = 5


def errors(grid: ArtificialGrid, runner: Runner) -> pd.DataFrame:
    """e_one for each factor's values; every repeat is a newly generated data set."""
    keys = [
        {"factor": factor, "value": value, "draw": draw, "n_tables": n_tables}
        for factor in BASE
        for value in getattr(grid, factor)
        for draw, n_tables in zip(range(grid.repeats), cycle(grid.n_tables))
    ]
    shared = grid.model_dump(include={"seed", "k"})
    tasks = [
        BASE
        | shared
        | {str(key["factor"]): key["value"], "number": key["draw"], "n_tables": key["n_tables"]}
        for key in keys
    ]
    return pd.DataFrame(
        key | {"method": method, "e_one": error}
        for key, result in zip(keys, runner.map(score_generated, tasks, "data sets"), strict=True)
        for method, error in result.items()
    )


def score_generated(
    attributes: int, noise: float, outliers: float, number: int, seed: int, n_tables: int, k: int
) -> dict[str, float]:
    rng = rng_for("random rbf", seed, number)
    case = Case(
        random_rbf(rng, n_attributes=attributes), n_tables, number, seed, k, "skip", noise, None
    )
    draw = _with_outliers(case.draw(), outliers, rng)
    seen, profiles = case.profiles(draw, draw.train, draw.test)
    templates = learn_templates(seen, draw.train_labels)
    sets = {rule: top_set(fuse(profiles, rule, templates)) for rule in ("sum", "vote", "evidence")}
    # As in the paper, the network is cross-validated on the test set.
    folds = stratified_folds(draw.test_labels, 10, rng)[None]
    network = NetworkFuser(n_updates=200, random_state=case.seed_for("network"))
    sets["network"] = top_set(
        network.cross_val_scores(profiles, draw.test_labels, draw.n_classes, folds)[0]
    )
    model = DispersedClassifier(random_state=0).fit(draw.train, draw.train_labels, draw.columns)
    sets["default"] = np.zeros_like(sets["sum"])  # training may lack a class
    sets["default"][:, model.classes_] = model.predict_set(draw.test)
    return {method: set_measures(own, draw.test_labels)["e_one"] for method, own in sets.items()}


def _with_outliers(draw: Draw, share: float, rng: np.random.Generator) -> Draw:
    """Move training objects to random points of a cube three times as wide; labels stay."""
    values = draw.train.values.copy()
    moved = rng.permutation(len(values))[: round(share * len(values))]
    values[moved] = rng.uniform(-1, 2, (len(moved), values.shape[1]))
    return replace(draw, train=replace(draw.train, values=values))
