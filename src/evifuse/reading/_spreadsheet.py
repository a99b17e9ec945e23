"""Excel and OpenDocument, whose cells have types of their own."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from io import BytesIO
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from evifuse.errors import InputError, listing, unknown
from evifuse.reading._cells import Cells, spelled
from evifuse.reading._description import MISSING, Column, Layout
from evifuse.reading._grid import find_top, fitted
from evifuse.reading._sheet import Sheet
from evifuse.tabular import seconds

_WITH_MERGED_CELLS = {".xlsx", ".xlsm", ".xls"}  # that calamine reports
SUFFIXES = {*_WITH_MERGED_CELLS, ".xlsb", ".ods"}

_NOTES = re.compile(
    r"(?i)\W*(read\W?me|notes?|about|info\w*|instructions?|code\W?book|legend|meta\W?data"
    r"|(data\W)?dictionary)\W*"
)
# From which date on a workbook counts from which day: the Mac's calendar, and Excel's own after
# and before the 29 February 1900 that it wrongly has.
_DAY_ZERO = (
    (datetime(1904, 1, 1), datetime(1904, 1, 1)),
    (datetime(1900, 3, 1), datetime(1899, 12, 30)),
    (datetime.min, datetime(1899, 12, 31)),
)
_MOST_CODES = 10  # more distinct numbers, written as text, are measurements that were pasted


def read_spreadsheet(
    content: bytes, suffix: str, layout: Layout, expected: Collection[str]
) -> Sheet:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        page = _page(book, layout.sheet, suffix in _WITH_MERGED_CELLS)
    except CalamineError as error:
        raise InputError(f"not a readable spreadsheet ({error})") from None
    stored = list(zip(*page.to_python(skip_empty_area=False), strict=True))
    durations = list(map(_durations, stored))
    grid = [
        [_cell(own.get(cell, cell)) for cell, own in zip(row, durations, strict=True)]
        for row in zip(*stored, strict=True)
    ]
    lines = [line for line, row in enumerate(grid, start=1) if any(cell != "" for cell in row)]
    as_text = ((line, list(map(spelled, grid[line - 1]))) for line in lines)
    top = find_top(as_text, layout.model_copy(update={"sheet": page.name}), expected)
    for (upper, left), (lower, right) in page.merged_cell_ranges or ():
        for row in grid[upper : lower + 1] if top.first_line <= upper + 1 <= len(grid) else ():
            row[left : right + 1] = grid[upper][left : left + 1] * len(row[left : right + 1])
    lines = [line for line in lines if line >= top.first_line]
    width = len(top.names)
    for line in lines if width < len(grid[0]) else ():
        fitted(line, list(map(spelled, grid[line - 1])), width)
    body = np.array([grid[line - 1][:width] for line in lines], dtype=object)
    sheet = top.sheet(list(map(_content, body.T)), (body != "").any(axis=0), np.array(lines))
    dates = {
        name or f"column_{j}": {seconds(duration): _moment(day) for day, duration in own.items()}
        for j, (name, own) in enumerate(zip(top.names, durations, strict=False), start=1)
    }
    sheet = replace(sheet, columns=[replace(c, as_dates=dates[c.name]) for c in sheet.columns])
    if all(isinstance(cell, str) for cell in body.flat):  # pasted as text, so it has no types
        return sheet
    codes = (cells.name for cells in sheet.columns if _holds_codes(cells))
    return replace(sheet, declared={name: Column(name=name, type="nominal") for name in codes})


def _page(book: Any, name: str | None, merged: bool) -> Any:
    """The named sheet, or the only one that is meant as a table."""
    known = {s.name: s.visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}
    if name is not None and name not in known:
        raise unknown("sheet", name, known)
    pages = [
        book.get_sheet_by_name(one, load_merged_cells=merged)
        for one in known
        if name in (None, one)
    ]
    for is_table in (
        lambda page: page.height > 0,
        lambda page: known[page.name] == SheetVisibleEnum.Visible,
        lambda page: min(page.height, page.width) > 1,
        lambda page: not _NOTES.fullmatch(page.name),
    ):
        pages = list(filter(is_table, pages)) or pages
    if not pages or not pages[0].height:
        raise InputError("the file is empty")
    if len(pages) > 1:
        raise InputError(
            f"it has the sheets {listing(p.name for p in pages)}; choose one (--sheet)"
        )
    return pages[0]


def _durations(column: Sequence[Any]) -> dict[Any, timedelta]:
    """In a format such as ``h:mm``, 24 hours or more arrive as a date in the first year."""
    years = {cell.year for cell in column if isinstance(cell, date)}
    if years not in ({1900}, {1904}) or not any(
        isinstance(c, time | timedelta | datetime) for c in column
    ):
        return {}

    def duration(moment: datetime) -> timedelta:
        return moment - next(zero for start, zero in _DAY_ZERO if moment >= start)

    return {cell: duration(_moment(cell)) for cell in column if isinstance(cell, date)}


def _moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())


def _cell(stored: Any) -> str | float | datetime:
    if isinstance(stored, str | bool):
        return str(stored).strip()
    if isinstance(stored, time | timedelta):
        return seconds(stored)
    if isinstance(stored, date):
        return _moment(stored)
    return float(stored)


def _content(column: Any) -> Any:
    if all(isinstance(cell, float) or cell == "" for cell in column):
        return np.where(column == "", np.nan, column).astype(float)
    return column


def _holds_codes(cells: Cells) -> bool:
    """Whether its digits are text on purpose, like 01234, where other columns hold numbers."""
    if cells.content.dtype != object:
        return False
    distinct = replace(cells, missing=MISSING).coded[1]
    if not distinct or not all(isinstance(cell, str) and cell.isdigit() for cell in distinct):
        return False
    return len(distinct) <= _MOST_CODES or any(re.match(r"0\d", cell) for cell in distinct)
