"""What the rounds hand to each other. It may come from a stranger, so it checks itself."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from evifuse.arrays import Floats

type Sums = dict[str, Floats]
"""One site's answer to a round. The sites' arrays add up to those of all their rows."""

BLOCK_ROWS = 2048
"""So many rows are encoded at once, which keeps a site's memory from growing with its rows."""


class Record(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, arbitrary_types_allowed=True, frozen=True
    )


def check_array(array: NDArray[Any], *shape: int, dtype: Any = np.float64) -> None:
    if array.shape != shape or array.dtype != dtype or not np.isfinite(array).all():
        raise ValueError(f"an array is not of {shape} finite numbers")


def added(sums: Iterable[Sums]) -> Sums:
    totals: Sums = {}
    for own in sums:
        totals = totals or {name: np.zeros(array.shape) for name, array in own.items()}
        for name, array in own.items():
            totals[name] += array
    return totals


def triangle(matrix: Floats) -> Floats:
    """Half of a symmetric matrix, which is all that has to travel."""
    return matrix[np.tri(len(matrix), dtype=bool)]


def symmetric(half: Floats) -> Floats:
    """Undo ``triangle``."""
    size = int(np.sqrt(2 * len(half)))
    matrix, lower = np.empty((size, size)), np.tri(size, dtype=bool)
    matrix[lower] = matrix.T[lower] = half
    return matrix
