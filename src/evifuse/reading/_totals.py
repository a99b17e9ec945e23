"""Rows of totals or means below a table, which are no objects."""

import re
from dataclasses import dataclass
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
    rows: list[_Row] = []
    # From the bottom, up to the first row without a label, which a sum may lack.
    for position in range(len(sheet) - 1, max(len(sheet) - _MOST_ROWS, 2) - 1, -1):
        rows.insert(0, _Row.of(sheet, position))
        if not rows[0].label:
            break
    for start, first in enumerate(rows):
        if all(_sums_up(sheet, row, first.position) for row in rows[start:]):
            return sheet.without(range(first.position, len(sheet)), "totals")
    return sheet


@dataclass(frozen=True)
class _Row:
    """Its cells that are not missing, by their column; and a label such as "Total"."""

    position: int
    cells: dict[int, Any]
    label: re.Match[str] | None

    @classmethod
    def of(cls, sheet: Sheet, position: int) -> _Row:
        cells, label = {}, None
        for j, column in enumerate(sheet.columns):
            (cell,) = column.content[position : position + 1].tolist()
            found = _LABEL.fullmatch(str(cell))
            # A word that other rows have too, such as the grade "average", is a category.
            if found and column.content.tolist().count(cell) == 1:
                label = found
            elif not (
                cell == "" or cell != cell or cell in sheet.missing_marks or is_no_number(cell)
            ):
                cells[j] = cell
        return cls(position, cells, label)


def _sums_up(sheet: Sheet, row: _Row, n_objects: int) -> bool:
    """Its numbers are the sums of those above or, beside a label, mostly summaries of them."""
    label, n_terms, n_right = row.label, 0, 0
    for j, cell in row.cells.items():
        if not is_number(cell):
            return False
        above, value = _numbers(sheet.cells(j, sheet.missing_marks), row.position, n_objects)
        if not label and not np.isclose(above.sum(), value, rtol=_DIGITS, atol=0):
            return False
        if label and len(above) > 1:
            usual = [above.sum(), above.mean(), len(above), above.std(ddof=1), np.median(above)]
            summaries = [above.min(), above.max()] if label["extreme"] else usual
            shown = 0.5 * 10.0 ** -len(f"{value:g}".partition(".")[2]) * bool(value % 1)
            n_right += bool(np.isclose(summaries, value, rtol=_ROUNDING, atol=shown).any())
        n_terms += max(int(np.count_nonzero(above)) - 1, 0)
    if label and label["extreme"]:  # Max may be a name, and 0 and 1 are everyone's extremes
        return n_right == len(row.cells) and len(sheet) - n_objects > 1
    return n_right >= len(row.cells) / 2 if label else n_terms >= _LEAST_TERMS


def _numbers(cells: Cells, row: int, n_objects: int) -> tuple[Floats, float]:
    """The objects' numbers, and that row's."""
    try:
        numbers = cells.numbers(lenient=True)
    except InputError:  # it is reported when the column is typed
        return np.empty(0), np.nan
    return numbers[:n_objects][~np.isnan(numbers[:n_objects])], numbers[row]
