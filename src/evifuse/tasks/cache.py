"""Finished tasks on disk, keyed on their arguments, their code and the libraries' versions."""

from __future__ import annotations

import dataclasses
import hashlib
import inspect
import pickle
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from evifuse.errors import InputError
from evifuse.tasks.sources import library_versions, module_files, source_hash
from evifuse.workspace import write_atomically

ABSENT = object()

_AS_IMPORTED = {file: file.stat().st_mtime_ns for file in Path(__file__).parents[1].rglob("*.py")}


class TaskCache:
    """One file a task, written atomically, so that concurrent runs can share the folder."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self.folder = folder
        self.sources = sources_of(function)
        self._refuse_edited_code()
        self.code = code_identity(function)

    def keys(self, tasks: list[dict[str, Any]]) -> list[str]:
        seen: dict[int, tuple[object, str]] = {}
        return [fingerprint((self.code, task), seen) for task in tasks]

    def get(self, key: str) -> Any:
        """The result, or ``ABSENT``; zlib's checksum exposes a damaged entry."""
        try:
            return pickle.loads(zlib.decompress((self.folder / key).read_bytes()))
        except (OSError, zlib.error):
            return ABSENT

    def put(self, key: str, result: Any) -> None:
        self._refuse_edited_code()
        write_atomically(self.folder / key, zlib.compress(pickle.dumps(result), 1))

    def _refuse_edited_code(self) -> None:
        """After an edit, the code in memory and the code behind the keys may differ."""
        for file in self.sources:
            if (modified := file.stat().st_mtime_ns) != _AS_IMPORTED.setdefault(file, modified):
                raise InputError(f"{file.name} changed after it was imported; restart the run")


def fingerprint(value: Any, seen: dict[int, tuple[object, str]]) -> str:
    """A hash of content. A pickle's bytes would also depend on memory layout and identity."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return repr(value)
    if id(value) not in seen:
        digest = hashlib.sha256(type(value).__name__.encode())
        if isinstance(value, np.ndarray) and value.dtype != object:
            digest.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        else:
            digest.update(repr([fingerprint(part, seen) for part in _parts(value)]).encode())
        seen[id(value)] = value, digest.hexdigest()  # holding the value keeps its id its own
    return seen[id(value)][1]


def _parts(value: Any) -> list[Any]:
    if isinstance(value, pd.DataFrame):
        return list(value.items())
    if isinstance(value, pd.Series):
        kind = value.dtype
        levels = (list(kind.categories), kind.ordered) if kind == "category" else str(kind)
        return [str(value.name), levels, pd.util.hash_pandas_object(value, index=False).to_numpy()]
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple | np.ndarray | BaseModel):
        return list(value)
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    raise TypeError(f"a task's argument cannot be a {type(value).__name__}")


@cache
def code_identity(function: Callable[..., Any]) -> tuple[object, ...]:
    """All that a task's result depends on, beside its arguments."""
    return function.__qualname__, source_hash(sources_of(function)), library_versions()


@cache
def sources_of(function: Callable[..., Any]) -> list[Path]:
    return module_files(function.__module__, Path(inspect.getfile(function)))
