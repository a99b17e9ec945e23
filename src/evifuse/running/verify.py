"""Compare a rerun's tables with the committed ones."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from evifuse.errors import InputError
from evifuse.running import provenance
from evifuse.running.study import Study
from evifuse.running.tolerances import Tolerance
from evifuse.workspace import COMPENDIUM

_LAST_DIGIT = 2e-9  # the files hold ten digits, and the last may be rounded either way


def verify(folder: Path, studies: Sequence[Study], *, exact: bool = False) -> dict[str, str | None]:
    """For each table of the rerun, what differs, or None."""
    results, committed = folder / "results", COMPENDIUM / "results"
    if results.resolve() == committed.resolve():
        raise InputError("that is the committed folder itself; give the --out of a rerun")
    files = _tables(results)
    for record in provenance.read(folder):
        files |= {name.removeprefix("results/") for name in record["tables"]}
        if record.get("complete"):
            files |= _tables(committed)
    if not files:
        raise InputError(f"{results} holds no table")
    allowed = {} if exact else tolerances_by_file(studies)
    return {
        file: _file_difference(results / file, committed / file, allowed.get(file, ()))
        for file in sorted(files)
    }


def uncompared_cells(files: Iterable[str], studies: Sequence[Study]) -> tuple[int, int]:
    """How many cells of these committed tables are not compared, and how many they have."""
    allowed, skipped, total = tolerances_by_file(studies), 0, 0
    for file in files:
        if (path := COMPENDIUM / "results" / file).is_file():
            table = pd.read_csv(path)
            skipped += sum(np.isinf(_limits(table, c, allowed.get(file, ()))).sum() for c in table)
            total += table.size
    return skipped, total


def tolerances_by_file(studies: Sequence[Study]) -> dict[str, tuple[Tolerance, ...]]:
    return {
        study.table_file(table): tolerances
        for study in studies
        for table, tolerances in study.tolerances.items()
    }


def covered_rows(table: pd.DataFrame, tolerance: Tolerance) -> pd.Series:
    """Which rows a tolerance is for."""
    wanted = pd.Series(tolerance.where, dtype=object)
    return table[wanted.index].eq(wanted).all(axis=1)


def governed_rows(
    table: pd.DataFrame, tolerance: Tolerance, among: Sequence[Tolerance]
) -> pd.Series:
    """The rows that it covers, and no later tolerance for any of its columns does."""
    rows = covered_rows(table, tolerance)
    for later in among[among.index(tolerance) + 1 :]:
        if set(later.columns) & set(tolerance.columns):
            rows &= ~covered_rows(table, later)
    return rows


def difference(new: pd.DataFrame, old: pd.DataFrame, tolerances: Sequence[Tolerance]) -> str | None:
    """The first thing in which two tables differ by more than is allowed."""
    if new.shape != old.shape or list(new) != list(old):
        return f"the shape {new.shape} against {old.shape}; were the parameters the defaults?"
    for column in old:
        own = [tolerance for tolerance in tolerances if column in tolerance.columns]
        limits = _limits(old, column, own)
        if not (same := _within(new[column], old[column], limits)).all():
            row = same.idxmin()
            found = f"{new[column][row]} against the committed {old[column][row]}"
            allowed = f" ± {limits[row]:g}" if limits[row] else ""
            return f"line {row + 2}, column {column}: {found}{allowed}"
        for tolerance in (tolerance for tolerance in own if tolerance.compares):
            shift = (new[column] - old[column])[governed_rows(old, tolerance, own)].mean()
            if abs(shift) > tolerance.mean:
                rows = "".join(f", {key} {value}" for key, value in tolerance.where.items())
                moved = f"the mean moved by {shift:+.3g}, and may by {tolerance.mean:g}"
                return f"column {column}{rows}: {moved}"
    return None


def _limits(table: pd.DataFrame, column: str, tolerances: Sequence[Tolerance]) -> pd.Series:
    limits = pd.Series(0.0, table.index)
    for tolerance in tolerances:
        if column in tolerance.columns:
            limits[covered_rows(table, tolerance)] = tolerance.cell
    return limits


def _tables(results: Path) -> set[str]:
    return {path.relative_to(results).as_posix() for path in results.rglob("*.csv")}


def _file_difference(rerun: Path, committed: Path, tolerances: Sequence[Tolerance]) -> str | None:
    if not (rerun.is_file() and committed.is_file()):
        return "missing from the rerun" if committed.is_file() else "not among the committed tables"
    if rerun.read_bytes() == committed.read_bytes():
        return None
    try:
        new, old = pd.read_csv(rerun), pd.read_csv(committed)
    except ValueError as error:
        return f"unreadable: {error}"
    return difference(new, old, tolerances)


def _within(new: pd.Series, old: pd.Series, limits: pd.Series) -> pd.Series:
    if new.dtype.kind in "fi" and old.dtype.kind in "fi":
        same = (new - old).abs() <= limits + _LAST_DIGIT * np.maximum(old.abs(), 1)
    else:
        same = pd.Series(False, old.index)
    return same | (new == old) | (new.isna() & old.isna()) | np.isinf(limits)
