"""Which of an object's values moved its decision."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Indices
from evifuse.tabular import Table

_NAMED = 3
_NOTABLE = 0.005  # in probability; a smaller effect is not named
_BLOCK_NUMBERS = 2**22  # in the copies of the query that are predicted at once


def column_effects(
    predict_proba: Callable[[Table], Floats],
    query: Table,
    used: Sequence[int],
    chosen: Indices,
) -> pd.DataFrame:
    """The fall in the chosen class's probability as each of the ``used`` columns is withheld."""
    columns, n = sorted(used), len(query)

    def without(some: Sequence[int]) -> Floats:
        copies = np.tile(query.values, (len(some), 1, 1))
        copies[np.arange(len(some)), :, some] = np.nan
        predicted = predict_proba(replace(query, values=copies.reshape(len(some) * n, -1)))
        return predicted.reshape(len(some), n, -1)[:, np.arange(n), chosen]

    step = max(_BLOCK_NUMBERS // query.values.size, 1)
    withheld = np.vstack([without(columns[i : i + step]) for i in range(0, len(columns), step)])
    effects = (predict_proba(query)[np.arange(n), chosen] - withheld).T.round(12)
    names = np.array([str(query.attributes[j].name) for j in columns])
    largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :_NAMED]
    moved_by = [
        "|".join(names[top[np.abs(own[top]) >= _NOTABLE]])
        for own, top in zip(effects, largest, strict=True)
    ]
    frame = pd.DataFrame(effects, columns=[f"effect:{name}" for name in names])
    return pd.concat([pd.Series(moved_by, name="moved_by"), frame], axis=1)
