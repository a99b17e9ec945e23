"""Finished tasks on disk, keyed on their arguments, their code and the libraries' versions."""

import dataclasses
import hashlib
import inspect
import pickle
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from evifuse.errors import InputError
from evifuse.tasks.sources import library_versions, module_files, source_hash
from evifuse.workspace import PRIVATE, write_atomically

ABSENT = object()

_AS_IMPORTED = {file: file.stat().st_mtime_ns for file in Path(__file__).parents[1].rglob("*.py")}


class UnknownContentError(TypeError):
    """A value holds something that no hash covers, such as a function from a notebook's cell."""


class TaskCache:
    """One file a task, written atomically, so that concurrent runs can share the folder."""

    def __init__(self, folder: Path, function: Callable[..., Any]) -> None:
        self.folder = folder
        self.sources = sources_of(function)
        self._refuse_edited_code()
        self.code = code_identity(function)

    def keys(self, tasks: list[dict[str, Any]]) -> list[str | int]:
        """A task whose code or arguments are not known by content gets its number instead."""
        seen: dict[int, tuple[object, str]] = {}
        keys: list[str | int] = list(range(len(tasks)))
        for number, task in enumerate(tasks if self.sources else ()):
            with suppress(UnknownContentError):
                keys[number] = fingerprint((self.code, task), seen)
        return keys

    def get(self, key: str | int) -> Any:
        """The result, or ``ABSENT``; zlib's checksum exposes a damaged entry."""
        if isinstance(key, int):
            return ABSENT
        try:
            return pickle.loads(zlib.decompress((self.folder / key).read_bytes()))
        except OSError, zlib.error:
            return ABSENT

    def put(self, key: str | int, result: Any) -> None:
        self._refuse_edited_code()
        if isinstance(key, str):
            # It may hold predictions on a user's data.
            write_atomically(
                self.folder / key, zlib.compress(pickle.dumps(result), 1), mode=PRIVATE
            )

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
        return [value.index, *value.items()]
    if isinstance(value, pd.Index):
        return [pd.util.hash_pandas_object(value).to_numpy()]
    if isinstance(value, pd.Series):
        kind = value.dtype
        levels = (repr(list(kind.categories)), kind.ordered) if kind == "category" else str(kind)
        hashes = pd.util.hash_pandas_object(value, index=False).to_numpy()
        return [repr(value.name), levels, pd.api.types.infer_dtype(value), hashes]
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list | tuple | np.ndarray | BaseModel):
        return list(value)
    module = type(value).__module__
    if module.startswith("evifuse.") and dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    if module.startswith(("sklearn.", "evifuse.")) and hasattr(value, "get_params"):
        estimator_class: Any = type(value)
        return [module, code_identity(estimator_class), vars(value)]
    raise UnknownContentError(type(value).__name__)


@cache
def code_identity(function: Callable[..., Any]) -> tuple[object, ...]:
    """All that a task's result depends on, beside its arguments."""
    name = getattr(function, "__qualname__", "")
    return name, source_hash(sources_of(function)), library_versions()


@cache
def sources_of(function: Callable[..., Any]) -> list[Path]:
    """No files for a lambda, a closure or a cell's function, and for scikit-learn's code."""
    module = sys.modules.get(getattr(function, "__module__", ""))
    if module is None or module.__name__.startswith("sklearn.") or not hasattr(module, "__file__"):
        return []
    if getattr(module, getattr(function, "__qualname__", ""), None) is not function:
        return []
    return module_files(module.__name__, Path(inspect.getfile(function)))
