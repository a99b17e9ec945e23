"""What a command is given: a file, a manifest, or a data set's name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from evifuse.datasets._catalogue import SUITE, added_folder, catalogue, find_manifest, load_dataset
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._files import checksum, places
from evifuse.datasets._manifest import File, Manifest
from evifuse.errors import InputError, listing, unknown
from evifuse.limits import check_limit
from evifuse.reading import Inspection, Layout, inspect_file, naming
from evifuse.tabular import as_number, fold
from evifuse.workspace import write_atomically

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
    sources: Sequence[str], target: str | None, options: Mapping[str, Any]
) -> list[Dataset]:
    """Load each source. The reading options apply to the plain files that have the column."""
    check_limit("tables", len(sources))
    files = list(filter(is_plain_file, sources))
    if files and target is None:
        raise InputError(f"{files[0]}: name its class column with --target")
    # The layout may be meant for a query, but a column's type would be silently ignored.
    if not files and (unused := options.keys() - {*Layout.model_fields, "missing", "date_format"}):
        raise InputError(f"{listing(unused)} apply to plain files; edit the data set's manifest")
    if len({Path(source).resolve() for source in sources}) < len(sources):
        raise InputError("the same table is given twice")
    found = {
        file: inspect_file(Path(file), target=target, lenient=len(files) > 1, **options)
        for file in files
    }
    for stranger in set.intersection(*(one.unmatched for one in found.values())) if files else ():
        raise InputError(f"no table has the column {stranger!r}")
    loaded = [
        _assemble(Path(s), found[s], options) if s in found else load_dataset(s) for s in sources
    ]
    if len({data.name for data in loaded}) < len(loaded):
        loaded = [replace(data, name=source) for data, source in zip(loaded, sources, strict=True)]
    for data in loaded:
        own = str(data.y.name)
        if target and fold(target) != fold(own) and fold(target) in map(fold, data.X):
            raise InputError(f"the class of {data.name} is {own!r}; change that in its manifest")
    return loaded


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


def add_dataset(
    file: Path, target: str, *, name: str | None = None, replace: bool = False, **options: Any
) -> tuple[Dataset, Path]:
    """Copy a file into the workspace, and write its manifest; return the data and that path."""
    name = name or re.sub(r"[^\w-]+", "_", file.stem).strip("_-")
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
    copy = File(path=f"files/{name}-{digest[:8]}{file.suffix}", sha256=digest)
    write_atomically(path.parent / copy.path, file.read_bytes())
    write_atomically(path, _EDITING + _manifest(copy, found).to_yaml())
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
        data = Dataset.assemble(
            name or path.stem, _manifest(File(path=path.name), found), [found.frame]
        )
        if fold(data.y.name) not in map(fold, options.get("nominal", ())):
            _refuse_measurements(data.y)
        check_limit("classes", len(data.classes))
    return replace(data, notes=(*found.notes, *data.notes))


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
#   role: feature, target, id or ignore
#   rename: age      recode: {m: male}      missing: ['-9']      scale: 38.67
"""
