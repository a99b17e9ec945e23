"""Read the objects to classify as their tables were read."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from pydantic import ValidationError

from evifuse.datasets._catalogue import read_files
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._sources import is_plain_file, naming_columns
from evifuse.errors import InputError, listing
from evifuse.reading import (
    Cells,
    Column,
    Layout,
    Sheet,
    find_column,
    find_date_format,
    identifies,
    infer_column,
    missing_among_classes,
    naming,
    read_sheet,
    time_format,
    typed,
    unquoted,
)
from evifuse.sites import check_familiar
from evifuse.tabular import fold, matcher, normalised


@dataclass(frozen=True)
class Query:
    """``X`` has the columns that some table has; ``missing`` are the file's own codes."""

    X: pd.DataFrame
    sheet: Sheet
    missing: list[str]

    @property
    def unused(self) -> list[str]:
        return [name for name in self.sheet.names if name not in self.X]

    def text(self, name: str) -> Any:
        """A column as categories, spelled as in the file."""
        cells = self.sheet.cells(self.sheet.names.index(name), self.missing)
        return typed(cells, Column(name=name, type="nominal"))

    def classes(self, target: str) -> pd.Series:
        """The class column of labelled objects; without that name, the file's only column."""
        names = self.sheet.names
        name = names[0] if len(names) == 1 else find_column(names, target)
        cells = self.sheet.cells(names.index(name), self.missing)
        missing_marks = missing_among_classes(cells) if self.sheet.missing_marks else []
        return pd.Series(replace(self, missing=[*self.missing, *missing_marks]).text(name))

    def identifiers(self, known: Collection[str] = ()) -> pd.DataFrame:
        """Of the unused columns, those with the ``known`` names and those that look like it."""
        names, found = set(map(fold, known)), {}
        for position, name in enumerate(self.sheet.names):
            if name not in self.X:
                cells = self.sheet.cells(position, self.missing)
                kind = "nominal" if cells.plain_numbers is None else "numeric"
                if fold(name) in names or identifies(cells, Column(name=name, type=kind)):
                    found[name] = self.text(name)
        return pd.DataFrame(found, self.X.index)

    def fingerprint(self) -> str:
        """A hash that survives another separator, encoding, column order or letter case.

        It is of the file alone: each table's owner must find the same.
        """
        names = enumerate(self.sheet.names)
        return _hashed(sorted((normalised(name), self._values(at)) for at, name in names))

    def identifier_prints(self) -> dict[str, tuple[str, str]]:
        """For each identifier column, a hash of its values in any order, and one in theirs."""
        columns = {name: self._values(self.sheet.names.index(name)) for name in self.identifiers()}
        return {n.casefold(): (_hashed(sorted(own)), _hashed(own)) for n, own in columns.items()}

    def _values(self, position: int) -> list[str]:
        cells = self.sheet.cells(position, self.missing)
        try:
            values = typed(cells, self.sheet.declared.get(cells.name) or infer_column(cells))
        except InputError:  # a column that no table may need is hashed as it is spelled
            values = self.text(cells.name)
        codes, distinct = pd.factorize(values)
        spellings = [*map(normalised, pd.Series(distinct).astype("str")), ""]
        return [spellings[code] for code in codes]


def _hashed(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


class _Held(NamedTuple):
    """A column in one of the tables."""

    column: Column
    values: Any
    missing: list[str]


def read_query(
    source: str,
    tables: Sequence[Dataset],
    options: Mapping[str, Any],
    *,
    accept: Collection[str] = (),
    may_share_nothing: bool = False,
) -> Query:
    """No row is dropped for lack of a class, and no column as an identifier.

    A column whose values the tables do not know is refused, unless ``accept`` names it.
    """
    sheet = _sheet(source, tables, options)
    missing = [*sheet.missing_marks, *map(str, options.get("missing", ()))]
    find, accepted = matcher(sheet.names), set(map(fold, [*accept, *naming_columns(tables)]))
    holders: dict[int, list[_Held]] = {}
    for data in tables:
        columns = {column.label: column for column in data.columns}
        codes = data.manifest.missing if data.manifest else []
        for name, values in data.X.items():
            if (position := find(name)) is not None:
                held = _Held(columns[name], values.to_numpy(), codes + columns[name].missing)
                holders.setdefault(position, []).append(held)
    with naming(Path(source)):
        if not (holders or may_share_nothing):
            raise InputError(
                f"it shares no column with the tables: it has {listing(sheet.names)}, "
                f"and they have {listing(dict.fromkeys(n for data in tables for n in data.X))}"
            )
        decimal, X, theirs = _decimal(sheet, tables), {}, {}
        for position, own in holders.items():
            cells = sheet.cells(position, [*missing, *_codes(own, missing)], decimal)
            is_accepted = fold(cells.name) in accepted
            X[cells.name] = _typed(cells, own, sheet, options.get("date_format"), is_accepted)
            if not is_accepted:
                theirs[cells.name] = [held.values for held in own]
    for name, known in theirs.items():
        check_familiar(name, X[name], known, len(theirs))
    return Query(pd.DataFrame(X, range(len(sheet))), sheet, missing)


def _sheet(source: str, tables: Sequence[Dataset], options: Mapping[str, Any]) -> Sheet:
    if not is_plain_file(source):
        return Sheet.of(pd.concat(read_files(source)[2], ignore_index=True))
    layout = {name: value for name, value in options.items() if name in Layout.model_fields}
    # Where the tables lie in their files need not be where the query lies in its own.
    for left_out in ({"skip_rows"}, {"skip_rows", "sheet"}):
        if left_out & layout.keys():
            with suppress(InputError, OSError, ValidationError):
                own = {name: value for name, value in layout.items() if name not in left_out}
                return _named_sheet(Path(source), Layout(**own), tables, must_share=True)
    with naming(Path(source)):
        return _named_sheet(Path(source), Layout(**layout), tables)


def _named_sheet(
    path: Path, layout: Layout, tables: Sequence[Dataset], *, must_share: bool = False
) -> Sheet:
    expected = [column.label for data in tables for column in data.columns]
    sheet = read_sheet(path, layout, expected)
    if sheet.layout.header is False:
        named = sheet.renamed(_borrowed_header(len(sheet.columns), tables))
        return replace(named, notes=(*sheet.notes, "no header, so its columns go by position"))
    if quoted := {unquoted(name): name for name in expected if unquoted(name) != name}:
        sheet = sheet.renamed([quoted.get(name, name) for name in sheet.names])
    if must_share and set(map(fold, expected)).isdisjoint(map(fold, sheet.names)):
        raise InputError("it shares no column with the tables")
    return sheet


def _borrowed_header(width: int, tables: Sequence[Dataset]) -> list[str]:
    """Without a header, the query has the tables' columns, with or without the class."""
    header, *others = [[column.label for column in data.columns] for data in tables] or [[]]
    if tables and all(other == header for other in others):
        for names in (header, [name for name in header if name != tables[0].y.name]):
            if len(names) == width:
                return names
    raise InputError(f"it has no header, and its {width} columns are not those of the tables")


def _decimal(sheet: Sheet, tables: Sequence[Dataset]) -> Any:
    """The mark of the tables that are separated like the query, or else of all; if they agree."""
    layouts = [data.manifest.layout for data in tables if data.manifest]
    alike = [layout for layout in layouts if layout.separator == sheet.layout.separator]
    marks = {layout.decimal for layout in alike or layouts} - {None}
    # Commas that separate the cells are hardly decimal marks too.
    if not alike and sheet.layout.separator == "," and len(sheet.columns) > 1:
        marks -= {","}
    return marks.pop() if len(marks) == 1 else None


def _codes(holders: list[_Held], known: list[str]) -> list[str]:
    """The tables' further missing codes for a column, unless one of them has that as a value."""
    codes = {code for held in holders for code in held.missing}.difference(known)
    return _no_values(sorted(codes), holders)


def _no_values(labels: list[str], holders: list[_Held]) -> list[str]:
    """The labels that no table holds in this column."""
    for held in holders if labels else ():
        values = set(map(fold, pd.unique(held.values)))
        labels = [label for label in labels if fold(label) not in values]
    return labels


def _typed(
    cells: Cells,
    holders: list[_Held],
    sheet: Sheet,
    date_format: str | None,
    is_accepted: bool,
) -> Any:
    columns = [held.column for held in holders if not pd.isna(held.values).all()]
    kinds = {column.type for column in columns}
    if kinds == {"date"}:
        declared = sheet.declared.get(cells.name)
        given = date_format or (declared and declared.date_format)
        theirs = sorted({column.date_format for column in columns if column.date_format})
        spelling = find_date_format(cells, [given] if given else theirs)
        return typed(cells, Column(name=cells.name, type="date", date_format=spelling))
    if kinds == {"numeric"}:
        if not is_accepted and infer_column(cells).type == "date":
            raise cells.error(0, "is a date, but the tables hold numbers; save theirs as dates")
        time_format(cells, [column.date_format for column in columns])
        return cells.numbers(lenient=is_accepted)
    recode = {old: new for column in columns for old, new in column.recode.items()}
    levels = (level for column in columns for level in column.levels or ())
    recode |= {unquoted(level): level for level in levels if unquoted(level) != level}
    recode = {old: recode[old] for old in _no_values(list(recode), holders)}
    return typed(cells, Column(name=cells.name, type="nominal", recode=recode))


def read_truth(path: Path, target: str, options: Mapping[str, Any]) -> Query:
    """A file that holds some objects' classes in the column ``target``, and perhaps more."""
    layout = {name: value for name, value in options.items() if name in Layout.model_fields}
    with naming(path):
        sheet = read_sheet(path, Layout(**layout), [target])
    return Query(
        pd.DataFrame(index=range(len(sheet))),
        sheet,
        [*sheet.missing_marks, *options.get("missing", ())],
    )
