"""Decide a delimited table's separator, where it starts, and whether it has a header."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from evifuse.errors import InputError
from evifuse.reading._description import MISSING, Layout

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

SAMPLE = 500

_NUMBER = re.compile(r"[+\-−]?[$€£]? ?\.?\d[\d.,' \u00a0\u202f/:T-]*([eE][+-]?\d+)? ?[%$€£]?")
_CLASS_NAMES = {"class", "target", "label", "y", "outcome"}


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that are not empty."""
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ((reader.line_num, cells) for cells in reader if "".join(cells).strip())


def find_separator(text: str) -> str:
    """The separator that gives the most rows the same number of cells."""
    sample = text[:1_000_000]

    def regularity(separator: str) -> float:
        try:
            widths = [len(cells) for _, cells in islice(split_rows(sample, separator), SAMPLE)]
        except csv.Error:
            return 0.0
        return max((n for w, n in Counter(widths).items() if w > 1), default=0) / len(widths or [0])

    # A tie goes to the earlier one: decimal commas make semicolon files regular in commas too.
    scores = {separator: regularity(separator) for separator in "\t;|,"}
    best = max(scores, key=lambda separator: scores[separator])
    only_decimal_commas = not re.search(r"\D,|,\D|,\d+,", sample)
    spaced = regularity(" ")
    if spaced > 0.8 and (scores[best] < 0.5 or (best == "," and only_decimal_commas)):
        return " "
    return best if scores[best] else ","


def find_start(head: list[Row], layout: Layout, expected: Collection[str]) -> tuple[int, bool, int]:
    """The number of title rows, whether a header follows them, and the table's width."""
    rows = [[cell.strip() for cell in cells] for _, cells in head]
    start = layout.skip_rows or 0
    if not rows[start:]:
        raise InputError("the file is empty")
    width = Counter(len(row) for row in reversed(rows[start:])).most_common(1)[0][0]
    filled = [sum(map(bool, row)) for row in rows]
    if layout.skip_rows is None:
        full = (i for i, n in enumerate(filled) if n > max(filled) / 2 and len(rows[i]) >= width)
        start = next(full, 0)
    if not any(row[width - 1 :] != [""] and len(row) == width for row in rows[start + 1 :]):
        width = min(width, len(rows[start]))  # only the rows end in a separator, not the header
    body = [row for row in rows[start + 1 :] if len(row) >= width]
    header = layout.header
    if header is None:
        header = _is_header(rows[start][:width], body, expected, head[start][0])
    if not header and layout.skip_rows is None:
        # Without a header below it, a thin row is a title only if it is one piece of text.
        titles = (n == 1 and not _NUMBER.fullmatch(rows[i][0]) for i, n in enumerate(filled))
        start = next((i for i, title in enumerate(islice(titles, start)) if not title), start)
    return start, header, width


def _is_header(
    first: list[str], body: list[list[str]], expected: Collection[str], line: int
) -> bool:
    names = {name.casefold() for name in expected} | _CLASS_NAMES
    text_on_numbers = number_on_numbers = novel = recurring = 0
    for j, cell in enumerate(first):
        below = [row[j] for row in body if row[j] and row[j] not in MISSING]
        if not cell or cell in MISSING:
            continue
        is_number = bool(_NUMBER.fullmatch(cell))
        if cell.casefold() in names and not is_number and below.count(cell) == 0 and len(cell) > 1:
            return True
        if not below or sum(bool(_NUMBER.fullmatch(value)) for value in below) > len(below) / 2:
            number_on_numbers += is_number
            text_on_numbers += not is_number
        elif cell in below:
            recurring += 1
        elif len(below) >= 5 * len(set(below)):
            novel += 1
    if len(first) > 2 and first[:-1] == [str(j) for j in range(len(first) - 1)] and not recurring:
        return True  # the names that pandas gives to an array's columns
    against = number_on_numbers + recurring
    if not against or (text_on_numbers and text_on_numbers + novel > against):
        return True
    if (text_on_numbers + novel) * 2 < against and (recurring or not novel):
        return False
    raise InputError(
        f"cannot tell whether line {line} is a header or an object; say so (--header, --no-header)"
    )
