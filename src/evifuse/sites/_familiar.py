"""Refuse a query's column that seems to mean something else than in the tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from evifuse.errors import TablesDisagreeError, listing
from evifuse.local import evident_codes
from evifuse.tabular import fold

_FEWEST_ROWS = 3  # one or two odd objects are no reason to refuse
_MANY_ROWS, _SEVERE = 10, 2  # fewer rows, some within this factor of the range, are severe cases
_MOST_OUTSIDE = 0.75  # of the rows; in another unit, the smallest values may still lie inside
_MOST_CODES, _CODES_OUTSIDE = 10, 0.15  # a scale of codes that is shifted by one loses a fifth
_CHANCE = 1e-3  # of refusing a query that is like its tables, over all its columns


def check_familiar(name: str, values: Any, tables: Sequence[Any], n_columns: int) -> None:
    """``tables`` are that column of each table. Dates pass, as new objects have new ones."""
    if isinstance(values, pd.Categorical):
        found = _unseen(values, tables)
    else:
        found = _out_of_range(values, tables) if values.dtype.kind != "M" else None
    if found is not None:
        n_odd, n_rows, usual_share, contrast = found
        if n_odd >= _FEWEST_ROWS and bdtrc(n_odd - 1, n_rows, usual_share) < _CHANCE / n_columns:
            problem = f"the query and the tables disagree on column {name!r}: {contrast}"
            raise TablesDisagreeError(problem, name)


def _out_of_range(values: Any, tables: Sequence[Any]) -> tuple[int, int, float, str] | None:
    """The odd rows, all rows, the share of odd rows that chance gives, and both in words."""
    tables = [table for table in tables if table.dtype.kind in "fiu"]
    known, values = np.concatenate(tables, dtype=float), values[~np.isnan(values)]
    low, high = np.fmin.reduce(known), np.fmax.reduce(known)
    values = values[~evident_codes(values[:, None], low[None], high[None])[:, 0]]
    n_odd = int(np.count_nonzero((values < low) | (values > high)))
    if not low < high or n_odd <= _CODES_OUTSIDE * len(values):
        return None
    counts = np.unique(known[~np.isnan(known)], return_counts=True)[1]
    are_codes = len(counts) <= _MOST_CODES and min(counts[0], counts[-1]) >= _FEWEST_ROWS
    reach = np.multiply.outer([low, high], [_SEVERE, 1 / _SEVERE])
    are_severe = n_odd < _MANY_ROWS and ((values >= reach.min()) & (values <= reach.max())).any()
    if not are_codes and (are_severe or n_odd <= _MOST_OUTSIDE * len(values)):
        return None
    contrast = (
        f"it holds numbers from {values.min():.4g} to {values.max():.4g}, "
        f"and they from {low:.4g} to {high:.4g}"
    )
    return n_odd, len(values), 2 / (np.count_nonzero(~np.isnan(known)) + 1), contrast


def _unseen(values: pd.Categorical, tables: Sequence[Any]) -> tuple[int, int, float, str] | None:
    levels = {level for table in tables for level in pd.unique(table) if not pd.isna(level)}
    if not levels or not set(map(fold, levels)).isdisjoint(map(fold, values.categories)):
        return None
    counts = pd.concat([pd.Series(table, dtype=object) for table in tables]).value_counts()
    n_rows = int(values.notna().sum())
    contrast = (
        f"it holds the categories {listing(values.categories)}, and they {listing(counts.index)}"
    )
    # By Good and Turing, new categories are as common as those that were seen once.
    return n_rows, n_rows, ((counts == 1).sum() + 1) / (counts.sum() + 1), contrast
