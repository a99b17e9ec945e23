"""Build a report beside its folder's content, and put it in place only when it is whole."""

from __future__ import annotations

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


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder whose files move to ``out`` on success. Of a failure, only the traceback does."""
    check_writable(out)
    _clear_abandoned(out)
    try:
        with TemporaryDirectory(prefix=f".partial-{os.getpid()}-", dir=out.resolve()) as folder:
            try:
                yield Path(folder)
            except InputError as error:
                message = str(error)
                for failed in Path(folder).rglob("*.failed.ipynb"):
                    message = message.replace(str(failed), str(failed.replace(out / failed.name)))
                raise InputError(message) from None
            move_files(Path(folder), out)
    finally:
        if not any(out.iterdir()):
            out.rmdir()


def _clear_abandoned(out: Path) -> None:
    """What a run left when it was killed. Version 0.1.0 put no process number into the name."""
    for folder in out.glob(".partial-*"):
        owner = re.fullmatch(r"\.partial-(\d{1,9})-.*", folder.name)
        if not (owner and psutil.pid_exists(int(owner[1]))):
            shutil.rmtree(folder, ignore_errors=True)
