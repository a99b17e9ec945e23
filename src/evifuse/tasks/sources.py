"""Find the source files and the libraries that a piece of code depends on."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def module_files(name: str, file: Path) -> list[Path]:
    """A module's file, and what it imports from its own package or, without one, its folder.

    The neighbours of an installed package are libraries, which count by their versions.
    """
    depth = name.count(".") + (file.name == "__init__.py")
    if depth == 0:
        return imported_files(file, file.parent)
    package = file.parents[depth - 1]
    return imported_files(file, package.parent, within=package)


def imported_files(file: Path, root: Path, within: Path | None = None) -> list[Path]:
    """The file and all that it imports, directly or not, late or early.

    Names are looked up from ``root``, and followed only ``within`` a folder, if one is given.
    """
    found, waiting = {file}, [file]
    while waiting:
        for module in _imports(waiting.pop(), root):
            for path in (module.with_name(f"{module.name}.py"), module / "__init__.py"):
                if path not in found and path.is_relative_to(within or root) and path.is_file():
                    found.add(path)
                    waiting.append(path)
    return sorted(found)


def source_hash(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _imports(file: Path, root: Path) -> Iterator[Path]:
    waiting: list[Any] = [ast.parse(file.read_bytes(), str(file))]
    while waiting:  # statements only: expressions hold no import, and are most of the tree
        node = waiting.pop()
        waiting += [inner for name in _BLOCKS for inner in getattr(node, name, ())]
        if isinstance(node, ast.Import):
            yield from (root.joinpath(*alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = file.parents[node.level - 1] if node.level else root
            module = base.joinpath(*(node.module or "").split("."))
            yield module
            yield from (module / alias.name for alias in node.names)


_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "numba", "keras", "jax", "jaxlib")


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}
