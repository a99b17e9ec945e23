"""Build a report beside its folder's content, and put it in place only when it is whole."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from evifuse.errors import InputError
from evifuse.running.reproduce import check_writable, move_files
from evifuse.workspace import PARTIAL, write_atomically


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder whose files move to ``out`` on success. Of a failure, only the traceback does."""
    check_writable(out)
    _clear_abandoned(out)
    try:
        with TemporaryDirectory(prefix=f"{PARTIAL}{os.getpid()}-", dir=out.resolve()) as folder:
            try:
                yield Path(folder)
            except InputError as error:
                for failed in Path(folder).rglob("*.failed.ipynb"):
                    kept = failed.replace(out / failed.name)
                    raise InputError(str(error).replace(str(failed), str(kept))) from None
                raise
            move_files(Path(folder), out)
    finally:
        if not any(out.iterdir()):
            out.rmdir()


def _clear_abandoned(out: Path) -> None:
    """What a run left when it was killed. Version 0.1.0 put no process number into the name."""
    for folder in out.glob(f"{PARTIAL}*"):
        owner = re.fullmatch(r"(\d{1,9})-.*", folder.name.removeprefix(PARTIAL))
        if not (owner and psutil.pid_exists(int(owner[1]))):
            shutil.rmtree(folder, ignore_errors=True)


def flatten(folder: Path) -> None:
    """One study's files need no folder for their part of the compendium."""
    for file in list(folder.glob("*/*/*")):
        file.replace(file.parents[1] / file.name)
    record = json.loads((provenance := folder / "results" / "provenance.json").read_bytes())
    record["tables"] = [f"results/{Path(table).name}" for table in record["tables"]]
    write_atomically(provenance, json.dumps(record, indent=2) + "\n")
