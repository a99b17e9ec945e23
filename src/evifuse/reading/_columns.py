"""Infer what each column of text is, and turn it into typed values."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from evifuse.errors import InputError, listing, unknown
from evifuse.reading import _values
from evifuse.reading._description import Column
from evifuse.tabular import as_number, matcher

_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|identifier|uuid|guid|mrn)|id[\W_].*|index|row(name|id)?s?|unnamed: 0"
    r"|n[or]\.?|#|(patient|subject|record|sample|case|customer|row|serial)[\W_]*(code[\W_]*)?"
    r"(id|no\.?|nr\.?|num|number))|.*[a-z](ID|Id)"
)


def find_column(names: Sequence[str], column: str | int) -> str:
    """A column by name, or by position: from 1, from -1 backwards, ``first`` or ``last``."""
    if isinstance(column, str) and (position := matcher(names)(column)) is not None:
        return names[position]
    spelled = {"first": "1", "last": "-1"}.get(str(column), str(column))
    if not re.fullmatch(r"-?\d+", spelled):
        raise unknown("column", column, names)
    if not 1 <= abs(position := int(spelled)) <= len(names):
        raise InputError(f"no column {column}: positions run from 1 to {len(names)}, or from -1")
    return names[position - (position > 0)]


def infer_column(cells: pd.Series, date_format: str | None = None) -> Column:
    """The type of a column, from its cells that are not missing."""
    name = str(cells.name)
    sample = cells.iloc[:: max(len(cells) // 2000, 1)]
    sample = sample[~sample.str.lower().isin(_values.NO_NUMBER)]
    numbers = _values.is_number(sample)
    # A few stray words among many numbers are mistakes, which parsing then reports.
    fractions = sample[numbers].str.contains(r"[.,]\d*[1-9]").any()
    varied = sample[numbers].nunique() > 2 * sample[~numbers].nunique() + (0 if fractions else 2)
    mostly = varied and numbers.mean() >= (0.6 if fractions else 0.8)
    if cells.empty or (len(sample) and (numbers.all() or mostly)):
        return Column(name=name, type="numeric")
    if _values.is_date(cells) and (spelling := date_format or _values.find_date_format(cells)):
        return Column(name=name, type="date", date_format=spelling)
    return Column(name=name, type="nominal")


def identifies(cells: pd.Series, column: Column) -> str | None:
    """Why a column is an identifier, or None. Being nearly unique is not enough for a number."""
    n_distinct = cells.nunique()
    if _ID_NAME.fullmatch(column.name) and n_distinct > len(cells) / 2:
        counted = column.type != "numeric" or cells.str.fullmatch(r"[\d,. ]*\d").all()
        if counted and not cells.str.fullmatch(r"\d*[.,]\d?[1-9]\d*").any():
            return "its name"
    if column.type == "nominal" and len(cells) >= 20 and n_distinct > 0.9 * len(cells):
        return "nearly every row has its own text"
    if column.type == "numeric" and n_distinct == len(cells) >= 10:
        numbers = pd.to_numeric(cells.head(10_000), errors="coerce").to_numpy()
        shuffled = len(cells) >= 30 and numbers.min() in (0, 1)
        if (np.diff(np.sort(numbers) if shuffled else numbers) == 1).all():
            return "it counts the rows"
    return None


def present(cells: pd.Series, missing: Collection[str]) -> pd.Series:
    """The cells with NaN for the missing ones; the code -9 also matches -9.0."""
    absent = cells.isin(["", *missing])
    if codes := [code for code in map(as_number, missing) if code is not None]:
        absent |= pd.to_numeric(cells.str.replace(",", "."), errors="coerce").isin(codes)
    return cells.mask(absent)


def typed(cells: pd.Series, column: Column, decimal: _values.Decimal | None) -> pd.Series:
    """Recode and parse a column whose missing cells are NaN."""
    if column.recode:
        cells = _respelled(cells, list(column.recode), list(column.recode.values()))
        cells = cells.mask(cells == "")
    if column.type == "numeric":
        numbers = _values.to_numbers(cells, decimal)
        return numbers if column.scale == 1 else numbers * column.scale
    if column.type == "date":
        return _values.to_dates(cells, column.date_format or "ISO8601")
    if decimal == ",":  # the code 1,0 is the code 1.0 of a file with decimal points
        cells = cells.str.replace(r"^([+-]?\d+),(\d+)$", r"\1.\2", regex=True)
    levels = sorted(cells.dropna().unique())
    if None not in map(as_number, levels):
        levels.sort(key=float)
    elif column.type == "ordered" and not column.levels:
        raise InputError(
            f"column {column.name!r} is ordered, so list its levels: {listing(levels)}"
        )
    if column.levels:
        levels = column.levels
        if len(set(levels)) < len(levels):
            raise InputError(f"column {column.name!r} lists a level twice")
        cells = _respelled(cells, levels, levels)
        if (stray := cells.notna() & ~cells.isin(levels)).any():
            raise InputError(
                f"line {stray.idxmax()}, column {column.name!r}: "
                f"{cells[stray].iloc[0]!r} is not among the levels {listing(levels)}"
            )
    if column.type == "binary" and len(levels) > 2:
        raise InputError(f"column {column.name!r} is binary, but holds {listing(levels)}")
    return cells.astype(pd.CategoricalDtype(levels, ordered=column.type == "ordered"))


def _respelled(cells: pd.Series, old: list[str], new: list[str]) -> pd.Series:
    values = list(cells.dropna().unique())
    find_old, find_value = matcher(old), matcher(values)
    matches = {value: find_old(value) for value in values}
    return cells.replace(
        {
            value: new[match]
            for value, match in matches.items()
            if match is not None and find_value(old[match]) == values.index(value)
        }
    )
