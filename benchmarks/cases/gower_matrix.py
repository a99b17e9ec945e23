"""2,000 × 5,000 distances, from DataFrames with 10 numeric and 10 text columns."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd


def data(scale: float) -> tuple[Any, ...]:
    rng, n = np.random.default_rng(0), round(2000 * scale)
    frame = pd.DataFrame(rng.random((5000 + n, 10))).add_prefix("n")
    frame.iloc[:2] = [[0.0] * 10, [1.0] * 10]  # the same ranges with or without the queries
    for j in range(10):
        frame[f"c{j}"] = rng.choice(list("abcde"), len(frame))
    return frame[5000:], frame[:5000]


def ours(X: Any, Y: Any) -> Callable[[], Any]:
    from evifuse.neighbors import gower_distances

    return partial(gower_distances, X, Y)


def peers(X: Any, Y: Any) -> dict[str, Callable[[], Any]]:
    from gower_exp import gower_matrix

    return {"gower-exp": partial(gower_matrix, X, Y)}
