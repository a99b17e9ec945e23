"""Build a report beside its folder's content, and put it in place only when it is whole."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from evifuse.errors import InputError
from evifuse.running import provenance
from evifuse.running.reproduce import check_writable, move_files
from evifuse.workspace import PARTIAL


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder whose files move to ``out`` on success. Of a failure, only the traceback does."""
    check_writable(out)
    _clear_abandoned(out)
    try:
        with TemporaryDirectory(
            prefix=f"{PARTIAL}{os.getpid()}-", dir=out.resolve(), ignore_cleanup_errors=True
        ) as folder:
            try:
                yield Path(folder)
            except InputError as error:
                for failed in Path(folder).rglob("*.failed.ipynb"):
                    kept = failed.replace(out / failed.name)
                    raise InputError(str(error).replace(str(failed), str(kept))) from None
                raise
            for run in provenance.read(Path(folder))[:1]:
                provenance.write(Path(folder), run, provenance.read(out))
            move_files(Path(folder), out)
    finally:
        with suppress(OSError):  # it is not empty, or the first error says more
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
    (run,) = provenance.read(folder)
    run["tables"] = [f"results/{Path(table).name}" for table in run["tables"]]
    provenance.write(folder, run, ())
