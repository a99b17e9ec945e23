"""Open a file in whichever format it has."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.reading import _spreadsheet
from evifuse.reading._arff import is_arff, read_arff
from evifuse.reading._delimited import read_delimited
from evifuse.reading._description import Layout
from evifuse.reading._numbers import proven_decimal
from evifuse.reading._sheet import Sheet
from evifuse.reading._totals import without_totals

_ENCODINGS = ["utf-8", "windows-1252"]  # tried in this order, after any byte-order mark
_ACCEPTED = {*_ENCODINGS, "utf-16le", "utf-16be", "utf-32le", "utf-32be"}  # any other is a guess
_SAMPLE_COLUMNS, _SAMPLE_CELLS = 100, 10_000  # in which the decimal mark is looked for


def read_sheet(path: Path, layout: Layout, expected: Collection[str] = ()) -> Sheet:
    """``expected`` column names help to recognise a header."""
    if path.suffix.lower() in {".gz", ".zip", ".bz2", ".xz"}:
        raise InputError("it is compressed; unpack it first")
    if path.suffix.lower() in {".parquet", ".pq"}:
        sheet = _parquet(path)
    elif path.suffix.lower() in _spreadsheet.SUFFIXES:
        sheet = _as_typed_by_hand(_spreadsheet.read_spreadsheet(path, layout, expected))
    elif is_arff(content := _as_utf_8(path.read_bytes(), layout.encoding)):
        sheet = read_arff(content.decode(), layout)
    else:
        sheet = _as_typed_by_hand(read_delimited(content, layout, expected))
    if not len(sheet):
        raise InputError("the file has a header but no rows")
    if repeated := [name for name, count in Counter(sheet.names).items() if count > 1]:
        raise InputError(f"the header repeats {listing(repeated)}")
    return sheet


def _as_utf_8(content: bytes, encoding: str | None) -> bytes:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff").encode()
        except (LookupError, ValueError) as error:
            raise InputError(f"cannot read it as {encoding}: {error}") from None
    if not content:
        raise InputError("the file is empty")
    if content.isascii() and b"\0" not in content:
        return content
    from bs4 import UnicodeDammit  # slow to import

    found = UnicodeDammit(content, user_encodings=_ENCODINGS)
    text = found.unicode_markup or ""
    if found.original_encoding not in _ACCEPTED or "\0" in text:
        raise InputError("not UTF-8, UTF-16 or Windows-1252 text; name its encoding (--encoding)")
    return found.markup if found.original_encoding == "utf-8" else text.encode()


def _as_typed_by_hand(sheet: Sheet) -> Sheet:
    """With the decimal mark that its numbers prove, and without totals or repeated headers."""
    sheet = sheet.without(_repeated_headers(sheet), "a repeated header")
    columns = sheet.columns[:: -(-len(sheet.columns) // _SAMPLE_COLUMNS)]
    samples = (cells.sample(_SAMPLE_CELLS // len(columns)) for cells in columns)
    decimal = sheet.layout.decimal or proven_decimal(samples)
    return without_totals(
        replace(sheet, layout=sheet.layout.model_copy(update={"decimal": decimal}))
    )


def _repeated_headers(sheet: Sheet) -> list[int]:
    """The rows that spell the columns' names, as where files were joined."""
    named = [cells for cells in sheet.columns if not cells.labels_rows]
    rows = np.arange(len(sheet) if len(named) > 1 else 0)
    for cells in named:
        if not len(rows) or getattr(cells.content, "dtype", object) != np.dtype(object):
            return []
        own = cells.content.take(rows)
        same = own == cells.name if isinstance(own, np.ndarray) else pc.equal(own, cells.name)
        rows = rows[np.asarray(same)]
    return rows.tolist()


def _parquet(path: Path) -> Sheet:
    try:
        with path.open("rb") as stream:
            check_limit("columns", pyarrow.parquet.read_metadata(stream).num_columns)
            frame = pd.read_parquet(stream)
    except pa.ArrowException as error:
        raise InputError(f"not a readable Parquet table ({error})") from None
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return Sheet.of(frame.reset_index(named) if named else frame)
