"""1,000 queries against 20,000 rows of 10 numeric and 10 nominal columns; k = 5, 4 classes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def data(missing: float, scale: float) -> tuple[Any, ...]:
    rng, n = np.random.default_rng(0), round(20_000 * scale) + 1000
    numbers = rng.random((n, 10))
    numbers[[1000, 1001]] = [[0], [1]]
    return numbers, rng.integers(5, size=(n, 10)), rng.integers(4, size=n - 1000)


def ours(missing: float, numbers: Any, codes: Any, y: Any) -> Callable[[], Any]:
    from evifuse.neighbors import GowerKNN

    frame = pd.concat(
        [pd.DataFrame(numbers), pd.DataFrame(codes).astype("category")], axis=1, ignore_index=True
    )
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < missing)
    queries, table = frame[:1000], frame[1000:]
    return lambda: GowerKNN(5).fit(table, y).class_scores(queries)


def peers(missing: float, numbers: Any, codes: Any, y: Any) -> dict[str, Callable[[], Any]]:
    """SciPy cannot skip missing cells, so it always gets the complete table."""
    from scipy.spatial.distance import cdist

    def run() -> Any:
        scores, floats = np.empty((1000, 4)), codes.astype(float)
        for label in range(4):
            own = [part[1000:][y == label] for part in (numbers, floats)]
            step = max(2**17 // len(own[0]), 8)
            for start in range(0, 1000, step):
                rows = slice(start, min(start + step, 1000))
                distance = cdist(numbers[rows], own[0], "cityblock")
                distance += 10 * cdist(floats[rows], own[1], "hamming")
                scores[rows, label] = 1 - np.partition(distance, 4)[:, :5].mean(axis=1) / 20
        return scores

    return {"SciPy": run}
