"""Rows of totals or means below a table, which are no objects."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from evifuse.arrays import Floats
from evifuse.errors import InputError
from evifuse.reading._cells import Cells
from evifuse.reading._numbers import is_no_number, is_number
from evifuse.reading._sheet import Sheet

_LABEL = re.compile(
    r"(?i)(grand )?(totals?|totale|totaal|sum|summe|gesamt|mean|average|median|count"
    r"|sd|std|stdev|standard deviation|(?P<extreme>(min|max)(imum)?))\b.{0,20}"
)
_MOST_ROWS = 8  # one for each usual summary
_DIGITS = 1e-6  # of a sum without a label, which must be exact but for its last digits
_LEAST_TERMS = 4  # additions; without a label, fewer could come out right by chance
_ROUNDING = 0.005  # of a total, as a sheet shows it


def without_totals(sheet: Sheet) -> Sheet:
    first = len(sheet)
    while first > max(len(sheet) - _MOST_ROWS, 2) and _label(sheet, first - 1):
        first -= 1
    for n_objects in range(max(first - 1, 2), len(sheet)):  # a sum may have no label
        if all(_sums_up(sheet, row, n_objects) for row in range(n_objects, len(sheet))):
            return sheet.without(range(n_objects, len(sheet)), "totals")
    return sheet


def _present(sheet: Sheet, row: int) -> Iterator[tuple[int, Any]]:
    """A row's cells that are not missing, with their columns."""
    for j, column in enumerate(sheet.columns):
        (cell,) = column.content[row : row + 1].tolist()
        if not (cell == "" or cell != cell or cell in sheet.gaps or is_no_number(cell)):
            yield j, cell


def _label(sheet: Sheet, row: int) -> re.Match[str] | None:
    """Such as "Total". A word that other rows have too, like the grade "average", is none."""
    for j, cell in _present(sheet, row):
        if isinstance(cell, str) and not is_number(cell):
            found = _LABEL.fullmatch(cell)
            return found if found and sheet.columns[j].content.tolist().count(cell) == 1 else None
    return None


def _sums_up(sheet: Sheet, row: int, n_objects: int) -> bool:
    """Its numbers are the sums of those above or, beside a label, mostly summaries of them."""
    label, numeric = _label(sheet, row), []
    for j, cell in _present(sheet, row):
        if is_number(cell):
            numeric.append(j)
        elif not (label and _LABEL.fullmatch(str(cell))):
            return False
    n_terms, n_right = 0, 0
    for j in numeric:
        above, value = _numbers(sheet.cells(j, sheet.gaps), row, n_objects)
        if not label and not np.isclose(above.sum(), value, rtol=_DIGITS, atol=0):
            return False
        if label and len(above) > 1:
            usual = [above.sum(), above.mean(), len(above), above.std(ddof=1), np.median(above)]
            summaries = [above.min(), above.max()] if label["extreme"] else usual
            shown = 0.5 * 10.0 ** -len(f"{value:g}".partition(".")[2]) * bool(value % 1)
            n_right += bool(np.isclose(summaries, value, rtol=_ROUNDING, atol=shown).any())
        n_terms += max(int(np.count_nonzero(above)) - 1, 0)
    if label and label["extreme"]:  # Max may be a name, and 0 and 1 are everyone's extremes
        return n_right == len(numeric) and len(sheet) - n_objects > 1
    return n_right >= len(numeric) / 2 if label else n_terms >= _LEAST_TERMS


def _numbers(cells: Cells, row: int, n_objects: int) -> tuple[Floats, float]:
    """The objects' numbers, and that row's."""
    try:
        numbers = cells.numbers(lenient=True)
    except InputError:  # it is reported when the column is typed
        return np.empty(0), np.nan
    return numbers[:n_objects][~np.isnan(numbers[:n_objects])], numbers[row]
