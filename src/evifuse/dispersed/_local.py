"""Turn users' DataFrames into local tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from evifuse.errors import InputError, unknown
from evifuse.limits import check_limit
from evifuse.tabular import Attribute, Table, as_frame, fold, matcher

Parts = dict[str, tuple[Table, pd.Series]]


def named_frames(tables: Any) -> dict[str, pd.DataFrame]:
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


def labelled(name: str, frame: pd.DataFrame, target: Hashable) -> tuple[Table, pd.Series]:
    """A local table's attributes and classes, without the rows that have no class."""
    position = matcher(list(frame.columns))(target)
    if position is None:
        raise InputError(f"table {name!r}: {unknown('class column', target, frame.columns)}")
    column = frame.columns[position]
    frame = frame[frame[column].notna().to_numpy()]
    try:
        return Table.of(frame.drop(columns=column)), frame[column]
    except InputError as error:
        raise InputError(f"table {name!r}: {error}") from None


def knowing_lookalikes(parts: Parts) -> Parts:
    """Teach each table the spellings that another tells apart.

    A table that holds only ``AA`` would otherwise take a query's ``aa`` for it.
    """
    told_apart: dict[str, dict[Hashable, None]] = {}
    for table, _ in parts.values():
        for attribute in table.attributes:
            counts = Counter(map(fold, attribute.levels))
            twins = dict.fromkeys(level for level in attribute.levels if counts[fold(level)] > 1)
            told_apart.setdefault(fold(attribute.name), {}).update(twins)

    def informed(attribute: Attribute) -> Attribute:
        twins = told_apart[fold(attribute.name)] if attribute.kind == "nominal" else {}
        return replace(attribute, levels=tuple(dict.fromkeys([*attribute.levels, *twins])))

    return {
        name: (replace(table, attributes=tuple(map(informed, table.attributes))), y)
        for name, (table, y) in parts.items()
    }
