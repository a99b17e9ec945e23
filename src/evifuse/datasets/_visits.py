"""The column that names people although it is no identifier: an attribute, or an ignored one."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from evifuse.errors import InputError
from evifuse.local import repeated_visits, with_people
from evifuse.reading import Column, Sheet, typed_table
from evifuse.tabular import Table

_PEOPLE_A_CLASS = 2  # one for each side of a split; with fewer, the column respells the class


def ignored_columns(sheet: Sheet, columns: Sequence[Column], missing: list[str]) -> pd.DataFrame:
    """As text. A manifest may ignore a column that its file lacks."""
    found = [pd.DataFrame(index=range(len(sheet)))]
    unread = [column.model_copy(update={"role": "ignore"}) for column in columns]
    for j, column in enumerate(columns):
        if column.role == "ignore":
            text = Column(name=column.name, type="nominal", missing=column.missing)
            with suppress(InputError):
                found.append(typed_table(sheet, [*unread[:j], text, *unread[j + 1 :]], missing))
    return pd.concat(found, axis=1)


def visits_column(
    X: pd.DataFrame, table: Table, ignored: pd.DataFrame | None, n_classes: int
) -> pd.Series | None:
    """The one whose equal rows are near-duplicates in the attributes ``X``, which are ``table``."""
    searched = [(X, table)]
    if ignored is not None and not ignored.empty:
        searched.insert(0, (ignored, Table.of(ignored.astype(object).apply(_ranks))))
    for frame, candidates in searched:
        groups = repeated_visits(candidates, table)
        if groups is not None and len(np.unique(groups)) >= _PEOPLE_A_CLASS * n_classes:
            for j, values in enumerate(candidates.values.T):
                if (groups == with_people(table, values).groups).all():
                    return frame.iloc[:, j]
    return None


def _ranks(column: pd.Series) -> pd.Series:
    """Numbers go in their own order, by which a measurement is told from a name."""
    try:
        column = pd.to_numeric(column)
    except TypeError, ValueError:
        column = column.map(str, na_action="ignore")
    return column.rank(method="dense")
