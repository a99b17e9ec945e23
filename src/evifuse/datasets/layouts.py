"""Ways to cut one table's rows and columns into local tables."""

from typing import Literal, get_args

import numpy as np

from evifuse.arrays import Indices, Labels
from evifuse.cluster import assign, refine
from evifuse.dispersed import disperse
from evifuse.errors import InputError, unknown
from evifuse.tabular import NumericEncoder, Table

Layout = Literal["paper", "apart", "overlap", "skewed", "shifted", "overlap_20", "skewed_20"]
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
USUAL_LAYOUTS = LAYOUTS[:4]
INDEPENDENT = LAYOUTS[1:]
"""The layouts in which no row is in two tables, as with tables that were collected apart."""

_SHARE_OF_COLUMNS = {"overlap": 0.6, "skewed": 1.0, "shifted": 0.8}  # in each table
_MOVED = 0.1  # of the rows, so that the clusters' tables are not wholly apart
_K_MEANS_STEPS = 20
_CONCENTRATION = 0.5  # of the Dirichlet draw; below 1, a few tables get most of a class
_FEWEST_ROWS = 5


def cut(
    table: Table, labels: Labels, layout: Layout, rng: np.random.Generator, n_tables: int = 5
) -> list[tuple[Indices, Indices]]:
    """Each table's rows and columns. Every row and column is in some table.

    - "paper": every table has all the rows, and its columns from :func:`disperse`.
    - "apart": those columns, but each table has its own rows.
    - "overlap": its own rows, and 60% of the columns.
    - "skewed": all the columns, but each class is shared out unevenly, so that small tables and
      absent classes occur.
    - "shifted": 80% of the columns, and the rows of one k-means cluster, so that the tables see
      different populations. A tenth of the rows go to a random table.
    - "overlap_20" and "skewed_20": those two layouts with 20 tables.

    >>> table = Table.of(np.eye(40, 10))
    >>> tables = cut(table, np.arange(40) % 2, "overlap", np.random.default_rng(0))
    >>> [(len(rows), len(columns)) for rows, columns in tables][:2]
    [(8, 6), (8, 6)]
    """
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    kind, _, fixed = layout.partition("_")
    n_tables = int(fixed or n_tables)
    if kind != "paper" and len(labels) < _FEWEST_ROWS * n_tables:
        raise InputError(f"{n_tables} tables need {_FEWEST_ROWS * n_tables} training rows")
    n_columns, share = len(table.attributes), _SHARE_OF_COLUMNS.get(kind)
    size = None if share is None else max(round(share * n_columns), 1)
    columns = disperse(n_columns, n_tables, rng, size)
    if kind == "paper":
        return [(np.arange(len(labels)), own) for own in columns]
    if kind == "skewed":
        owners = _skewed_owners(labels, n_tables, rng)
    elif kind == "shifted":
        owners = _shifted_owners(table, n_tables, rng)
    else:
        owners = rng.permutation(len(labels)) % n_tables
    while (sizes := np.bincount(owners, minlength=n_tables)).min() < _FEWEST_ROWS:
        owners[rng.choice(np.flatnonzero(owners == sizes.argmax()))] = sizes.argmin()
    return [(np.flatnonzero(owners == i), own) for i, own in enumerate(columns)]


def _skewed_owners(labels: Labels, n_tables: int, rng: np.random.Generator) -> Indices:
    owners = np.empty(len(labels), dtype=np.intp)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        shares = rng.dirichlet(np.full(n_tables, _CONCENTRATION))
        owners[members] = rng.choice(n_tables, len(members), p=shares)
    return owners


def _shifted_owners(table: Table, n_tables: int, rng: np.random.Generator) -> Indices:
    """By our own k-means steps, whose result is the same on every processor."""
    points = NumericEncoder(scale=True).fit_transform(table).astype(np.float32)
    centres = points[rng.choice(len(points), n_tables, replace=False)]
    by_column, columns = np.ascontiguousarray(points.T), np.arange(points.shape[1])
    refine(by_column, columns, centres, _K_MEANS_STEPS)
    moved = rng.random(len(points)) < _MOVED
    anywhere = rng.integers(n_tables, size=len(points))
    return np.where(moved, anywhere, assign(by_column, columns, centres))
