"""Data sets by name: the compendium's own, and those that the user added."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from evifuse.datasets._dataset import Dataset
from evifuse.datasets._files import locate
from evifuse.datasets._manifest import Manifest
from evifuse.datasets._visits import ignored_columns
from evifuse.errors import unknown
from evifuse.reading import naming, read_sheet, typed_table
from evifuse.workspace import COMPENDIUM, workspace

SUITE = COMPENDIUM / "data" / "suite"
Suite = Literal["development", "evaluation", "sites/development", "sites/evaluation"]


def added_folder() -> Path:
    return workspace() / "my_data"


def catalogue() -> dict[str, Path]:
    """Every data set's name and manifest. One that you add hides the suite's of that name."""
    suites = {name: path for part in get_args(Suite) for name, path in suite(part).items()}
    return suites | _manifests(added_folder()) | _manifests(COMPENDIUM / "data")


def suite(part: Suite) -> dict[str, Path]:
    """The benchmarks' data sets: those that methods may be tuned on, or those that judge them.

    Those under "sites/" say which real site or group each row comes from.
    """
    return _manifests(SUITE / part)


def _manifests(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_manifest(name: str | PathLike[str]) -> Path:
    """The manifest behind a data set's name; a manifest's path passes through."""
    if Path(name).suffix in (".yaml", ".yml") and Path(name).is_file():
        return Path(name)
    known = catalogue()
    if str(name) not in known:
        raise unknown("data set", name, known)
    return known[str(name)]


def fetch(name: str | PathLike[str]) -> None:
    """Make sure that a data set's files are on this machine, downloading them if need be."""
    source = find_manifest(name)
    for file in Manifest.read(source).files:
        locate(file, source)


def load_dataset(name: str | PathLike[str]) -> Dataset:
    """Load a data set by its name in the catalogue, or by the path of its manifest.

    >>> data = load_dataset("vehicle")
    >>> data.X.shape, data.y.nunique()
    ((846, 18), 4)
    """
    source, manifest, frames, ignored = read_files(name)
    with naming(source):
        data = Dataset.assemble(source.stem, manifest, frames, ignored)
    return replace(data, is_bundled=source.resolve().is_relative_to(COMPENDIUM / "data"))


def read_files(
    name: str | PathLike[str],
) -> tuple[Path, Manifest, list[pd.DataFrame], pd.DataFrame]:
    """A data set's manifest, each of its files as a typed table, and their ignored columns."""
    source = find_manifest(name)
    manifest = Manifest.read(source)
    frames, ignored = [], []
    for file in manifest.files:
        path = locate(file, source)
        with naming(path):
            sheet = read_sheet(path, manifest.layout)
            frames.append(typed_table(sheet, manifest.columns, manifest.missing))
            ignored.append(ignored_columns(sheet, manifest.columns, manifest.missing))
    return source, manifest, frames, pd.concat(ignored, ignore_index=True)
