"""Do the masses of ``CredalFusion`` say more than its probabilities?"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import NearestNeighbors

from evifuse.arrays import Floats, Mask
from evifuse.credal import CredalFusion
from evifuse.datasets import Dataset
from evifuse.evaluation.repetitions import LabelsRepetition
from evifuse.tabular import NumericEncoder

DOMINANCE, BEST_SET = "masses: interval dominance", "probabilities: the best set"
SINGLE, BY_CLASSIFIER = "probabilities: one class", "its classifier alone: the best set"
FRAME, DOUBT, DISTANCE = (
    "mass on the frame",
    "1 − largest probability",
    "distance to the nearest labelled row",
)
_DECIMALS = 9  # so that scores which differ by rounding tie on every processor


def utility(sizes: Any) -> Any:
    """The discounted accuracy u65 of a set that holds the true class (Zaffalon and others, 2012).

    >>> utility(np.array([1, 2])).round(2).tolist()
    [1.0, 0.65]
    """
    return 1.6 / sizes - 0.6 / sizes**2


def best_sets(probabilities: Floats) -> Mask:
    """The sets of the highest expected utility, which hold the most probable classes."""
    order = np.argsort(-probabilities.round(_DECIMALS), axis=1, kind="stable")
    covered = np.take_along_axis(probabilities, order, axis=1).cumsum(axis=1)
    last = (covered * utility(np.arange(1, order.shape[1] + 1))).argmax(axis=1)
    return order.argsort(axis=1) <= last[:, None]


def of_sets(repetition: LabelsRepetition) -> list[dict[str, Any]]:
    """Each way to answer with a set of classes, by its utility and its size."""
    X, y, queries, truth = _rows(repetition)
    model = CredalFusion(random_state=0).fit(X, y, queries)
    ways = {
        DOMINANCE: model.predict_mass(queries).decide("interval_dominance"),
        BEST_SET: best_sets(model.predict_proba(queries)),
        SINGLE: model.predict(queries)[:, None] == model.classes_,
        BY_CLASSIFIER: best_sets(model.classifier_.model.predict_proba(queries)),
    }
    is_true = truth[:, None] == model.classes_
    return [
        {"dataset": repetition.data.name, "method": name}
        | {"utility": np.mean((sets & is_true).any(axis=1) * utility(sets.sum(axis=1)))}
        | {"set_size": sets.sum(axis=1).mean()}
        for name, sets in ways.items()
    ]


def of_unseen_class(repetition: LabelsRepetition) -> list[dict[str, Any]]:
    """The AUC with which each score finds the class of median size, which the model never saw."""
    if len(repetition.data.classes) < 3:
        return []
    X, y, queries, truth = _rows(repetition)
    is_unseen = truth == (unseen := _median_class(repetition.data))
    X, y = X[y != unseen], y[y != unseen]
    model = CredalFusion(random_state=0).fit(X, y, queries[~is_unseen])
    encoder = NumericEncoder(scale=True).fit(X)
    nearest = NearestNeighbors(n_neighbors=1, algorithm="ball_tree").fit(encoder.transform(X))
    scores = {
        FRAME: model.explain(queries)["ignorance"].to_numpy(),
        DOUBT: 1 - model.predict_proba(queries).max(axis=1),
        DISTANCE: nearest.kneighbors(encoder.transform(queries))[0][:, 0],
    }
    return [
        {"dataset": repetition.data.name, "method": name}
        | {"auc": roc_auc_score(is_unseen, score.round(_DECIMALS))}
        for name, score in scores.items()
    ]


def _median_class(data: Dataset) -> Any:
    return data.classes[np.argsort(np.bincount(data.labels), kind="stable")[len(data.classes) // 2]]


def _rows(repetition: LabelsRepetition) -> tuple[pd.DataFrame, Any, pd.DataFrame, Any]:
    problem, rows = repetition.problem()
    (table,) = problem.tables.values()
    y, truth = table[problem.target].to_numpy(), repetition.data.y.to_numpy()[rows]
    return table.drop(columns=problem.target), y, problem.queries, truth
