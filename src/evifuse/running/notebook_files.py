"""Read, derive and clean notebook files, so that an unchanged result is an unchanged file."""

import copy
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from evifuse.errors import InputError
from evifuse.running.parameters import assigned


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except ValueError as error:
        raise InputError(f"{path} is not a readable notebook: {str(error)[:80]}") from None


def cells_hash(notebook: NotebookNode) -> str:
    """A hash of what the author wrote, without outputs."""
    written = [(cell.cell_type, cell.source) for cell in notebook.cells]
    return hashlib.sha256(repr(written).encode()).hexdigest()[:16]


def parameter_names(notebook: NotebookNode) -> list[str]:
    return [name for cell in _parameter_cells(notebook) for name in assigned(cell.source)]


def derive(source: NotebookNode, title: str, values: Mapping[str, Any]) -> NotebookNode:
    """A copy with its own title, if one is given, and its own values where cells assign them."""
    notebook = copy.deepcopy(source)
    if title:
        first = notebook.cells[0]
        first.source = re.sub(r"^# .*", f"# {title}", first.source, count=1)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for name, value in values.items():
            line = f"{name} = {value!r}".replace("'", '"')
            cell.source = re.sub(rf"(?m)^{name} = [^#\n]*[^#\s]", line, cell.source)
    notebook.metadata["evifuse"] = {"derived_cells": cells_hash(notebook)}
    return notebook


def is_edited(derived: NotebookNode) -> bool:
    """Whether someone changed a derived notebook's cells by hand."""
    return derived.metadata.get("evifuse", {}).get("derived_cells") != cells_hash(derived)


def cleaned(executed: NotebookNode, source: NotebookNode) -> str:
    """The executed notebook as text, with the source's metadata in place of times and paths."""
    authored = {cell.get("id"): cell.metadata for cell in source.cells}
    executed.metadata = source.metadata
    for position, cell in enumerate(executed.cells):
        if cell.get("id") not in authored:
            cell.id = f"papermill-{position}"
        metadata = authored.get(cell.id, {"tags": cell.metadata.get("tags", [])})
        cell.metadata = {k: v for k, v in metadata.items() if k not in ("papermill", "execution")}
    return nbformat.writes(executed) + "\n"


def _parameter_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
