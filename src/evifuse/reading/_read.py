"""From a file to a typed table: describe its columns, then type them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import ValidationError

from evifuse.errors import InputError, explain, listing
from evifuse.reading._columns import (
    find_column,
    infer_column,
    missing_among_classes,
    slips,
    time_format,
    typed,
    unquoted,
)
from evifuse.reading._description import Column, Layout
from evifuse.reading._formats import read_sheet
from evifuse.reading._identifiers import identifies
from evifuse.reading._numbers import EXACT_WHOLE
from evifuse.reading._sheet import Sheet

Reference = str | int
_COLUMN_OPTIONS = {
    *("nominal", "numeric", "ordered", "ignore", "identifier", "keep"),
    *("missing", "date_format", "lenient"),
}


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
    """Read CSV, TSV, a headerless UCI file, ARFF, KEEL, a spreadsheet, Parquet or Stata.

    Types and missing values are recognised, and identifier columns are left out.
    ``table.attrs["inferred"]`` lists every decision. A column is given by name, or by its
    position counted from 1 (-1 is the last); columns without a header are ``column_1``, ….

    Parameters
    ----------
    path : path
    target : column
        The class, whose labels are then kept exactly as they are spelled.
    nominal, numeric, ignore, identifier, keep : sequences of columns
        Coded categories; numbers; columns to leave out; identifiers; columns that are none.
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


def inspect_file(path: Path, *, target: Reference | None = None, **options: Any) -> Inspection:
    """Read a file under the options of :func:`read_table`, and describe it."""
    with naming(path):
        layout = Layout(**{name: v for name, v in options.items() if name not in _COLUMN_OPTIONS})
        sheet = read_sheet(path, layout, [] if target is None else [str(target)])
        return inspect_sheet(sheet, target=target, **column_options(options))


def column_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of :func:`read_table`'s that are not about a file's layout."""
    return {name: value for name, value in options.items() if name in _COLUMN_OPTIONS}


def inspect_sheet(
    sheet: Sheet,
    *,
    target: Reference | None = None,
    nominal: Sequence[Reference] = (),
    numeric: Sequence[Reference] = (),
    ordered: Mapping[Reference, Sequence[object] | None] | None = None,
    ignore: Sequence[Reference] = (),
    identifier: Sequence[Reference] = (),
    keep: Sequence[Reference] = (),
    missing: Sequence[object] = (),
    date_format: str | None = None,
    lenient: bool = False,
) -> Inspection:
    """Type a sheet's columns. If ``lenient``, an option may name one that it lacks."""
    names, codes = sheet.names, [*sheet.missing_marks, *map(str, _several(missing))]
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
    changes |= {name: {"type": "nominal", "role": "id"} for name in chosen(identifier)}
    if target is not None:
        name = find_column(names, target)
        missing_marks = (
            missing_among_classes(sheet.cells(names.index(name), codes))
            if sheet.missing_marks
            else []
        )
        changes[name] = {"type": "nominal", "role": "target", "missing": missing_marks}

    as_spelled = {*sheet.declared, *chosen(nominal)}
    columns, values, notes, kept = [], {}, _describe(sheet), set(chosen(keep))
    for position, name in enumerate(names):
        cells = sheet.cells(position, codes)
        if name in changes:
            column = Column(name=name, **changes[name])
            cells = sheet.cells(position, codes + column.missing)
        else:
            column = sheet.declared.get(name) or infer_column(cells, _several(date_format or ()))
            if name not in kept and (reason := identifies(cells, column)):
                numbers = cells.plain_numbers
                is_exact = numbers is not None and not (np.abs(numbers) >= EXACT_WHOLE).any()
                column = Column(name=name, type=column.type if is_exact else "nominal", role="id")
                notes.append(f"left out {name!r} as an identifier ({reason}); --keep keeps it")
        if column.type == "numeric":
            column.date_format = time_format(cells)
        is_guessed = column.type == "nominal" and name not in as_spelled
        if is_guessed and column.role in ("feature", "target") and (recode := slips(cells)):
            column.recode = recode
            notes.append(
                f"read {listing(recode)} in {name!r} as {listing(recode.values())}; "
                "--nominal keeps them apart"
            )
        columns.append(column)
        if column.role != "ignore":
            values[name] = typed(cells, column)
    frame = pd.DataFrame(values)
    for kind in ("numeric", "date", "nominal", "ordered"):
        if of_kind := [c.name for c in columns if c.type == kind and c.role == "feature"]:
            notes.append(f"{len(of_kind)} {kind}: {listing(of_kind, 12)}")
    notes.append(f"missing cells: {frame.isna().to_numpy().sum()}")
    return Inspection(sheet.layout, codes, columns, frame, notes, unmatched)


def typed_table(sheet: Sheet, columns: list[Column], missing: list[str]) -> pd.DataFrame:
    """The typed and renamed columns, without the ignored ones."""
    if sheet.layout.header is False:
        if len(sheet.columns) != len(columns):
            raise InputError(
                f"it has {len(sheet.columns)} columns, and its manifest {len(columns)}"
            )
        sheet = sheet.renamed([column.name for column in columns])
    names, frame = sheet.names, {}
    positions = {name: position for position, name in enumerate(names)}
    for column in (column for column in columns if column.role != "ignore"):
        own = column.name if column.name in positions else find_column(names, unquoted(column.name))
        if (name := column.label) in frame:
            raise InputError(f"two columns are called {name!r}")
        frame[name] = typed(sheet.cells(positions[own], missing + column.missing), column)
    return pd.DataFrame(frame)


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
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


def _describe(sheet: Sheet) -> list[str]:
    layout = sheet.layout
    facts = [f"{len(sheet)} rows, {len(sheet.columns)} columns"]
    if layout.separator:
        facts.append(f"separated by {layout.separator!r}")
    if layout.sheet:
        facts.append(f"sheet {layout.sheet!r}")
    if layout.header is False:
        facts.append("no header")
    if layout.skip_rows:
        facts.append(f"title rows skipped: {layout.skip_rows}")
    return [", ".join(facts), *sheet.notes]
