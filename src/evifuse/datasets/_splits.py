"""The one splitter. Rows that an identifier links, such as a patient's visits, stay together."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from evifuse.arrays import Indices
from evifuse.errors import InputError, listing
from evifuse.reading import counts_rows
from evifuse.tabular import fold

_LARGEST = 0.5  # of the rows; with a larger group, a split has no fair shares


def split_rows(
    strata: Indices, share: float, rng: np.random.Generator, groups: Indices | None = None
) -> tuple[Indices, Indices]:
    """About this share of the rows, with some of each stratum; and the rest.

    Each of the ``groups`` goes to one side whole, and counts in its first row's stratum.
    """
    everyone = np.arange(len(strata)) if groups is None else groups
    _, firsts, group = np.unique(everyone, return_index=True, return_inverse=True)
    size = max(round(share * len(firsts)), len(np.unique(strata[firsts])))
    chosen = np.isin(group, sample_rows(strata[firsts], min(size, len(firsts) - 1), rng))
    return np.flatnonzero(chosen), np.flatnonzero(~chosen)


def sample_rows(strata: Indices, size: int, rng: np.random.Generator) -> Indices:
    """Each stratum keeps its share, and has a row. Unlike scikit-learn, this takes one of one."""
    position = np.empty(len(strata))
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        place = rng.permutation(len(members))
        position[members] = np.where(place == 0, -1, (place + 0.5) / len(members))
    return np.sort(np.lexsort((rng.random(len(strata)), position))[:size])


def linking_identifiers(ids: pd.DataFrame) -> pd.DataFrame:
    """Without the counters of rows, if there are others: those would link different people."""
    counters = [
        name for name, own in ids.select_dtypes("number").items() if counts_rows(own.to_numpy())
    ]
    return ids.drop(columns=counters) if len(counters) < ids.shape[1] else ids


def linked_rows(ids: pd.DataFrame) -> Indices | None:
    """Each row's group, or None if no identifier repeats."""
    n_rows, rows, keys = len(ids), [], dict[tuple[object, str], int]()
    for name, column in linking_identifiers(ids).reset_index(drop=True).items():
        for row, value in column.dropna().items():
            rows.append((row, keys.setdefault((name, fold(value)), row)))
    if len(rows) == len(keys):
        return None
    links = coo_array((np.ones(len(rows)), tuple(np.transpose(rows))), (n_rows, n_rows))
    groups = connected_components(links, directed=False)[1]
    if np.bincount(groups).max() > _LARGEST * n_rows:
        raise InputError(
            f"the identifiers {listing(ids)} link most rows to each other, so none can be held "
            "out; leave out one that names no single object (--ignore)"
        )
    return groups.astype(np.intp)
