"""Four ways to cut one table's rows and columns into local tables."""

from typing import Literal, get_args

import numpy as np

from evifuse.arrays import Indices, Labels
from evifuse.dispersed import disperse
from evifuse.errors import InputError, unknown

Layout = Literal["paper", "apart", "overlap", "skewed"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
INDEPENDENT = LAYOUTS[1:]
"""The layouts in which no row is in two tables, as with tables that were collected apart."""

_OVERLAP = 0.6  # of the columns, in each table
_CONCENTRATION = 0.5  # of the Dirichlet draw; below 1, a few tables get most of a class
_FEWEST_ROWS = 5


def cut(
    labels: Labels, n_columns: int, layout: Layout, rng: np.random.Generator, n_tables: int = 5
) -> list[tuple[Indices, Indices]]:
    """Each table's rows and columns. Every row and column is in some table.

    - "paper": every table has all the rows, and its columns from :func:`disperse`.
    - "apart": those columns, but each table has its own rows.
    - "overlap": its own rows, and 60% of the columns.
    - "skewed": all the columns, but each class is shared out unevenly, so that small tables and
      absent classes occur.

    >>> tables = cut(np.arange(40) % 2, 10, "overlap", np.random.default_rng(0))
    >>> [(len(rows), len(columns)) for rows, columns in tables][:2]
    [(8, 6), (8, 6)]
    """
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    if layout != "paper" and len(labels) < _FEWEST_ROWS * n_tables:
        raise InputError(f"{n_tables} tables need {_FEWEST_ROWS * n_tables} training rows")
    sizes = {"overlap": max(round(_OVERLAP * n_columns), 1), "skewed": n_columns}
    columns = disperse(n_columns, n_tables, rng, sizes.get(layout))
    if layout == "paper":
        return [(np.arange(len(labels)), own) for own in columns]
    if layout == "skewed":
        owners = _skewed_owners(labels, n_tables, rng)
    else:
        owners = rng.permutation(len(labels)) % n_tables
    return [(np.flatnonzero(owners == table), own) for table, own in enumerate(columns)]


def _skewed_owners(labels: Labels, n_tables: int, rng: np.random.Generator) -> Indices:
    owners = np.empty(len(labels), dtype=np.intp)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        shares = rng.dirichlet(np.full(n_tables, _CONCENTRATION))
        owners[members] = rng.choice(n_tables, len(members), p=shares)
    while (sizes := np.bincount(owners, minlength=n_tables)).min() < _FEWEST_ROWS:
        owners[rng.choice(np.flatnonzero(owners == sizes.argmax()))] = sizes.argmin()
    return owners
