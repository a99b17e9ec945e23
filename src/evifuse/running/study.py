"""How a study declares itself. The plan, ``verify``, the scorecard and the site follow it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any

from evifuse.running.tolerances import Tolerance
from evifuse.workspace import COMPENDIUM

if TYPE_CHECKING:
    from nbformat import NotebookNode

NOTEBOOKS = COMPENDIUM / "notebooks"


@dataclass(frozen=True)
class Study:
    """One notebook, ``notebooks/NAME.ipynb``, and what it writes.

    Attributes
    ----------
    after : names or patterns
        The studies whose tasks or results it reuses.
    seconds : float
        Roughly what it adds to a cold run. Only the ratios count: the longest study starts
        first, and they weigh the time left.
    has_claims : bool
        Whether its notebook gives verdicts, which then join the scorecard.
    tolerances : mapping from a table's name
        How far its cells may move between processors. All others must be equal.
    source, title, values
        A notebook that this one is made from, and what it changes in that.
    """

    name: str
    after: tuple[str, ...] = ()
    seconds: float = 3.0
    has_claims: bool = True
    tolerances: Mapping[str, tuple[Tolerance, ...]] = field(default_factory=dict)
    source: Path | None = None
    title: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)
    folder: Path = NOTEBOOKS

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    def table_file(self, table: str) -> str:
        """Where one of its tables stands, from ``results/``."""
        return str(PurePosixPath(self.name).with_name(f"{table}.csv"))

    def notebook(self) -> NotebookNode:
        """What to run. A derived notebook that someone edited runs as they left it."""
        # nbformat takes a second to import, and every kernel and worker reads the declarations.
        from evifuse.running.notebook_files import derive, is_edited, read_notebook

        if self.source is None:
            return read_notebook(self.path)
        if self.path.exists() and is_edited(existing := read_notebook(self.path)):
            return existing
        return derive(read_notebook(self.source), self.title, self.values)


@dataclass(frozen=True)
class Part:
    """A paper, or another part of the compendium, with its studies in reading order."""

    title: str
    studies: tuple[Study, ...]
    introduction: str = ""
