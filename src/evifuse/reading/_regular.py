"""Delimited text in which each line is one whole row, which Arrow splits fast."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from evifuse.arrays import Indices
from evifuse.reading._description import MISSING
from evifuse.reading._grid import Top
from evifuse.reading._numbers import NO_NUMBER, proven_decimal
from evifuse.reading._sheet import Sheet
from evifuse.tabular import as_number

LONG_BYTES = 2**23
"""In a smaller file, all cells are first held as text."""

_MOST_COLUMNS = 500  # each that is wanted as text after all costs another pass
_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN = 2**20, 2**12  # Arrow pays for each column of each block
_MISSING_MARKS = ["", *MISSING, *NO_NUMBER]


class RegularRows:
    """Its methods give None for a file that is not regular."""

    def __init__(self, content: bytes, top: Top) -> None:
        self.content, self.top, self.start = content, top, 0
        for _ in range(top.first_line - 1):
            self.start = content.index(b"\n", self.start) + 1
        self.end = len(content) - content.endswith(b"\n\n")

    def as_text(self) -> tuple[list[Any], Indices] | None:
        """The columns, and each row's line."""
        table = self._table(numeric=())
        return table and (table.columns, np.arange(len(table)) + self.top.first_line)

    def with_numbers(self) -> Sheet | None:
        """A long file, whose columns of plain numbers are never held as text."""
        layout, head = self.top.layout, [list(cells) for cells in zip(*self.top.head, strict=False)]
        if len(self.content) < LONG_BYTES or len(head) > _MOST_COLUMNS:
            return None
        decimal = layout.decimal or proven_decimal([c for c in cells if c] for cells in head)
        numeric = [j for j, cells in enumerate(head[: len(self.top.names)]) if _are_plain(cells)]
        if decimal == "," or (decimal is None and layout.separator == ";"):
            return None
        if not (table := self._table(numeric)):
            return None
        contents = [
            column.to_numpy() if j in numeric else _trimmed(column)
            for j, column in enumerate(table.columns)
        ]
        filled = np.array(
            [
                ~np.isnan(own) if j in numeric else pc.binary_length(own).to_numpy() > 0
                for j, own in enumerate(contents)
            ]
        )
        if not filled.any(axis=0).all():  # an empty row, or one of missing codes: the text tells
            return None
        top = replace(self.top, layout=layout.model_copy(update={"decimal": decimal}))
        lines = np.arange(len(table)) + top.first_line
        verbatim = {j: partial(self._text, j) for j in numeric}
        return top.sheet(contents, [own.any() for own in filled], lines, verbatim)

    def _text(self, position: int, lines: Indices) -> Any:
        (column,) = self._table(numeric=(), only=[position]).columns
        return _trimmed(column).take(lines - self.top.first_line)

    def _table(self, numeric: Collection[int], only: Collection[int] = ()) -> Any:
        content, separator = self.content, self.top.layout.separator
        has_quotes = b'"' in content
        # Arrow knows no runs of blanks, and no padded quotes.
        if separator == " " or (has_quotes and b' "' in content):
            return None
        types = {
            str(j): pa.float64() if j in numeric else pa.large_string()
            for j in range(len(self.top.names))
        }
        block = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * len(types))
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(content)[self.start : self.end]),
                pyarrow.csv.ReadOptions(column_names=list(types), block_size=block),
                pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(
                    column_types=types,
                    null_values=_MISSING_MARKS,
                    include_columns=list(map(str, only)),
                ),
            )
        except ValueError:
            return None
        if has_quotes and len(table) != content.count(b"\n", self.start, self.end - 1) + 1:
            return None  # a quote runs over a line
        return table


def _are_plain(cells: list[str]) -> bool:
    present = set(cells).difference(_MISSING_MARKS)
    return bool(present) and None not in map(as_number, present)


def _trimmed(column: Any) -> Any:
    return pc.utf8_trim_whitespace(column.combine_chunks())
