"""Load a user's own rule or estimator, named as ``my_rules.py:name``."""

from __future__ import annotations

import importlib
import runpy
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle

from evifuse.errors import InputError, unknown
from evifuse.tasks.sources import imported_files, source_hash
from evifuse.workspace import workspace

_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class UserCode:
    """A user's object, pickled by value so that a worker needs none of the user's files."""

    name: str
    source_hash: str
    payload: bytes = field(compare=False, repr=False)

    def load(self) -> Any:
        return cloudpickle.loads(self.payload)


def is_user_code(method: str) -> bool:
    return ".py:" in method


def load_user_code(spec: str) -> UserCode:
    """Run the file, from the current folder or else the workspace, and take the object."""
    file, _, name = spec.rpartition(":")
    path = next((p.resolve() for p in (Path(file), workspace() / file) if p.is_file()), None)
    if path is None:
        raise InputError(f"method {spec!r}: there is no file {file}")
    search_path, bytecode = list(sys.path), sys.dont_write_bytecode
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True  # bytecode misses an edit made within the same second
    try:
        helpers = [
            ".".join(helper.relative_to(path.parent).with_suffix("").parts).removesuffix(
                ".__init__"
            )
            for helper in imported_files(path, path.parent)
            if helper != path
        ]
        for helper in helpers:
            sys.modules.pop(helper, None)
        importlib.invalidate_caches()
        namespace = runpy.run_path(str(path))
        for helper in helpers:
            cloudpickle.register_pickle_by_value(importlib.import_module(helper))
    except Exception as error:
        raise InputError(f"method {spec!r}: {type(error).__name__}: {error}") from error
    finally:
        sys.path[:], sys.dont_write_bytecode = search_path, bytecode
    if name not in namespace:
        raise unknown(f"name in {file}:", name, [n for n in namespace if not n.startswith("_")])
    found = namespace[name]() if isinstance(namespace[name], type) else namespace[name]
    if not (callable(found) or hasattr(found, "fit")):
        raise InputError(f"method {spec!r} is neither a function nor an estimator")
    own = imported_files(path, path.parent)
    ours = {used for file in own for used in imported_files(file, _PACKAGE.parent, _PACKAGE)}
    return UserCode(name, source_hash(own + sorted(ours - set(own))), cloudpickle.dumps(found))
