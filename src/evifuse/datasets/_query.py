"""Read the objects to classify, with the types that the tables give their columns."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from evifuse.datasets._catalogue import read_files
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._sources import is_plain_file
from evifuse.errors import InputError, listing
from evifuse.reading import (
    MISSING,
    Cells,
    Column,
    Layout,
    find_decimal,
    infer_column,
    naming,
    present,
    read_cells,
    typed,
)
from evifuse.tabular import fold, matcher


@dataclass(frozen=True)
class Query:
    """The columns that some table has, the names of the others, and the file's text."""

    X: pd.DataFrame
    unused: list[str]
    content: pd.DataFrame
    decimal: Any = None

    def fingerprint(self) -> str:
        """A hash that survives another separator, encoding, column order or letter case."""
        columns = []
        for name, cells in self.content.items():
            try:
                values = typed(cells, infer_column(cells.dropna()), self.decimal)
            except InputError:  # a column that no table may need is hashed as it is spelled
                values = cells
            spelled = values.astype("str").map(fold, na_action="ignore").fillna("")
            columns.append((fold(name), spelled.tolist()))
        return hashlib.sha256(repr(sorted(columns)).encode()).hexdigest()


def read_query(
    source: str,
    tables: Sequence[Dataset],
    options: Mapping[str, Any],
    *,
    may_share_nothing: bool = False,
) -> Query:
    """No row is dropped for lack of a class, and no column as an identifier."""
    if is_plain_file(source):
        layout = {name: value for name, value in options.items() if name in Layout.model_fields}
        expected = [name for data in tables for name in data.header]
        with naming(Path(source)):
            cells = read_cells(Path(source), Layout(**layout), expected)
            if cells.layout.header is False:
                cells.text.columns = _borrowed_header(cells, tables)
        codes = [*MISSING, *options.get("missing", ())]
        content = cells.text.apply(present, missing=codes)
        decimal = cells.layout.decimal or find_decimal(cells.text)
    else:
        content, decimal = pd.concat(read_files(source)[2], ignore_index=True).astype("str"), "."
    find = matcher(list(content))
    kinds: dict[int, str] = {}
    for data in tables:
        for name, dtype in data.X.dtypes.items():
            if (position := find(name)) is not None and kinds.get(position) != "O":
                kinds[position] = dtype.kind
    with naming(Path(source)):
        if not (kinds or may_share_nothing):
            raise InputError(
                f"it shares no column with the tables: it has {listing(content)}, "
                f"and they have {listing(dict.fromkeys(n for data in tables for n in data.X))}"
            )
        X = {}
        for position, kind in kinds.items():
            text = content.iloc[:, position]
            column = Column(name=str(text.name), type="nominal" if kind == "O" else "numeric")
            if kind == "M":
                column = infer_column(text.dropna(), options.get("date_format"))
            X[text.name] = typed(text, column, decimal)
    unused = [name for name in content if name not in X]
    return Query(pd.DataFrame(X, content.index).reset_index(drop=True), unused, content, decimal)


def _borrowed_header(cells: Cells, tables: Sequence[Dataset]) -> list[str]:
    """Without a header, the query has the tables' columns, with or without the class."""
    header, width = list(tables[0].header), cells.text.shape[1]
    if all(list(data.header) == header for data in tables):
        for names in (header, [name for name in header if name != tables[0].y.name]):
            if len(names) == width:
                return names
    raise InputError(f"it has no header, and its {width} columns are not those of the tables")
