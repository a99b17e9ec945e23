"""Find the table in rows of cells: where it starts, its header, and its columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from types import MappingProxyType
from typing import Any

from evifuse.arrays import Indices
from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.reading._cells import Cells
from evifuse.reading._description import MISSING, Layout
from evifuse.reading._numbers import is_no_number
from evifuse.reading._sheet import Sheet

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 500, 12, 100_000  # that are looked at for the layout
_MOST_COLUMNS = 200  # at each end of a row, that are looked at for its kind
_RECURRING = 5  # rows for each value; a value that stands once in such a column is a name

_NUMBER = re.compile(r"[+\-−(]?[$€£]? ?\.?\d[\d.,' \u00a0\u202f/:T-]*([eE][+-]?\d+)? ?[%$€£)]?")
_CENSORED = re.compile(r"[<>≤≥]=? ?[\d.,]+")  # beyond what an instrument can measure
_CLASS_NAMES = {"class", "target", "label", "y", "outcome"}


@dataclass(frozen=True)
class Top:
    """The columns' names, empty where there are none; where the objects begin; and the first."""

    names: list[str]
    first_line: int
    layout: Layout
    notes: tuple[str, ...]
    head: list[list[str]]

    def sheet(
        self,
        contents: Sequence[Any],
        filled: Sequence[bool],
        lines: Indices,
        verbatim: Mapping[int, Any] = MappingProxyType({}),
    ) -> Sheet:
        """Without the columns that have neither name nor content."""
        used = [j for j, name in enumerate(self.names) if name or filled[j]]
        if not self.layout.header:
            used = list(range(used[-1] + 1))
        columns = [
            Cells(self.names[j] or f"column_{j + 1}", contents[j], lines, verbatim.get(j))
            for j in used
        ]
        if self.layout.header and used[0] == 0 and not self.names[0]:  # as pandas and R write
            columns[0] = replace(columns[0], labels_rows=True)
        return Sheet(columns, self.layout, notes=self.notes)


def find_top(
    rows: Iterable[Row], layout: Layout, expected: Collection[str], *, quoted: bool = False
) -> Top:
    """Skip titles, and further header rows. ``expected`` names help to recognise a header.

    ``quoted`` says that the lines begin with a quote.
    """
    start = layout.skip_rows or 0
    head = list(_head(rows, start))
    lines, cells = [line for line, _ in head], [[c.strip() for c in row] for _, row in head]
    if not cells[start:]:
        raise InputError("the file is empty")
    width = Counter(len(row) for row in reversed(cells[start:])).most_common(1)[0][0]
    if layout.header is not False and _has_row_names(cells[start:], width, quoted):
        cells[start].insert(0, "")
    filled = [sum(map(bool, row)) for row in cells]
    if layout.skip_rows is None:
        # pandas and R leave the heading of their row labels empty.
        counts = [
            n + (row[0] == "" and n == len(row) - 1) for n, row in zip(filled, cells, strict=True)
        ]
        full = (i for i, n in enumerate(counts) if n > max(filled) / 2 and len(cells[i]) >= width)
        start = next(full, 0)
    if not any(row[width - 1 :] != [""] and len(row) == width for row in cells[start + 1 :]):
        width = min(width, len(cells[start]))  # only the rows end in a separator, not the header

    def clues(position: int) -> _Clues:
        below = [row for row in cells[position + 1 :] if len(row) >= width]
        found = _Clues.of(cells[position][:width], below, expected)
        others = [row for row in below if row != cells[position]]
        # Files were joined, each with its header; but a run of equal rows of words is data.
        if 0 < len(below) - len(others) < len(others):
            alone = _Clues.of(cells[position][:width], others, expected)
            is_run = any(a == b == cells[position] for a, b in pairwise(cells))
            if alone.are_names and (alone.known_names or alone.words_on_numbers or not is_run):
                return alone
        return found

    header = layout.header
    if header is not False and layout.skip_rows is None and start + 2 < len(cells):
        lower = clues(start + 1)  # a wide title may stand right above the names
        stands_out = lower.are_names and (lower.words_on_numbers or lower.novel > 1)
        start += bool(lower.known_names and stands_out and not clues(start).known_names)
    if header is None:
        header = clues(start).is_header(lines[start])
    if not header and layout.skip_rows is None:
        # Without a header below it, a thin row is a title only if it is one piece of text.
        titles = (n == 1 and not _NUMBER.fullmatch(cells[i][0]) for i, n in enumerate(filled))
        start = next((i for i, title in enumerate(islice(titles, start)) if not title), start)
    names = fitted(lines[start], cells[start], width) if header else [""] * width
    first = start + header
    while header and first + 1 < len(cells) and clues(first).is_further_header:
        first += 1
    if first == len(cells):
        raise InputError("the file has a header but no rows")
    notes = tuple(
        f"skipped line {lines[i]} as a further header ({listing(filter(None, cells[i]), 3)})"
        for i in range(start + header, first)
    )
    layout = layout.model_copy(update={"header": header, "skip_rows": start})
    return Top(
        [" ".join(name.split()) for name in names], lines[first], layout, notes, cells[first:]
    )


def fitted(line: int, cells: list[str], width: int) -> list[str]:
    """A row's cells, if it has as many as the table."""
    if len(cells) < width or "".join(cells[width:]).strip():
        raise InputError(f"line {line} has {len(cells)} cells, but the table has {width}")
    return cells[:width]


def _has_row_names(rows: list[list[str]], width: int, quoted: bool) -> bool:
    """Whether the header lacks a cell for them, as R's ``write.table`` leaves it."""
    header, *body = rows
    if len(header) != width - 1 or any(len(row) != width for row in body) or not all(header):
        return False
    names, first = [row[0] for row in body], _Clues.of(body[0], body[1:], ())
    if len(set(names)) < len(names) or not any(row[-1] for row in body):
        return False
    if body[1:] and first.are_names and first.words_on_numbers + first.novel:
        return False  # it is a title, and the header follows
    are_counted = all(map(str.isdecimal, names)) and sorted(names, key=int) == names
    return quoted or (width > 2 and (are_counted or not any(map(_NUMBER.fullmatch, names))))


def _head(rows: Iterable[Row], skipped: int) -> Iterator[Row]:
    n_cells = 0
    for position, row in enumerate(rows, start=1 - skipped):
        check_limit("columns", len(row[1]))
        yield row
        n_cells += len(row[1])
        if position >= _MOST_ROWS or (position >= _FEWEST_ROWS and n_cells > _MOST_CELLS):
            return


@dataclass
class _Clues:
    """In how many columns a row's cell is a name, or is like the cells below it."""

    known_names: int = 0
    words_on_numbers: int = 0
    novel: int = 0
    numbers_on_numbers: int = 0
    recurring: int = 0
    unclear: int = 0
    questions: int = 0  # or the tags that a survey's export puts under them
    counts_columns: bool = False  # as pandas names an array's
    only_dashes: bool = False  # as for columns without a unit; beside "+", they are values

    @classmethod
    def of(cls, row: list[str], rows_below: list[list[str]], expected: Collection[str]) -> _Clues:
        names = {name.casefold() for name in expected} | _CLASS_NAMES
        clues = cls(counts_columns=len(row) > 2 and row[:-1] == list(map(str, range(len(row) - 1))))
        if len(row) > 1 and not "".join(row).strip("-–—"):
            clues.only_dashes = "+" not in chain(*rows_below)
        for j, cell in enumerate(row):
            if _MOST_COLUMNS <= j < len(row) - _MOST_COLUMNS or _is_missing(cell):
                continue
            below = [other[j] for other in rows_below if not _is_missing(other[j])]
            n_numbers = sum(bool(_NUMBER.fullmatch(value)) for value in below)
            on_numbers = not below or n_numbers > len(below) / 2
            if on_numbers and _NUMBER.fullmatch(cell):
                clues.numbers_on_numbers += 1
            elif cell in below:
                clues.recurring += 1
            elif (on_numbers and _CENSORED.fullmatch(cell)) or (
                not below and rows_below and cell.casefold() not in names
            ):
                clues.unclear += 1
            else:
                clues.known_names += cell.casefold() in names and len(cell) > 1
                novel = len(below) >= _RECURRING * len(set(below))
                clues.words_on_numbers += on_numbers
                clues.questions += not on_numbers and cell.endswith(("?", "}"))
                clues.novel += novel and not on_numbers
                clues.unclear += not (novel or on_numbers)
        return clues

    def is_header(self, line: int) -> bool:
        names, values = self.words_on_numbers + self.novel, self.numbers_on_numbers + self.recurring
        if self.known_names or not values or (self.counts_columns and not self.recurring):
            return True
        if self.words_on_numbers and names > values:
            return True
        if names * 2 < values and (self.recurring or not self.novel):
            return False
        raise InputError(
            f"cannot tell whether line {line} is a header or an object; "
            "say so (--header, --no-header)"
        )

    @property
    def are_names(self) -> bool:
        """No cell is like those below it."""
        return not (self.numbers_on_numbers or self.recurring)

    @property
    def is_further_header(self) -> bool:
        """Such as units or a survey's questions. New words alone may be a rare object's."""
        proofs = self.words_on_numbers + self.questions
        is_proven = proofs > 1 or self.words_on_numbers > self.novel + self.unclear
        return self.only_dashes or (self.are_names and is_proven)


def _is_missing(cell: str) -> bool:
    return not cell or cell in MISSING or is_no_number(cell)
