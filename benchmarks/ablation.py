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
from evifuse.evaluation.draws import TablesDraw
from evifuse.local import _ridge_bayes as local
from evifuse.stats import log_loss
from evifuse.threads import one_thread

OF_THE_PAPERS = ("vehicle", "soybean", "lymphography", "cmc", "yeast", "car")
MOST_ROWS, N_DRAWS = 1200, 3  # so that it takes a few minutes
NOTHING = 1e-12  # a weight that stays negligible, since 0 has no logarithm


def ones(*arguments: Any) -> Any:
    return np.ones(arguments[-1].shape)


def without_model(name: str) -> Any:
    return patch.dict(local._START, {name: NOTHING})


OF_THE_RULE = {
    "The weight by a class's rows": patch.object(product, "_HALF_KNOWN", NOTHING),
    "The gain for tables with other columns": patch.object(product, "_GAIN_POWER", 0),
    "The gain for small tables": patch.object(product, "_SHARPENING", 0),
    "The tables' densities": patch.object(product, "_DIMENSION", 0),
    "The lean toward near tables": patch.object(product, "_nearness", ones),
    "Of that, the class shares'": patch.object(product, "_LOCAL_PRIOR", 0),
    "Each table's own constant": patch.object(product, "_ANCHOR", 1 / NOTHING),
}
OF_THE_LOCAL_MODEL = {
    "The trees": without_model("trees"),
    "The ridge": without_model("ridge"),
    "Its whitening": patch.object(local.RidgeBayes, "_whitened", lambda _, points: points),
    "The class densities": without_model("densities"),
    "The pull to the starting weights": patch.object(local, "_FIRMNESS", 0),
}


def draws() -> Iterator[TablesDraw]:
    for name in (*suite("development").values(), *OF_THE_PAPERS):
        data = load_dataset(name).at_most(MOST_ROWS, np.random.default_rng(0))
        for layout in USUAL_LAYOUTS:
            yield from (TablesDraw(data, layout, number, seed=0) for number in range(N_DRAWS))


def scores(draw: TablesDraw) -> Iterator[tuple[str, float, float]]:
    problem, rows = draw.problem()
    truth = draw.data.labels[rows]

    def fitted() -> DispersedClassifier:
        return DispersedClassifier().fit_tables(problem.tables, problem.target, accept=True)

    whole = fitted()
    for term, removal in ({"": nullcontext()} | OF_THE_RULE | OF_THE_LOCAL_MODEL).items():
        with removal:
            model = fitted() if term in OF_THE_LOCAL_MODEL else whole
            said = pd.DataFrame(model.predict_proba(problem.queries), columns=model.classes_)
        full = said.reindex(columns=draw.data.classes, fill_value=0).to_numpy()
        yield term, 100 * np.mean(full.argmax(axis=1) != truth), log_loss(full, truth)


def measure() -> list[dict[str, str]]:
    with one_thread():
        found = [(draw.layout, *score) for draw in draws() for score in scores(draw)]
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
