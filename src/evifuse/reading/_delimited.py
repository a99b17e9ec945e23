"""Text whose cells are set apart by a character: CSV, TSV and UCI's files."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import dropwhile, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from evifuse.arrays import Indices
from evifuse.errors import InputError
from evifuse.reading._description import Layout
from evifuse.reading._grid import Row, Top, find_top, fitted
from evifuse.reading._regular import RegularRows
from evifuse.reading._sheet import Sheet, text_array

_SAMPLE_BYTES, _SAMPLE_ROWS = 1_000_000, 500  # in which the separator is looked for
_BLOCK_ROWS = 20_000  # held as Python's strings at once


def read_delimited(content: bytes, layout: Layout, expected: Collection[str]) -> Sheet:
    """``content`` is UTF-8."""
    separator = layout.separator or _find_separator(content[:_SAMPLE_BYTES].decode(errors="ignore"))
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    layout = layout.model_copy(update={"separator": separator})
    content = _double_quoted(content, separator)
    quoted = content.startswith(b'"') and b'\n"' in content
    top = find_top(_rows(content, separator), layout, expected, quoted=quoted)
    regular = RegularRows(content, top)
    if sheet := regular.with_numbers():
        return sheet
    columns, lines = regular.as_text() or _irregular(content, separator, top)
    chunks = [chunk for column in columns for chunk in column.chunks]
    cells = pc.utf8_trim_whitespace(pa.concat_arrays(chunks))  # one call, however many columns
    filled = (pc.binary_length(cells).to_numpy() > 0).reshape(len(columns), len(lines))
    if not (kept := filled.any(axis=0)).all():
        cells, lines = cells.filter(np.tile(kept, len(columns))), lines[kept]
    contents = [cells.slice(j * len(lines), len(lines)) for j in range(len(columns))]
    return top.sheet(contents, filled.any(axis=1).tolist(), lines)


def _double_quoted(content: bytes, separator: str) -> bytes:
    """Cells in single quotes, as Weka and SQL write them, in the quotes of CSV."""
    mark = re.escape(separator).encode()
    single = rb"'([^\n]*?)'(?= *(?:%b|$))" % mark
    if b"'" not in content or not re.search(rb"(?m)(?:^|%b) *%b" % (mark, single), content):
        return content

    def requoted(cell: re.Match[bytes]) -> bytes:
        if cell[2] is None:
            return cell[0]
        return b'%b"%b"' % (cell[1], re.sub(rb"['\\]'", b"'", cell[2]).replace(b'"', b'""'))

    return re.sub(rb'(?m)(^|%b) *(?:(?:"[^"]*")+|%b)' % (mark, single), requoted, content)


def _find_separator(sample: str) -> str:
    """The separator that gives the most rows the same number of cells."""

    def regularity(separator: str) -> float:
        try:
            rows = _reader(io.StringIO(sample, newline=None), separator, strict=False)
            widths = [len(row) for row in islice(rows, _SAMPLE_ROWS) if "".join(row).strip()]
        except csv.Error:
            return 0.0
        if separator == " " and widths[1:] and 1 < widths[0] == widths[1] - 1:
            widths[0] += 1  # R gives its row names no heading
        return max((n for w, n in Counter(widths).items() if w > 1), default=0) / len(widths or [0])

    # A tie goes to the earlier one: decimal commas make semicolon files regular in commas too.
    scores = {separator: regularity(separator) for separator in "\t;|,"}
    best = max(scores, key=lambda separator: scores[separator])
    only_decimal_commas = not re.search(r"\D,|,\D|,\d+,", sample)
    spaced = regularity(" ")
    if spaced > 0.8 and (scores[best] < 0.5 or (best == "," and only_decimal_commas)):
        return " "
    return best if scores[best] else ","


def _reader(lines: Iterator[str], separator: str, *, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    else:
        padding = re.compile(f'" +(?={re.escape(separator)}|$)')  # after a closing quote
        lines = (padding.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    """The rows that are not empty. A quote must close, and must not swallow whole rows."""
    reader = _reader(io.TextIOWrapper(io.BytesIO(content), "utf-8"), separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and len(cells) > 1:
                spanned = separator.join(cells).split("\n")
                if all(part.count(separator) == len(cells) - 1 for part in spanned):
                    raise csv.Error(f"it runs on to line {reader.line_num}")
            if "".join(cells).strip():
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line} has a quote that does not enclose a cell ({error}); close or remove it"
        ) from None


def _irregular(content: bytes, separator: str, top: Top) -> tuple[list[Any], Indices]:
    """The columns of any file and their lines, or the line that is wrong."""
    rows = dropwhile(lambda row: row[0] < top.first_line, _rows(content, separator))
    blocks, lines = [], []
    while block := {n: fitted(n, row, len(top.names)) for n, row in islice(rows, _BLOCK_ROWS)}:
        blocks.append([text_array(column) for column in zip(*block.values(), strict=True)])
        lines += list(block)
    return [pa.chunked_array(chunks) for chunks in zip(*blocks, strict=True)], np.array(lines)
