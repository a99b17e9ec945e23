"""A user's own rule or estimator: from a cell, or from a file as ``my_rules.py:name``."""

import copy
import importlib
import runpy
import site
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from evifuse.errors import InputError, unknown
from evifuse.tasks.sources import imported_files, source_hash
from evifuse.workspace import workspace

_PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class UserCode:
    """A user's object, which travels by value, so that a worker needs none of the user's files.

    The cache goes by its ``identity``: a hash of the files that define it, or else the object
    itself. It knows scikit-learn's estimators and ours by content, and stores nothing for others.
    """

    identity: Any
    original: Any = field(compare=False)
    payload: bytes = field(compare=False, repr=False)

    @classmethod
    def of(cls, thing: Any) -> UserCode:
        """Of an object in memory; a class stands for its instance."""
        thing = _instance(thing)
        return cls(thing, thing, _by_value(thing, _own_modules(thing)))

    def load(self) -> Any:
        """A copy. Unpickling it here would overwrite the methods of the user's class."""
        return copy.deepcopy(self.original)

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self.payload,)


def _arrived(payload: bytes) -> UserCode:
    return UserCode(None, cloudpickle.loads(payload), payload)


def _instance(found: Any) -> Any:
    thing = found() if isinstance(found, type) else found
    if not (callable(thing) or hasattr(thing, "fit") or hasattr(thing, "fit_tables")):
        raise InputError(f"it is a {type(thing).__name__}: neither a function nor an estimator")
    return thing


def _own_modules(thing: Any) -> list[ModuleType]:
    """Those beside the user's work. A worker may lack them, or hold them from before an edit."""
    home = getattr(sys.modules.get(getattr(thing, "__module__", "")), "__file__", None)
    folders = (str(Path.cwd()), *([str(Path(home).parent)] if home else []))
    libraries = (str(_PACKAGE), sys.prefix, sys.base_prefix, site.getusersitepackages())
    files = {module: str(vars(module).get("__file__")) for module in _imported_modules()}
    nearby = {
        module: file
        for module, file in files.items()
        if file.startswith(folders) and file.endswith(".py") and not file.startswith(libraries)
    }
    installed = _installed_files({up for file in nearby.values() for up in Path(file).parents})
    return [module for module, file in nearby.items() if Path(file) not in installed]


def _installed_files(folders: Iterable[Path]) -> set[Path]:
    """What ``pip --target`` put there. The user's own files may lie beside them."""
    records = (record for folder in folders for record in folder.glob("*.dist-info/RECORD"))
    return {
        record.parents[1] / line.partition(",")[0]
        for record in records
        for line in record.read_text("utf-8").splitlines()
    }


def _imported_modules() -> list[ModuleType]:
    modules = sys.modules.copy().items()
    return [one for name, one in modules if type(one) is ModuleType and one.__name__ == name]


def _by_value(thing: Any, modules: Iterable[ModuleType]) -> bytes:
    added = [m for m in modules if m.__name__ not in cloudpickle.list_registry_pickle_by_value()]
    for module in added:
        cloudpickle.register_pickle_by_value(module)
    try:
        return cloudpickle.dumps(thing)
    except Exception as error:
        raise InputError(f"it cannot be pickled for the workers: {error}") from error
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)


def is_user_code(method: object) -> bool:
    return isinstance(method, str) and ".py:" in method


def load_user_code(spec: str) -> UserCode:
    """Run the file, from the current folder or else the workspace, and take the object."""
    file, _, name = spec.rpartition(":")
    path = next((p.resolve() for p in (Path(file), workspace() / file) if p.is_file()), None)
    if path is None:
        raise InputError(f"there is no file {file}")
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
        modules = list(map(importlib.import_module, helpers))
    except Exception as error:
        raise InputError(f"{type(error).__name__}: {error}") from error
    finally:
        sys.path[:], sys.dont_write_bytecode = search_path, bytecode
    if name not in namespace:
        raise unknown(f"name in {file}:", name, [n for n in namespace if not n.startswith("_")])
    found = _instance(namespace[name])
    own = imported_files(path, path.parent)
    ours = {used for file in own for used in imported_files(file, _PACKAGE.parent, _PACKAGE)}
    identity = name, source_hash(own + sorted(ours - set(own)))
    return UserCode(identity, found, _by_value(found, modules))
