"""Open a file in whichever format it has."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from pandas.api.types import infer_dtype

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
_UNPACK: dict[str, Callable[[bytes], bytes] | None] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zst": lambda packed: pa.input_stream(pa.py_buffer(packed), "zstd").read(),
    ".zip": None,  # it names the file inside
}
_OTHER_FORMATS = {
    "SPSS": ".sav .zsav", "SAS": ".sas7bdat .xpt", "R": ".rds .rda .rdata", "MATLAB": ".mat",
    "NumPy": ".npy .npz", "pickle": ".pkl .pickle .joblib", "HDF5": ".h5 .hdf5 .hdf", "ORC": ".orc",
    "database": ".db .sqlite .sqlite3 .duckdb .mdb .accdb .dbf", "Avro": ".avro", "PDF": ".pdf",
    "Word": ".doc .docx", "Numbers": ".numbers", "archive": ".tar .tgz .7z .rar",
}  # fmt: skip


def read_sheet(path: Path, layout: Layout, expected: Collection[str] = ()) -> Sheet:
    """``expected`` column names help to recognise a header."""
    content, suffix = path.read_bytes(), path.suffix.lower()
    if suffix in _UNPACK:
        content, suffix = _unpacked(content, path)
    is_binary = b"\0" in content  # text files also go by names such as .dta and .mat
    if suffix in {".parquet", ".pq"}:
        sheet = _stored(content, "Parquet", _parquet)
    elif suffix in {".feather", ".arrow"}:
        sheet = _stored(content, "Feather", _feather)
    elif suffix == ".dta" and is_binary:
        sheet = _stored(content, "Stata", _stata)
    elif suffix in _spreadsheet.SUFFIXES:
        sheet = _as_typed_by_hand(_spreadsheet.read_spreadsheet(content, suffix, layout, expected))
    else:
        for name, suffixes in _OTHER_FORMATS.items():
            if is_binary and suffix in suffixes.split():
                raise InputError(f"{name} files are not read; save the table as CSV or Parquet")
        content, notes = _as_utf_8(content, layout.encoding)
        if is_arff(content):
            sheet = read_arff(content.decode(), layout)
        else:
            sheet = _as_typed_by_hand(read_delimited(content, layout, expected))
        sheet = replace(sheet, notes=(*notes, *sheet.notes))
    if not len(sheet):
        raise InputError("the file has a header but no rows")
    if repeated := [name for name, count in Counter(sheet.names).items() if count > 1]:
        raise InputError(f"the header repeats {listing(repeated)}")
    return sheet


def table_name(path: Path) -> str:
    """A file's name without its format's suffix, and without that of its compression."""
    return Path(path.stem).stem if path.suffix.lower() in _UNPACK else path.stem


def _unpacked(content: bytes, path: Path) -> tuple[bytes, str]:
    """The file inside, and its suffix."""
    try:
        if unpack := _UNPACK[path.suffix.lower()]:
            return unpack(content), Path(path.stem).suffix.lower()
        archive = zipfile.ZipFile(BytesIO(content))
        names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)\.\w", n)]  # nor macOS's
        if len(names) == 1:
            return archive.read(names[0]), Path(names[0]).suffix.lower()
    except MemoryError:
        raise
    except Exception as error:  # each codec has its own
        raise InputError(f"not a readable {path.suffix} file ({error})") from None
    raise InputError(f"it holds {len(names)} files ({listing(names)}); unpack the table")


def _as_utf_8(content: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """With a note that names any other encoding that was guessed."""
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff").encode(), []
        except (LookupError, ValueError) as error:
            raise InputError(f"cannot read it as {encoding}: {error}") from None
    if not content:
        raise InputError("the file is empty")
    if content.isascii() and b"\0" not in content:
        return content, []
    from bs4 import UnicodeDammit  # slow to import

    found = UnicodeDammit(content, user_encodings=_ENCODINGS)
    text = found.unicode_markup or ""
    if found.original_encoding not in _ACCEPTED or "\0" in text:
        raise InputError(
            "not UTF-8, UTF-16 or Windows-1252 text; if it is text, name its encoding "
            "(--encoding), and if not, give it its format's suffix or save it as CSV"
        )
    if found.original_encoding == "utf-8":
        return found.markup, []
    return text.encode(), [f"read in the encoding {found.original_encoding} (--encoding)"]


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


def _stored(content: bytes, name: str, read: Callable[[BytesIO], Sheet]) -> Sheet:
    try:
        return read(BytesIO(content))
    except InputError, MemoryError:
        raise
    except Exception as error:  # a damaged file makes these readers fail in any way
        raise InputError(f"not a readable {name} table ({error})") from None


def _parquet(stream: BytesIO) -> Sheet:
    check_limit("columns", pyarrow.parquet.read_metadata(stream).num_columns)
    return _of_arrow(pyarrow.parquet.read_table(stream))


def _feather(stream: BytesIO) -> Sheet:
    return _of_arrow(pa.ipc.open_file(stream).read_all())


def _of_arrow(table: pa.Table) -> Sheet:
    frame = table.to_pandas(integer_object_nulls=True)  # floats would round long identifiers
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return Sheet.of(frame.reset_index(named) if named else frame)


def _stata(stream: BytesIO) -> Sheet:
    """A variable with labels for some values only, as for 99, is typed by what it holds."""
    sheet = Sheet.of(frame := pd.read_stata(stream, order_categoricals=False))
    declared = {
        n: c
        for n, c in sheet.declared.items()
        if infer_dtype(frame[n].unique().tolist()) == "string"
    }
    return replace(sheet, declared=declared)
