"""Fit on 500 and predict 5,000 × 24, in 4 classes of 3 blobs each; K = 5, or 12 prototypes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


def data(kind: str, scale: float) -> tuple[Any, ...]:
    rng, n = np.random.default_rng(0), round(500 * scale)
    blob = rng.integers(12, size=11 * n)
    X, y = rng.normal(rng.normal(0, 0.7, (12, 24))[blob]), blob % 4
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    return X[:n], y[:n], X[n:], y[n:]


def ours(kind: str, *split: Any) -> Callable[[], Any]:
    from evifuse.evidential import EvidentialKNN, EvidentialNetwork

    return partial(
        _hits, EvidentialKNN(5) if kind == "knn" else EvidentialNetwork(12, random_state=0), *split
    )


def peers(kind: str, *split: Any) -> dict[str, Callable[[], Any]]:
    from evtools.classifiers import ENN, EkNN

    return {
        "evtools-dst": partial(_hits, EkNN(5) if kind == "knn" else ENN(12, random_state=0), *split)
    }


def _hits(model: Any, X: Any, y: Any, X_new: Any, y_new: Any) -> Any:
    return model.fit(X, y).predict(X_new) == y_new
