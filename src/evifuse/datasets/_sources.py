"""Open what a user gives as a data set: a file, a manifest, a name, or a data frame."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from evifuse.datasets._catalogue import SUITE, added_folder, catalogue, find_manifest, load_dataset
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._files import checksum, places
from evifuse.datasets._frames import from_frame, with_named_index
from evifuse.datasets._manifest import File, Manifest
from evifuse.datasets._visits import ignored_columns
from evifuse.errors import InputError, listing, unknown
from evifuse.limits import check_limit
from evifuse.reading import Inspection, Layout, inspect_file, naming, read_sheet, table_name
from evifuse.tabular import Table, as_frame, as_number, fold, plain_column
from evifuse.workspace import PRIVATE, mode_of_copy, write_atomically

_FEW_CLASSES, _MANY_CLASSES = 10, 50
_ROWS_A_CODE = 4  # many whole numbers with fewer rows each are a measurement, not codes


def is_plain_file(source: str) -> bool:
    path = Path(source)
    if path.is_file():
        return path.suffix not in (".yaml", ".yml")
    if source not in catalogue():
        raise unknown("file or data set", source, catalogue())
    return False


def input_files(sources: Iterable[str]) -> list[Path]:
    """The files behind these sources, which no output may replace."""
    files = []
    for source in sources:
        if is_plain_file(source):
            files.append(Path(source))
        else:
            manifest = find_manifest(source)
            files += [
                manifest,
                *(f for file in Manifest.read(manifest).files for f in places(file, manifest)),
            ]
    return files


def open_sources(
    sources: Sequence[Any] | Mapping[str, Any], target: Any, options: Mapping[str, Any]
) -> list[Dataset]:
    """Load each source; the keys of a mapping name them.

    The reading options apply to the plain files and the frames that have the column.
    """
    check_limit("tables", len(sources))
    given = list(sources.values() if isinstance(sources, Mapping) else sources)
    paths = [str(source) for source in given if is_path(source)]
    files = list(filter(is_plain_file, paths))
    if files and target is None:
        raise InputError(f"{files[0]}: name its class column with --target")
    # The layout may be meant for a query, but a column's type would be silently ignored.
    unused = options.keys() - {*Layout.model_fields, "missing", "date_format"}
    if unused and not files and len(paths) == len(given):
        raise InputError(f"{listing(unused)} apply to plain files; edit the data set's manifest")
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise InputError("the same table is given twice")
    options = {**options, "lenient": len(files) + len(given) - len(paths) > 1}
    found = {file: inspect_file(Path(file), target=str(target), **options) for file in files}
    if files and len(paths) == len(given):
        for unmatched_name in set.intersection(*(one.unmatched for one in found.values())):
            raise InputError(f"no table has the column {unmatched_name!r}")

    def opened(source: Any, label: str) -> Dataset:
        if not is_path(source):
            return (
                source if isinstance(source, Dataset) else _of_frame(label, source, target, options)
            )
        if str(source) in found:
            return _assemble(Path(source), found[str(source)], options)
        data = load_dataset(source)
        own = str(data.y.name)
        if target and fold(target) != fold(own) and fold(target) in map(fold, data.X):
            raise InputError(f"the class of {data.name} is {own!r}; change that in its manifest")
        return data

    numbered = [f"data_{i}" for i in range(1, len(given) + 1)] if given[1:] else ["data"]
    labels = list(map(str, sources)) if isinstance(sources, Mapping) else numbered
    loaded = list(map(opened, given, labels, strict=True))
    if not isinstance(sources, Mapping):
        if len({data.name for data in loaded}) == len(loaded):
            return loaded
        labels = [str(one) if is_path(one) else n for one, n in zip(given, numbered, strict=True)]
    return [
        data if data.name == label else replace(data, name=label, is_bundled=False)
        for data, label in zip(loaded, labels, strict=True)
    ]


def is_path(source: object) -> bool:
    """Or a data set's name."""
    return isinstance(source, str | PathLike)


def local_tables(
    datasets: Sequence[Dataset], *, unlabelled: bool = False
) -> tuple[dict[str, pd.DataFrame], str]:
    """Every table of the data sets, and the one name that their class columns now have."""
    widths = {len(data.columns) for data in datasets if _is_headless(data)}
    if len(widths) > 1:
        raise InputError("tables without a header are aligned by position, but their widths differ")
    target = str(datasets[0].y.name)
    tables = {}
    for data in datasets:
        if target in data.X:
            raise InputError(f"{data.name} has an attribute {target!r}, the name of the class")
        for name, table in data.local_tables(unlabelled=unlabelled).items():
            label = f"{data.name}/{name}" if name in tables else name
            tables[label] = table.rename(columns={data.y.name: target})
    return tables, target


def table_groups(datasets: Sequence[Dataset]) -> dict[str, Any]:
    """For each of the ``local_tables`` with its unlabelled rows: whom each row is of, or None."""
    found = []
    for data in datasets:
        for table, whole in zip(
            *(data.local_tables(unlabelled=u).values() for u in (False, True)), strict=True
        ):
            rest = [None] * (len(whole) - len(table))
            found.append(None if data.groups is None else [*data.groups[table.index], *rest])
    return dict(zip(local_tables(datasets)[0], found, strict=True))


def naming_columns(datasets: Sequence[Dataset]) -> list[str]:
    """The attributes that name people. Other people have other names, which is no disagreement."""
    found = [(data.visits.name, data.X) for data in datasets if data.visits is not None]
    return [str(name) for name, X in found if name in X]


def add_dataset(
    file: Any, target: str, *, name: str | None = None, replace: bool = False, **options: Any
) -> tuple[Dataset, Path]:
    """Copy a file or a data frame into the workspace, and write its manifest.

    A frame needs a ``name``, and is stored as Parquet. Returns the data and the manifest's path.
    Only their owner may read the copy and the manifest, unless anyone may read the file.
    """
    if not is_path(file):
        if name is None:
            raise InputError("a data frame needs a name: add_dataset(frame, target, name=...)")
        with TemporaryDirectory() as folder:
            _write_parquet(name, file, target, options, stored := Path(folder, "frame.parquet"))
            stored.chmod(PRIVATE)  # which its copy follows
            return add_dataset(stored, str(target), name=name, replace=replace, **options)
    file = Path(file)
    name = name or re.sub(r"[^\w-]+", "_", table_name(file)).strip("_-")
    if not re.fullmatch(r"\w[\w-]*", name):
        raise InputError(f"the name {name!r} needs letters, digits, _ and - only; choose a --name")
    path = added_folder() / f"{name}.yaml"
    for known, existing in catalogue().items():
        may_hide = existing.is_relative_to(SUITE) or (replace and existing == path)
        if known.casefold() == name.casefold() and not may_hide:
            way = "another --name, or pass --replace" if existing == path else "another --name"
            raise InputError(f"there is already a data set {known!r}; choose {way}")
    found = inspect_file(file, target=target, **options)
    data = _assemble(file, found, options, name)
    require_classes(data)
    # Named by content, so that a manifest never points at a file that it does not describe.
    digest = checksum(file)
    suffixes, mode = file.name.removeprefix(table_name(file)), mode_of_copy(file)
    copy = File(path=f"files/{name}-{digest[:8]}{suffixes}", sha256=digest)
    write_atomically(path.parent / copy.path, file.read_bytes(), mode=mode)
    write_atomically(path, _EDITING + _manifest(copy, found).to_yaml(), mode=mode)
    return data, path


def require_classes(data: Dataset) -> None:
    if len(data.classes) < 2:
        raise InputError(
            f"{data.name}: column {data.y.name!r} has one class only, {data.classes[0]!r}"
        )


def _is_headless(data: Dataset) -> bool:
    """Whether its columns are known by their positions only."""
    has_none = data.manifest is not None and data.manifest.layout.header is False
    return has_none and data.columns[0].label == "column_1"


def _manifest(file: File, found: Inspection) -> Manifest:
    return Manifest(files=[file], layout=found.layout, missing=found.missing, columns=found.columns)


def _assemble(
    path: Path, found: Inspection, options: Mapping[str, Any], name: str | None = None
) -> Dataset:
    with naming(path):
        manifest, ignored = _manifest(File(path=path.name), found), None
        if any(column.role == "ignore" for column in found.columns):
            ignored = ignored_columns(read_sheet(path, found.layout), found.columns, found.missing)
        data = Dataset.assemble(name or table_name(path), manifest, [found.frame], ignored)
        _check_classes(data, options)
    return replace(data, notes=(*found.notes, *data.notes))


def _of_frame(name: str, source: Any, target: Any, options: Mapping[str, Any]) -> Dataset:
    with naming(name):
        if (frame := as_frame(source)) is None:
            kind = type(source).__name__
            raise InputError(f"a data set is a name, a path or a data frame, and not a {kind}")
        if target is None:
            raise InputError("name its class column in `target`")
        data = from_frame(name, frame, target, options)
        Table.of(data.X)  # what no estimator takes fails now
        _check_classes(data, options)
    return data


def _write_parquet(
    name: str, source: Any, target: Any, options: Mapping[str, Any], path: Path
) -> None:
    """With the index only as far as it identifies the rows."""
    data, (frame, levels) = (
        _of_frame(name, source, target, options),
        with_named_index(as_frame(source)),
    )
    unused = [level for level in levels if data.ids is None or level not in data.ids]
    columns = {
        # As floats, long identifiers would be rounded.
        str(label): own if pd.api.types.infer_dtype(own) == "integer" else plain_column(own)
        for label, own in frame.drop(columns=unused).items()
    }
    pd.DataFrame(columns).to_parquet(path)


def _check_classes(data: Dataset, options: Mapping[str, Any]) -> None:
    if fold(data.y.name) not in map(fold, options.get("nominal", ())):
        _refuse_measurements(data.y)
    check_limit("classes", data.y.nunique())


def _refuse_measurements(y: pd.Series) -> None:
    classes = y.unique()
    numbers = [as_number(label) for label in classes[:1000]]
    fractional = None not in numbers and any(number % 1 for number in numbers if number)
    crowded = len(classes) > max(len(y) / 2, _FEW_CLASSES) or (
        None not in numbers and len(classes) > max(len(y) / _ROWS_A_CODE, _MANY_CLASSES)
    )
    if crowded or (fractional and len(classes) > min(_FEW_CLASSES, len(y) / 2)):
        raise InputError(
            f"the class column {y.name!r} looks continuous, with {len(classes)} values in "
            f"{len(y)} rows ({listing(classes, 3)}); choose another column, bin this one, "
            "or name it in --nominal"
        )


_EDITING = """\
# Edit this file to change how the data set is read. A column takes:
#   type: numeric, nominal, binary, ordered (with levels: [low, high]) or date
#   role: feature, target, id, site or ignore
#   rename: age      recode: {m: male}      missing: ['-9']      scale: 38.67
"""
