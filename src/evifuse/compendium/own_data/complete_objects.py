"""Labelled objects that span the tables, on which a fusion can be judged."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from evifuse.arrays import Indices
from evifuse.datasets import Dataset, read_query
from evifuse.dispersed import positions_of
from evifuse.errors import InputError, listing
from evifuse.reading import counts_rows, naming
from evifuse.tabular import Table, fold, matcher

_CHANCE = 1e-6  # of refusing new objects, which equal a table's rows as often as those each other


@dataclass(frozen=True)
class CompleteObjects:
    """``y`` is spelled as in the tables. Rows of one of the ``groups`` share an identifier."""

    X: pd.DataFrame
    y: pd.Series
    groups: Indices


def read_complete_objects(
    source: str,
    datasets: Sequence[Dataset],
    tables: Mapping[str, pd.DataFrame],
    target: str,
    reading: Mapping[str, Any],
    accept: Collection[str],
) -> CompleteObjects:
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
        classes = pd.unique(np.concatenate([table[target] for table in tables.values()]))
        positions = positions_of(y[known].tolist(), classes.tolist())
        y = pd.Series(np.where(positions < 0, y[known], classes[positions]))
        theirs = {
            name: own for data in datasets if data.ids is not None for name, own in data.ids.items()
        }
        ids = query.identifiers(theirs)[known]
        ids = ids[[name for name in ids if fold(name) not in map(fold, reading.get("ignore", ()))]]
        _refuse_trained_on(ids, datasets)
        for name, table in tables.items():
            _refuse_copies(Table.of(query.X), Table.of(table.drop(columns=target)), name)
    groups = pd.factorize(ids.iloc[:, 0])[0] if ids.shape[1] else np.full(len(y), -1)
    groups = np.where(groups < 0, len(y) + np.arange(len(y)), groups)
    return CompleteObjects(query.X[known].reset_index(drop=True), y, groups)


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
