"""Labelled objects that span the tables, on which a fusion can be judged."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from evifuse.datasets import Dataset, read_query
from evifuse.errors import InputError, listing
from evifuse.reading import counts_rows, naming
from evifuse.sites import positions_of
from evifuse.tabular import Table, fold, matcher

_CHANCE = 1e-6  # of refusing new objects, which equal a table's rows as often as those each other


def read_complete_objects(
    source: str,
    datasets: Sequence[Dataset],
    whole: Dataset,
    reading: Mapping[str, Any],
    accept: Collection[str],
) -> Dataset:
    """``whole`` is the ``datasets`` joined; the classes are spelled as there."""
    target, classes = str(whole.y.name), whole.classes
    tables = {name: rows.dropna(axis=1, how="all") for name, rows in whole.local_tables().items()}
    query = read_query(source, datasets, reading, accept=accept)
    with naming(Path(source)):
        find = matcher(list(query.X))
        for name, table in tables.items():
            if all(find(column) is None for column in table):
                raise InputError(
                    f"it has none of the columns of {name!r}, so that has no part in it"
                )
        y = query.classes(target).astype("str")
        known = y.notna().to_numpy()
        positions = positions_of(y[known].tolist(), classes.tolist())
        y = pd.Series(np.where(positions < 0, y[known], classes[positions]))
        theirs = {
            name: own for data in datasets if data.ids is not None for name, own in data.ids.items()
        }
        left_out = [name for data in datasets if data.ignored is not None for name in data.ignored]
        ids = query.identifiers([*theirs, *left_out])[known]
        unwanted = set(map(fold, [*left_out, *reading.get("ignore", ())]))
        ignored = ids[[name for name in ids if fold(name) in unwanted]]
        ids = ids.drop(columns=ignored.columns)
        _refuse_trained_on(ids, datasets)
        for name, table in tables.items():
            _refuse_copies(Table.of(query.X), Table.of(table.drop(columns=target)), name)
    X, people, ignored = (
        part.reset_index(drop=True) for part in (query.X[known], ids.iloc[:, :1], ignored)
    )
    return Dataset(source, X, y.rename(target), people, notes=query.sheet.notes, ignored=ignored)


def _refuse_trained_on(ids: pd.DataFrame, datasets: Sequence[Dataset]) -> None:
    """Counters of rows begin anew in each file, and so name no one."""
    find = matcher(list(ids))
    for data in datasets:
        for name, own in () if data.ids is None else data.ids.items():
            counts = own.dtype.kind in "fi" and counts_rows(own.to_numpy())
            if (position := find(name)) is not None and not counts:
                tested = set(map(fold, ids.iloc[:, position].dropna()))
                if both := sorted(
                    value for value in own.dropna().astype(str) if fold(value) in tested
                ):
                    raise InputError(
                        f"its {name!r} {listing(dict.fromkeys(both), 3)} are in "
                        f"{data.name!r} too; test on other objects or, if these are others, "
                        f"pass --ignore {name!r}"
                    )


def _refuse_copies(test: Table, table: Table, name: str) -> None:
    shared = table.select([j for j, at in enumerate(test.locate(table)) if at is not None])
    ours, theirs = (
        pd.util.hash_pandas_object(pd.DataFrame(own.values + 0.0).fillna(np.inf), index=False)
        for own in (test.conform(shared, lenient=shared.names), shared)
    )
    n_copies = int(ours.isin(theirs).sum())
    # Doubled, as the test objects may come from elsewhere.
    usual = min(2 * (theirs.duplicated(keep=False).sum() + 1) / (len(theirs) + 1), 1)
    if n_copies and bdtrc(n_copies - 1, len(ours), usual) < _CHANCE:
        raise InputError(f"{n_copies} of its rows are in {name!r} too; test on other objects")
