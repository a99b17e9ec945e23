"""Rows that an identifier links, such as a patient's visits, and splits that keep them together."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evifuse.arrays import Indices, Mask
from evifuse.datasets._dataset import Dataset, draw_split
from evifuse.errors import InputError, listing
from evifuse.reading import counts_rows
from evifuse.tabular import fold

_LARGEST = 0.5  # of the rows; with a larger group, a split has no fair shares


def linked_rows(datasets: Sequence[Dataset]) -> list[Indices] | None:
    """Each data set's rows' groups, or None if no identifier repeats.

    Identifiers are matched across data sets by their column's name, or else if each has but one.
    """
    frames = [_identifiers(data) for data in datasets]
    by_name = any(frame.shape[1] > 1 for frame in frames)
    starts = np.cumsum([0, *map(len, frames)])
    n_rows, rows, keys = starts[-1], [], dict[tuple[str, str], int]()
    for start, frame in zip(starts, frames, strict=False):
        for name, column in frame.items():
            for row, value in column.dropna().items():
                key = (fold(name) if by_name else "", fold(value))
                rows.append((start + row, keys.setdefault(key, start + row)))
    if len(rows) == len(keys):
        return None
    links = coo_array((np.ones(len(rows)), tuple(np.transpose(rows))), (n_rows, n_rows))
    groups = connected_components(links, directed=False)[1]
    if np.bincount(groups).max() > _LARGEST * n_rows:
        names = dict.fromkeys(name for frame in frames for name in frame)
        raise InputError(
            f"the identifiers {listing(names)} link most rows to each other, so none can be held "
            "out; leave out one that names no single object (--ignore)"
        )
    return np.split(groups.astype(np.intp), starts[1:-1])


def split_groups(strata: Indices, groups: Indices, share: float, rng: np.random.Generator) -> Mask:
    """Mark this share of the groups' rows; each group counts in its first row's stratum."""
    _, firsts, group = np.unique(groups, return_index=True, return_inverse=True)
    n_marked = max(round(share * len(firsts)), len(np.unique(strata[firsts])))
    return np.isin(group, draw_split(strata[firsts], min(n_marked, len(firsts) - 1), rng)[0])


def _identifiers(data: Dataset) -> pd.DataFrame:
    """Without the counters of rows, if there are others: those would chain strangers together."""
    ids = pd.DataFrame(index=data.X.index) if data.ids is None else data.ids
    counters = [
        name for name, own in ids.select_dtypes("number").items() if counts_rows(own.to_numpy())
    ]
    return ids.drop(columns=counters) if len(counters) < ids.shape[1] else ids


def split_objects(data: Dataset, share: float, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """A stratified split with this share in its first part, which keeps linked rows together."""
    if (linked := linked_rows([data])) is None:
        return draw_split(data.labels, max(round(share * len(data.y)), len(data.classes)), rng)
    first = split_groups(data.labels, linked[0], share, rng)
    return np.flatnonzero(first), np.flatnonzero(~first)
