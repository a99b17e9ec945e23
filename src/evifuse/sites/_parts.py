"""Turn users' DataFrames into local tables."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evifuse.arrays import Labels
from evifuse.errors import InputError, listing, unknown
from evifuse.limits import check_limit
from evifuse.local import with_people
from evifuse.tabular import Attribute, Table, as_frame, fold, matcher


class Part(NamedTuple):
    """A local table's labelled rows, their classes, and its rows without a class."""

    table: Table
    y: Any
    unlabelled: Table | None = None


Parts = dict[str, Part]


def local_parts(tables: Any, target: Hashable, groups: Any = None) -> Parts:
    """From a list or a mapping of any frames. Each table's rows are grouped by their people.

    ``groups`` is a column's name, or an array for each table in the same list or mapping.
    """
    frames, parts = _named_frames(tables), {}
    if not (groups is None or isinstance(groups, str | int | Mapping)):
        if len(groups) != len(frames):
            raise InputError("groups is a column's name, or an array for each table")
        groups = dict(zip(frames, groups, strict=True))
    if isinstance(groups, str | int) and all(
        _find(frame, groups) is None for frame in frames.values()
    ):
        raise unknown("groups column", groups, next(iter(frames.values())).columns)
    for name, frame in frames.items():
        people = groups.get(name) if isinstance(groups, Mapping) else None
        if isinstance(groups, str | int) and (column := _find(frame, groups)) is not None:
            people, frame = frame[column], frame.drop(columns=column)
        parts[str(name)] = _labelled(name, frame, target, people)
    return _knowing_lookalikes(parts)


def _find(frame: pd.DataFrame, name: Hashable) -> Hashable | None:
    position = frame.columns.get_loc(name) if name in frame else matcher(list(frame.columns))(name)
    return None if position is None else frame.columns[position]


def _named_frames(tables: Any) -> dict[str, pd.DataFrame]:
    """A list or a mapping of any data frames, as a mapping of pandas'."""
    if as_frame(tables) is not None:
        raise InputError("fit_tables takes a list or a mapping of DataFrames")
    if not isinstance(tables, Mapping):
        tables = {f"table_{i}": table for i, table in enumerate(tables, start=1)}
    check_limit("tables", len(tables))
    frames = {name: as_frame(table) for name, table in tables.items()}
    if not frames or any(frame is None for frame in frames.values()):
        raise InputError("fit_tables takes a list or a mapping of DataFrames")
    return frames


def _labelled(name: str, frame: pd.DataFrame, target: Hashable, people: Any) -> Part:
    if (column := _find(frame, target)) is None:
        raise InputError(f"table {name!r}: {unknown('class column', target, frame.columns)}")
    try:
        whole, known = Table.of(frame.drop(columns=column)), frame[column].notna().to_numpy()
        if known.all():
            return Part(with_people(whole, people), frame[column])
        if not known.any():
            raise InputError(f"its class column {column!r} is empty")
        return Part(
            with_people(whole, people).take(known), frame[column][known], whole.take(~known)
        )
    except InputError as error:
        raise InputError(f"table {name!r}: {error}") from None


def _knowing_lookalikes(parts: Parts) -> Parts:
    """Teach each table the spellings that another tells apart.

    A table that holds only ``AA`` would otherwise take a query's ``aa`` for it.
    """
    told_apart: dict[str, dict[Hashable, None]] = {}
    for part in parts.values():
        for attribute in (one for one in part.table.attributes if one.levels):
            counts = Counter(map(fold, attribute.levels))
            twins = dict.fromkeys(level for level in attribute.levels if counts[fold(level)] > 1)
            told_apart.setdefault(fold(attribute.name), {}).update(twins)

    if not any(told_apart.values()):
        return parts

    def informed(attribute: Attribute) -> Attribute:
        twins = told_apart.get(fold(attribute.name), {}) if attribute.kind == "nominal" else {}
        return replace(attribute, levels=tuple(dict.fromkeys([*attribute.levels, *twins])))

    def taught(table: Table) -> Table:
        return replace(table, attributes=tuple(map(informed, table.attributes)))

    return {name: part._replace(table=taught(part.table)) for name, part in parts.items()}


_LEAST_KNOWN = 0.8  # of labelled objects; below it, their classes are coded otherwise


def positions_of(truth: Sequence[Hashable], classes: Sequence[Hashable]) -> Labels:
    """Each object's class among the tables', or -1 for the odd one that no table has."""
    codes, distinct = pd.factorize(np.asarray(truth, dtype=object))
    found = np.array([-1 if j is None else j for j in map(matcher(classes), distinct)], np.intp)
    if not len(codes) or (found[codes] >= 0).mean() < _LEAST_KNOWN:
        raise InputError(f"no table has seen the classes {listing(distinct[found < 0])}")
    return found[codes]
