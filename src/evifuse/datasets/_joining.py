"""Data sets with sites: from several owners' tables, or from a column that names them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from evifuse.datasets._dataset import Dataset
from evifuse.datasets._sources import local_tables
from evifuse.datasets._splits import linking_identifiers
from evifuse.errors import InputError, unknown
from evifuse.tabular import fold, matcher, unify

_TEST = "the test objects"


def joined(datasets: Sequence[Dataset], test: Dataset | None = None) -> Dataset:
    """Each table is a site. The rows of ``test`` follow, as the fixed test part."""
    tables, target = local_tables(datasets, unlabelled=True)
    ids = _identifiers(datasets)
    if test is not None:
        tables[_TEST] = test.X.assign(**{target: test.y})
        ids = pd.concat([ids, _naming_people(test).add_prefix(_TEST)])
    rows = pd.concat(_in_one_spelling(tables, target))
    sites = pd.Series(rows.index.get_level_values(0))
    rows = rows.reset_index(drop=True)
    is_test = None if test is None else sites == _TEST
    whole = Dataset(datasets[0].name, rows.drop(columns=target), rows[target], None, is_test, sites)
    data = whole.labelled()
    ids = ids.reset_index(drop=True).reindex(data.y.index)
    # A person may have but one row in each table, which only the tables together show.
    ignored = _stacked(datasets, [d.X[[]] if d.ignored is None else d.ignored for d in datasets])
    return replace(
        data,
        ids=ids if ids.shape[1] else None,
        ignored=ignored.reset_index(drop=True).reindex(data.y.index),
        is_bundled=all(one.is_bundled for one in datasets),
    )


def _naming_people(data: Dataset) -> pd.DataFrame:
    ids = pd.concat([data.X[[]], data.ids, data.visits], axis=1)
    return linking_identifiers(ids)


def _identifiers(datasets: Sequence[Dataset]) -> pd.DataFrame:
    """Matched across the data sets by their column's name, or else if each has but one."""
    frames = list(map(_naming_people, datasets))
    names = [name for frame in frames for name in frame]
    by_name = any(frame.shape[1] > 1 for frame in frames)
    return _stacked(
        datasets,
        [
            frame.rename(columns=lambda name: fold(name if by_name else names[0]))
            for frame in frames
        ],
    )


def _stacked(datasets: Sequence[Dataset], frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Each data set's frame, with its rows in the order of its tables."""
    return pd.concat(
        frame.astype(object).loc[table.index]
        for data, frame in zip(datasets, frames, strict=True)
        for table in data.local_tables().values()
    )


def _in_one_spelling(tables: Mapping[str, pd.DataFrame], target: str) -> dict[str, pd.DataFrame]:
    """Respell columns, classes and categories alike, so that the rows can be pooled."""
    names = unify([list(table) for table in tables.values()])
    frames = [
        table.set_axis(own, axis=1) for table, own in zip(tables.values(), names, strict=True)
    ]
    for name in dict.fromkeys(name for own in names for name in own):
        holders = [frame for frame in frames if name in frame]
        if any(frame[name].dtype.kind == "O" for frame in holders):
            columns = [frame[name].astype("category") for frame in holders]
            spelled = unify([list(map(str, column.cat.categories)) for column in columns])
            levels = list(dict.fromkeys(level for own in spelled for level in own))
            ordered = spelled[0] == levels and columns[0].cat.ordered
            for frame, column, own in zip(holders, columns, spelled, strict=True):
                text = column.cat.rename_categories(own).astype("str")
                frame[name] = text if name == target else pd.Categorical(text, levels, ordered)
    return dict(zip(tables, frames, strict=True))


def with_sites(data: Dataset, site: Hashable) -> Dataset:
    """The data set with the values of one of its columns as its sites."""
    columns = pd.concat([data.X, data.ids], axis=1)
    if (position := matcher(list(columns))(site)) is None:
        if data.sites is not None:  # its manifest names them
            return data
        raise InputError(f"{data.name}: {unknown('site column', site, columns)}")
    sites = columns.iloc[:, position]
    if sites.isna().any():
        raise InputError(f"{data.name}: {sites.isna().sum()} rows have no value in {site!r}")
    ids = None if data.ids is None else data.ids.drop(columns=sites.name, errors="ignore")
    X = data.X.drop(columns=sites.name, errors="ignore")
    return replace(data, X=X, ids=ids, sites=sites.astype("str"), unlabelled=None)
