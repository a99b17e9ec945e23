"""Compare a rerun's tables with the committed ones."""

from __future__ import annotations

import json
from fnmatch import fnmatch
from pathlib import Path

import numpy as np
import pandas as pd

from evifuse.errors import InputError
from evifuse.workspace import COMPENDIUM

_EXACT = 1e-9
_DETERMINISTIC = (
    "*/table_1*",
    "dispersed/table_3*",
    "dispersed/choice_of_k",
    "dispersed/errata",
    "dispersed/local_tables",
    "credal/audit_co*",
    "credal/audit_unexplained",
    "beyond/hospitals_data",
)
_FIXED_RULES = ("sum", "borda", "vote", "templates", "evidence")
_KEYS = ("n_tables", "hidden_ratio", "level", "value", "threshold", "objects", "n_networks")
# An optimiser's path depends on the processor's rounding, so such results get a tolerance.
_SHARE, _POINTS = 0.05, 2.0
_IN_POINTS = ("credal/*", "beyond/credal*")
# These follow from other tables, and jump when those move a little.
_DERIVED = ("p", "holm", "statistic", "p_against_best", "ours", "log10_agreement", "count")


def verify(folder: Path, *, exact: bool = False) -> dict[str, str | None]:
    """For each table of the rerun, what differs, or None."""
    results, committed = folder / "results", COMPENDIUM / "results"
    if results.resolve() == committed:
        raise InputError("that is the committed folder itself; give the --out of a rerun")
    names = {path.relative_to(results).as_posix() for path in results.rglob("*.csv")}
    if (record := results / "provenance.json").is_file():
        names |= {
            name.removeprefix("results/") for name in json.loads(record.read_bytes())["tables"]
        }
    if not names:
        raise InputError(f"{results} holds no table")
    return {
        name: _difference(name, results / name, committed / name, exact) for name in sorted(names)
    }


def _difference(file: str, rerun: Path, committed: Path, exact: bool) -> str | None:
    if not (rerun.is_file() and committed.is_file()):
        return "missing from the rerun" if committed.is_file() else "not among the committed tables"
    try:
        ours, theirs = pd.read_csv(rerun), pd.read_csv(committed)
    except ValueError as error:
        return f"unreadable: {error}"
    if ours.shape != theirs.shape or list(ours) != list(theirs):
        return f"the shape {ours.shape} against {theirs.shape}; were the parameters the defaults?"
    name = file.removesuffix(".csv")
    exact |= any(fnmatch(name, pattern) for pattern in _DETERMINISTIC)
    loose = _POINTS if any(fnmatch(name, pattern) for pattern in _IN_POINTS) else _SHARE
    fixed = (
        theirs["method"].isin(_FIXED_RULES) if "method" in theirs else np.zeros(len(theirs), bool)
    )
    if name in ("comparison", "beyond/hospitals"):  # sorted by a measured value
        ours = ours.set_index("method").reindex(theirs["method"]).reset_index()
    for column in theirs:
        best_width = (name, column) == ("dispersed/table_4", "hidden_ratio")
        if not exact and (column in _DERIVED or best_width):
            continue
        new, old = ours[column], theirs[column]
        if new.dtype.kind in "fi" and old.dtype.kind in "fi":
            strict = exact or column in _KEYS or column.startswith("printed")
            same = (new - old).abs() <= np.where(fixed | strict, _EXACT, loose)
        else:
            same = new == old
        if not (same := same | (new.isna() & old.isna())).all():
            row = same.idxmin()
            return f"line {row + 2}, column {column}: {new[row]} against the committed {old[row]}"
    return None
