"""What each term of the default fusion gains: the development data are scored without it."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

from evifuse.datasets import load_dataset, suite
from evifuse.datasets.layouts import USUAL_LAYOUTS
from evifuse.dispersed import DispersedClassifier
from evifuse.dispersed import _product as product
from evifuse.evaluation.repetitions import TablesRepetition
from evifuse.local import _ridge_bayes as local
from evifuse.stats import log_loss
from evifuse.threads import one_thread

OF_THE_PAPERS = ("vehicle", "soybean", "lymphography", "cmc", "yeast", "car")
MOST_ROWS, N_REPETITIONS = 1200, 3  # so that it takes a few minutes
NOTHING = 1e-12  # a weight that stays negligible, since 0 has no logarithm


def ones(*arguments: Any) -> Any:
    return np.ones(arguments[-1].shape)


def without_model(name: str) -> Any:
    return patch.dict(local._START, {name: NOTHING})


OF_THE_RULE = {
    "The shrinkage κ": patch.object(product, "_SHRINKAGE_ROWS", NOTHING),
    "The factor √V": patch.object(product, "_TABLES_POWER", 0),
    "The larger factor for small tables": patch.object(product, "_SHARPENING", 0),
    "The outlier scores": patch.object(product, "_DIMENSION", 0),
    "The density weights ν": patch.object(product, "_density_weights", ones),
    "Their effect on the class shares": patch.object(product, "_LOCAL_PRIOR", 0),
    "The tables' offsets": patch.object(product, "_OFFSET_PENALTY", 1 / NOTHING),
}
OF_THE_LOCAL_MODEL = {
    "The trees": without_model("trees"),
    "The ridge": without_model("ridge"),
    "Its whitening": patch.object(local.RidgeBayes, "_whitened", lambda _, points: points),
    "The class densities": without_model("densities"),
    "The prior on the weights": patch.object(local, "_PRIOR_STRENGTH", 0),
}


def repetitions() -> Iterator[TablesRepetition]:
    for name in (*suite("development").values(), *OF_THE_PAPERS):
        data = load_dataset(name).at_most(MOST_ROWS, np.random.default_rng(0))
        for layout in USUAL_LAYOUTS:
            yield from (
                TablesRepetition(data, layout, number, seed=0) for number in range(N_REPETITIONS)
            )


def scores(repetition: TablesRepetition) -> Iterator[tuple[str, float, float]]:
    problem, rows = repetition.problem()
    truth = repetition.data.labels[rows]

    def fitted() -> DispersedClassifier:
        return DispersedClassifier().fit_tables(problem.tables, problem.target, accept=True)

    whole = fitted()
    for term, removal in ({"": nullcontext()} | OF_THE_RULE | OF_THE_LOCAL_MODEL).items():
        with removal:
            model = fitted() if term in OF_THE_LOCAL_MODEL else whole
            predicted = pd.DataFrame(model.predict_proba(problem.queries), columns=model.classes_)
        full = predicted.reindex(columns=repetition.data.classes, fill_value=0).to_numpy()
        yield term, 100 * np.mean(full.argmax(axis=1) != truth), log_loss(full, truth)


def measure() -> list[dict[str, str]]:
    with one_thread():
        found = [
            (repetition.layout, *score)
            for repetition in repetitions()
            for score in scores(repetition)
        ]
    means = pd.DataFrame(found, columns=["layout", "term", "error", "loss"])
    means = means.groupby(["term", "layout"], sort=False).mean()
    gains = (means - means.loc[""])[means.index.get_level_values("term") != ""]
    return [
        {
            "Part": "Product rule" if term in OF_THE_RULE else "`RidgeBayes`",
            "Term": str(term),
            "Error, points": f"{own['error'].mean():+.2f}",
            "Log loss": f"{own['loss'].mean():+.3f}",
            "Log loss in the layout that needs it most": (
                f"{own['loss'].max():+.3f} (`{own['loss'].idxmax()[1]}`)"
            ),
        }
        for term, own in gains.groupby("term", sort=False)
    ]
