"""From a file to a typed table: describe its columns, then type them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from evifuse.errors import InputError, explain, listing
from evifuse.reading._cells import Cells, read_cells
from evifuse.reading._columns import find_column, identifies, infer_column, present, typed
from evifuse.reading._description import MISSING, Column, Layout
from evifuse.reading._values import find_decimal

Reference = str | int


@dataclass(frozen=True)
class Inspection:
    """What a file holds; its typed columns; and the findings in words."""

    layout: Layout
    missing: list[str]
    columns: list[Column]
    frame: pd.DataFrame
    notes: list[str]
    unmatched: set[Reference]


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Read CSV, TSV, a headerless UCI file, ARFF, KEEL, a spreadsheet or Parquet.

    Types and missing values are recognised, and identifier columns are left out.
    ``table.attrs["inferred"]`` lists every decision. A column is given by name, or by its
    position counted from 1 (-1 is the last); columns without a header are ``column_1``, ….

    Parameters
    ----------
    path : path
    target : column
        The class, whose labels are then kept exactly as they are spelled.
    nominal, numeric, ignore, keep : sequences of columns
        Coded categories; numbers; columns to leave out; columns that are no identifiers.
    ordered : mapping from column to its levels, lowest first
    missing : sequence of str
        Further codes for a missing value.
    encoding, separator, decimal, header, skip_rows, sheet, date_format
        The file's layout, where it is ambiguous or was misjudged.

    Returns
    -------
    DataFrame with numbers, dates and categoricals.
    """
    found = inspect_file(Path(path), **options)
    table = found.frame[[c.name for c in found.columns if c.role in ("feature", "target")]]
    table.attrs["inferred"] = found.notes
    return table


def inspect_file(
    path: Path,
    *,
    target: Reference | None = None,
    nominal: Sequence[Reference] = (),
    numeric: Sequence[Reference] = (),
    ordered: Mapping[Reference, Sequence[object] | None] | None = None,
    ignore: Sequence[Reference] = (),
    keep: Sequence[Reference] = (),
    missing: Sequence[object] = (),
    date_format: str | None = None,
    lenient: bool = False,
    **layout: Any,
) -> Inspection:
    """Read a file under the options of :func:`read_table`, and describe it.

    If ``lenient``, an option may name a column that this file lacks.
    """
    with naming(path):
        cells = read_cells(path, Layout(**layout), [] if target is None else [str(target)])
        names = list(cells.text.columns)
        codes = [*MISSING, *map(str, _several(missing))]

        unmatched: set[Reference] = set()

        def chosen(references: Any) -> Iterator[str]:
            for reference in _several(references):
                try:
                    yield find_column(names, reference)
                except InputError:
                    if not lenient:
                        raise
                    unmatched.add(reference)

        changes: dict[str, dict[str, Any]] = {name: {"type": "numeric"} for name in chosen(numeric)}
        changes |= {name: {"type": "nominal"} for name in chosen(nominal)}
        for reference, levels in (ordered or {}).items():
            spelled = [str(level) for level in levels] if levels else None
            changes |= {name: {"type": "ordered", "levels": spelled} for name in chosen(reference)}
        changes |= {name: {"type": "nominal", "role": "ignore"} for name in chosen(ignore)}
        if target is not None:
            changes[find_column(names, target)] = {"type": "nominal", "role": "target"}

        columns, notes, kept = [], _describe(cells), set(chosen(keep))
        for name in names:
            if name in changes:
                columns.append(Column(name=name, **changes[name]))
                continue
            known = present(cells.text[name], codes).dropna()
            column = cells.declared.get(name) or infer_column(known, date_format)
            if name not in kept and (reason := identifies(known, column)):
                column = column.model_copy(update={"role": "id"})
                notes.append(f"left out {name!r} as an identifier ({reason}); --keep keeps it")
            columns.append(column)
        cells.layout.decimal = cells.layout.decimal or find_decimal(cells.text)
        frame = typed_table(cells, columns, codes)
    for kind in ("numeric", "date", "nominal", "ordered"):
        if of_kind := [c.name for c in columns if c.type == kind and c.role == "feature"]:
            notes.append(f"{len(of_kind)} {kind}: {listing(of_kind, 12)}")
    notes.append(f"missing cells: {frame.isna().sum().sum()}")
    return Inspection(cells.layout, codes, columns, frame, notes, unmatched)


def typed_table(cells: Cells, columns: list[Column], missing: list[str]) -> pd.DataFrame:
    """The typed and renamed columns, without the ignored ones."""
    names = list(cells.text.columns)
    if cells.layout.header is False:
        if len(names) != len(columns):
            raise InputError(f"it has {len(names)} columns, and its manifest {len(columns)}")
        names = [column.name for column in columns]
    text = cells.text.set_axis(names, axis=1)
    decimal = cells.layout.decimal or find_decimal(text)
    frame = {}
    for column in columns:
        if column.role != "ignore":
            known = present(text[find_column(names, column.name)], missing + column.missing)
            if (name := column.rename or column.name) in frame:
                raise InputError(f"two columns are called {name!r}")
            frame[name] = typed(known, column, decimal)
    return pd.DataFrame(frame).reset_index(drop=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before whatever goes wrong in reading it."""
    try:
        yield
    except ValidationError as error:
        raise InputError(f"{path}: {explain(error)}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def _several(values: Any) -> Sequence[Any]:
    return [values] if isinstance(values, str | int | float) else values


def _describe(cells: Cells) -> list[str]:
    layout = cells.layout
    facts = [f"{len(cells.text)} rows, {cells.text.shape[1]} columns"]
    if layout.separator:
        facts.append(f"separated by {layout.separator!r}")
    if layout.sheet:
        facts.append(f"sheet {layout.sheet!r}")
    if layout.header is False:
        facts.append("no header")
    if layout.skip_rows:
        facts.append(f"title rows skipped: {layout.skip_rows}")
    return [", ".join(facts)]
