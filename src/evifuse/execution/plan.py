"""Which notebooks make up the compendium, and in which order they run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from evifuse.errors import InputError, listing, unknown
from evifuse.execution.notebook_files import derive, is_edited, read_notebook
from evifuse.workspace import COMPENDIUM

NOTEBOOKS = COMPENDIUM / "notebooks"


@dataclass(frozen=True)
class Step:
    """One notebook. It runs ``after`` those whose tasks or results it reuses.

    A step with a ``source`` is derived from that notebook, with its own title and values.
    """

    name: str
    after: tuple[str, ...] = ()
    source: str | None = None
    title: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    folder: Path = NOTEBOOKS

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.ipynb"

    def notebook(self) -> NotebookNode:
        """What to run. A derived notebook that someone edited runs as they left it."""
        if self.source is None:
            return read_notebook(self.path)
        if self.path.exists() and is_edited(existing := read_notebook(self.path)):
            return existing
        return derive(Step(self.source).notebook(), self.title, self.values)


_STUDIES = (  # the longest first
    Step("dispersed/table_2"),
    Step("beyond/credal"),
    Step("beyond/dispersed", after=("dispersed/table_2",)),  # both hold JAX, which is large
    Step("dispersed/table_1"),
    Step("dispersed/table_3"),
    Step("dispersed/table_4", after=("dispersed/table_2", "dispersed/table_3")),
    *(Step(f"credal/table_{number}") for number in (1, 2, 3, 4)),
    *(
        Step(
            f"credal/table_{number}",
            source="credal/table_4",
            title=f"2017, Table {number}: noise on {name}",
            values={"table": number, "datasets": name},
        )
        for number, name in enumerate(("abalone", "yeast", "wine", "sensor_4", "sensor_2"), 5)
    ),
    Step("credal/audit"),
    *(Step(f"beyond/{name}") for name in ("hospitals", "artificial")),
    Step("beyond/network", after=("dispersed/table_2",)),
    Step("your_data"),
)
STEPS = (*_STUDIES, Step("start_here", after=tuple(step.name for step in _STUDIES)))


def select(names: Sequence[str]) -> list[Step]:
    """Steps by name (``dispersed/table_3``), folder (``dispersed``) or path; all by default."""
    chosen = {} if names else {step.name: step for step in STEPS}
    for name in names:
        path = Path(name).resolve()
        key = path.relative_to(NOTEBOOKS).as_posix() if path.is_relative_to(NOTEBOOKS) else name
        key = key.removeprefix("notebooks/").removesuffix(".ipynb").rstrip("/")
        found = [step for step in STEPS if step.name == key or step.name.startswith(f"{key}/")]
        if not found and path.suffix == ".ipynb" and path.is_file():
            found = [Step(path.stem, folder=path.parent)]
        if not found:
            found = [step for step in STEPS if step.name.endswith(f"/{key}")]
            if len(found) > 1:
                raise InputError(f"{name!r} could be {listing(step.name for step in found)}")
        if not found:
            raise unknown("notebook", name, [step.name for step in STEPS])
        chosen |= {step.name: step for step in found}
    return list(chosen.values())
