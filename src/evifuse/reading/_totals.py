"""Rows of totals or means below a table, which are no objects."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from evifuse.arrays import Floats
from evifuse.errors import InputError
from evifuse.reading._cells import Cells
from evifuse.reading._numbers import is_no_number, is_number
from evifuse.reading._sheet import Sheet

_LABEL = re.compile(r"(?i)(grand )?(totals?|totale|totaal|sum|summe|gesamt|mean|average)\b.{0,20}")
_MOST_ROWS = 3  # such as a sum, a mean and a count
_DIGITS = 1e-6  # of a sum without a label, which must be exact but for its last digits
_LEAST_TERMS = 4  # additions; without a label, fewer could come out right by chance
_ROUNDING = 0.005  # of a total, as a sheet shows it


def without_totals(sheet: Sheet) -> Sheet:
    for n_objects in range(max(len(sheet) - _MOST_ROWS, 2), len(sheet)):
        if all(_sums_up(sheet, row, n_objects) for row in range(n_objects, len(sheet))):
            lines = sheet.columns[0].lines
            notes = tuple(f"skipped line {line} as totals" for line in lines[n_objects:])
            kept = [
                replace(cells, content=cells.content[:n_objects], lines=lines[:n_objects])
                for cells in sheet.columns
            ]
            return replace(sheet, columns=kept, notes=sheet.notes + notes)
    return sheet


def _sums_up(sheet: Sheet, row: int, n_objects: int) -> bool:
    """Its numbers are the sums of those above or, beside a label like "Total", mostly summaries."""
    numeric, labelled = [], False
    for j, column in enumerate(sheet.columns):
        (cell,) = column.content[row : row + 1].tolist()
        if cell == "" or cell != cell or cell in sheet.gaps or is_no_number(cell):
            continue
        if is_number(cell):
            numeric.append(j)
        # A word that other rows have too, such as the grade "average", is a category.
        elif _LABEL.fullmatch(str(cell)) and column.content.tolist().count(cell) == 1:
            labelled = True
        else:
            return False
    n_terms, n_right = 0, 0
    for j in numeric:
        above, value = _numbers(sheet.cells(j, sheet.gaps), row, n_objects)
        if not labelled and not np.isclose(above.sum(), value, rtol=_DIGITS, atol=0):
            return False
        summaries = [above.sum(), above.sum() / max(len(above), 1), len(above)]
        n_right += bool(np.isclose(summaries, value, rtol=_ROUNDING, atol=0).any())
        n_terms += max(int(np.count_nonzero(above)) - 1, 0)
    return n_right >= len(numeric) / 2 if labelled else n_terms >= _LEAST_TERMS


def _numbers(cells: Cells, row: int, n_objects: int) -> tuple[Floats, float]:
    """The objects' numbers, and that row's."""
    try:
        numbers = cells.numbers(lenient=True)
    except InputError:  # it is reported when the column is typed
        return np.empty(0), np.nan
    return numbers[:n_objects][~np.isnan(numbers[:n_objects])], numbers[row]
