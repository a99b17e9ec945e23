"""Which rows are of one person. A model that is judged on its own rows must hold them out whole."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_consistent_length, column_or_1d

from evifuse.arrays import Floats, Indices
from evifuse.tabular import Table

_FEWEST_PEOPLE = 10  # a column with fewer values is a category, however alike its rows are
_FEWEST_PAIRS = 10  # of rows with the same value; fewer could be alike by chance
_MOST_ROWS = 2000  # that are compared, in the order of the column's values
_MOST_COLUMNS = 64  # in which they are compared
_MOST_CANDIDATES = 200  # beyond this, the whole numbers are counts, such as of genes or words
_NEAR = 0.3  # of the squared distance between different people: the visits correlate by 0.7 or more


def with_people(table: Table, groups: Any = None) -> Table:
    """The table with its ``groups``: the given ones, those that it has, or those that it shows."""
    if groups is not None:
        check_consistent_length(table.values, groups := column_or_1d(np.asarray(groups, object)))
        return replace(table, groups=_numbered(groups))
    if table.groups is not None:
        return table
    found = repeated_visits(table, table)
    return replace(table, groups=np.arange(len(table)) if found is None else found)


def repeated_visits(candidates: Table, attributes: Table) -> Indices | None:
    """The groups of the candidate column whose equal rows are near-duplicates in the others.

    The rows are put in the column's order, so that a measurement which merely correlates with the
    others does not count: its neighbouring values have rows that are just as alike.
    """
    values = candidates.values
    whole = np.flatnonzero(~(values[:_MOST_ROWS] % 1 > 0).any(axis=0))
    others = np.unique(np.linspace(0, len(attributes.attributes) - 1, _MOST_COLUMNS, dtype=int))
    if len(whole) > _MOST_CANDIDATES:
        whole = whole[candidates.is_nominal[whole] | np.isin(whole, [0, values.shape[1] - 1])]
    ratios = {}
    for j in whole[:_MOST_CANDIDATES]:
        compared = [k for k in others if attributes.attributes[k] != candidates.attributes[j]]
        if compared and len(pd.unique(values[:, j])) >= _FEWEST_PEOPLE:
            rows = np.argsort(values[:, j], kind="stable")[:_MOST_ROWS]
            ratios[j] = _distance_ratio(values[rows, j], attributes.take(rows).select(compared))
    best = min(ratios, key=ratios.__getitem__, default=None)
    return None if best is None or ratios[best] > _NEAR else _numbered(values[:, best])


def visit_weights(groups: Indices | None, n_rows: int) -> Floats:
    """One over the number of each row's person's rows."""
    if groups is None:
        return np.ones(n_rows)
    _, person, visits = np.unique(groups, return_inverse=True, return_counts=True)
    return 1 / visits[person]


def _distance_ratio(keys: Floats, rows: Table) -> float:
    """Of successive rows with the same key to those with different ones; the columns' median."""
    same, different = np.diff(keys) == 0, np.diff(keys) > 0
    if same.sum() < _FEWEST_PAIRS or different.sum() < _FEWEST_PEOPLE - 1:
        return np.inf
    steps = np.diff(rows.values, axis=0)
    squared = np.nan_to_num(np.where(rows.is_nominal, np.sign(steps), steps)) ** 2
    known = ~np.isnan(steps)
    within, between = (
        pairs @ squared / (pairs @ known.astype(float)).clip(1) for pairs in (same, different)
    )
    varies = between > 0
    return float(np.median(within[varies] / between[varies])) if varies.any() else np.inf


def _numbered(names: Any) -> Indices:
    """A row without a name is a person of its own."""
    codes = pd.factorize(names)[0]
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
