"""Spread a table's attributes over local tables, as the 2021 paper's experiments do."""

from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from evifuse.arrays import Indices


def disperse(
    n_attributes: int,
    n_tables: int,
    rng: np.random.Generator,
    table_size: int | None = None,
) -> list[Indices]:
    """Each table's attribute positions: every attribute is in some table, and some are shared.

    By default a table has ``round(p / L × (1 + L / 11))`` of the p attributes, at least 2.

    >>> [len(table) for table in disperse(18, 3, np.random.default_rng(0))]
    [8, 8, 8]
    """
    check_scalar(n_tables, "n_tables", Integral, min_val=1)
    if table_size is None:
        table_size = max(round(n_attributes / n_tables * (1 + n_tables / 11)), 2)
    size = min(check_scalar(table_size, "table_size", Integral, min_val=1), n_attributes)
    order = rng.permutation(n_attributes)
    tables = []
    for position in range(n_tables):
        own = order[position::n_tables]
        shared = rng.choice(np.setdiff1d(order, own), max(size - len(own), 0), replace=False)
        tables.append(np.sort(np.concatenate([own, shared])))
    return tables
