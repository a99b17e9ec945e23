"""A file's table as text, whatever the file's format."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import arff
import pandas as pd
from charset_normalizer import from_bytes

from evifuse.errors import InputError, listing, unknown
from evifuse.reading._description import Column, Layout
from evifuse.reading._layout import SAMPLE, Row, find_separator, find_start, split_rows

_SPREADSHEETS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


@dataclass
class Cells:
    """Stripped text, indexed by line number; how it was laid out; any types that it declares."""

    text: pd.DataFrame
    layout: Layout
    declared: dict[str, Column] = field(default_factory=dict)


def read_cells(path: Path, layout: Layout, expected: Collection[str] = ()) -> Cells:
    """Read a file. ``expected`` column names help to recognise a header."""
    if path.suffix.lower() in {".parquet", ".pq"}:
        cells = _parquet(path)
    elif path.suffix.lower() in _SPREADSHEETS:
        cells = _spreadsheet(path, layout, expected)
    else:
        text = _decode(path.read_bytes(), layout.encoding)
        if re.search(r"^\s*@relation\b", text[:200_000], re.IGNORECASE | re.MULTILINE):
            cells = _arff(text, layout)
        else:
            separator = layout.separator or find_separator(text)
            layout = layout.model_copy(update={"separator": separator})
            cells = _grid(split_rows(text, separator), layout, expected)
    if cells.text.empty:
        raise InputError("the file has a header but no rows")
    if (names := cells.text.columns).has_duplicates:
        raise InputError(f"the header repeats {listing(names[names.duplicated()])}")
    return cells


def _decode(content: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"cannot read it as {encoding}: {error}") from None
    match = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\0" in str(match):
        raise InputError("not UTF-8, UTF-16 or Windows-1252 text; name its encoding (--encoding)")
    return str(match)


def _grid(rows: Iterator[Row], layout: Layout, expected: Collection[str]) -> Cells:
    """Find the table among rows of cells, and refuse a row of another length."""
    try:
        head = list(islice(rows, SAMPLE + (layout.skip_rows or 0)))
        start, header, width = find_start(head, layout, expected)
        body = _checked(chain(head[start:], rows), width)
        names = next(body)[1] if header else [""] * width
        chunks = []
        while chunk := dict(islice(body, 20_000)):
            chunks.append(pd.DataFrame(list(chunk.values()), index=list(chunk), dtype="str"))
    except csv.Error as error:
        raise InputError(f"not a readable table ({error}); is a quote left open?") from None
    layout = layout.model_copy(update={"header": header, "skip_rows": start})
    if not chunks:
        return Cells(pd.DataFrame(), layout)
    text = pd.concat(chunks).apply(lambda column: column.str.strip())
    used = [j for j, name in enumerate(names) if name.strip() or (text[j] != "").any()]
    used = used if header else list(range(used[-1] + 1))
    names = [" ".join(names[j].split()) or f"column_{j + 1}" for j in used]
    return Cells(text[used].set_axis(names, axis=1), layout)


def _checked(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for line, cells in rows:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise InputError(f"line {line} has {len(cells)} cells, but the table has {width}")
        yield line, cells[:width]


def _spreadsheet(path: Path, layout: Layout, expected: Collection[str]) -> Cells:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise InputError(f"not a readable spreadsheet ({error})") from None
    filled = [name for name, sheet in sheets.items() if not sheet.empty] or list(sheets)[:1]
    if layout.sheet is None and len(filled) > 1:
        raise InputError(f"it has the sheets {listing(filled)}; choose one (--sheet)")
    name = filled[0] if layout.sheet is None else layout.sheet
    if name not in sheets:
        raise unknown("sheet", name, sheets)
    numbered = enumerate(sheets[name].fillna("").to_numpy().tolist(), start=1)
    rows = ((line, cells) for line, cells in numbered if "".join(cells).strip())
    return _grid(rows, layout.model_copy(update={"sheet": name}), expected)


def _parquet(path: Path) -> Cells:
    import pyarrow as pa

    try:
        frame = pd.read_parquet(path).rename(columns=str)
        text = {
            name: pa.array(column, from_pandas=True).cast(pa.string()).to_pandas()
            for name, column in frame.items()
        }
    except pa.ArrowException as error:
        raise InputError(f"not a readable Parquet table ({error})") from None
    declared = {
        name: Column(name=name, type="ordered", levels=list(map(str, column.cat.categories)))
        if column.cat.ordered
        else Column(name=name, type="nominal")
        for name, column in frame.select_dtypes("category").items()
    }
    return _typed_source(pd.DataFrame(text), Layout(), declared)


def _arff(text: str, layout: Layout) -> Cells:
    """ARFF, and KEEL's dialect of it. Declared integers are read as real, or they are cut."""
    name = r"""^\s*(@attribute\s+(?:'[^']*'|"[^"]*"|[^\s{]+))\s*"""
    for pattern, replacement in (
        (name + r"(?<=\s)(?:integer|real|numeric)\b.*$", r"\1 real"),
        (name + r"(?<=\s)date\b.*$", r"\1 string"),
        (name + r"\{", r"\1 {"),
        (r"^\s*@(?:input|output)s?\b.*$", ""),
        (r"<null>", "?"),
    ):
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE | re.MULTILINE)
    try:
        parsed = arff.loads("\n".join(line.strip() for line in text.splitlines()))
    except arff.ArffException as error:
        raise InputError(f"not valid ARFF: {error}") from None
    names = [name for name, _ in parsed["attributes"]]
    declared = {
        name: Column(name=name, type="nominal")
        for name, kind in parsed["attributes"]
        if isinstance(kind, list)
    }
    return _typed_source(pd.DataFrame(parsed["data"], columns=names), layout, declared)


def _typed_source(frame: pd.DataFrame, layout: Layout, declared: dict[str, Column]) -> Cells:
    text = frame.astype("str").fillna("").apply(lambda column: column.str.strip())
    text.index = pd.RangeIndex(1, len(text) + 1)
    return Cells(text, layout.model_copy(update={"decimal": "."}), declared)
