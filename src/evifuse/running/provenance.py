"""Which run wrote each table of a folder.

The record is that of the last run. Its ``earlier`` lists the runs whose tables are still there.
"""

import json
import platform
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

import evifuse
from evifuse.tasks.sources import library_versions
from evifuse.workspace import write_atomically

Run = dict[str, Any]

_FILE = Path("results", "provenance.json")


def table_stamps(folder: Path) -> dict[str, tuple[int, int]]:
    """For each table, what changes when it is written again, even with the same content."""
    found = {t.relative_to(folder).as_posix(): t.stat() for t in folder.glob("results/**/*.csv")}
    return {name: (status.st_ino, status.st_mtime_ns) for name, status in found.items()}


def describe(
    parameters: Mapping[str, Any],
    seconds: Mapping[str, float],
    tables: Iterable[str],
    is_complete: bool,
) -> Run:
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "parameters": {"seed": 0, **parameters},
        "versions": {
            "evifuse": evifuse.__version__,
            "python": platform.python_version(),
            **library_versions(),
        },
        "machine": {
            "system": platform.system(),
            "architecture": platform.machine(),
            "cores": psutil.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 2**30),
        },
        "seconds": {name: round(own) for name, own in seconds.items()},
        "complete": is_complete,
        "tables": sorted(tables),
    }


def read(folder: Path) -> list[Run]:
    """The runs, the last one first; none if the record is absent or damaged."""
    try:
        record = json.loads((folder / _FILE).read_bytes())
    except FileNotFoundError, ValueError:
        return []
    if not isinstance(record, dict) or "tables" not in record:
        return []
    return [record, *record.pop("earlier", [])]


def write(folder: Path, run: Run, earlier: Iterable[Run]) -> None:
    """The earlier runs lose the tables that this one wrote."""
    left = [
        {
            **one,
            "tables": tables,
            "complete": one.get("complete", False) and tables == one["tables"],
        }
        for one in earlier
        if (tables := [name for name in one["tables"] if name not in run["tables"]])
    ]
    record = {**run, "earlier": left} if left else run
    write_atomically(folder / _FILE, json.dumps(record, indent=2) + "\n")
