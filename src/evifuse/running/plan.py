"""Which notebooks a run holds, with which parameters, and in which order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from evifuse.errors import InputError, listing, unknown
from evifuse.running.notebook_files import parameter_names
from evifuse.running.study import NOTEBOOKS, Study


@dataclass(frozen=True)
class Job:
    """A notebook to execute, once the jobs ``after`` are done; ``weight`` is its share of time."""

    name: str
    notebook: NotebookNode
    parameters: Mapping[str, Any]
    after: frozenset[str]
    weight: float


def select(studies: Sequence[Study], names: Sequence[str]) -> list[Study]:
    """Studies by name (``dispersed/table_3``), folder (``dispersed``) or path; all by default."""
    chosen = {} if names else {study.name: study for study in studies}
    for name in names:
        path = Path(name).resolve()
        key = path.relative_to(NOTEBOOKS).as_posix() if path.is_relative_to(NOTEBOOKS) else name
        key = key.removeprefix("notebooks/").removesuffix(".ipynb").rstrip("/")
        found = [
            study for study in studies if study.name == key or study.name.startswith(f"{key}/")
        ]
        if not found and path.suffix == ".ipynb" and path.is_file():
            found = [Study(path.stem, folder=path.parent)]
        if not found:
            found = [study for study in studies if study.name.endswith(f"/{key}")]
            if len(found) > 1:
                raise InputError(f"{name!r} could be {listing(study.name for study in found)}")
        if not found:
            raise unknown("notebook", name, [study.name for study in studies])
        chosen |= {study.name: study for study in found}
    return list(chosen.values())


def plan(studies: Sequence[Study], parameters: Mapping[str, Any]) -> list[Job]:
    """The longest first. Each job gets the parameters that its notebook has."""
    jobs, accepted = [], {"quick"}
    for study in sorted(studies, key=lambda study: -study.seconds):
        notebook = study.notebook()
        names = parameter_names(notebook)
        accepted.update(names)
        own = {name: value for name, value in parameters.items() if name in names}
        after = frozenset(
            other.name
            for other in studies
            if other is not study and any(fnmatchcase(other.name, p) for p in study.after)
        )
        # On their reduced grids, the studies take about equally long.
        weight = 1.0 if parameters.get("quick") else study.seconds
        jobs.append(Job(study.name, notebook, own, after, weight))
    for name in parameters.keys() - accepted:
        raise unknown("parameter", name, sorted(accepted))
    return jobs
