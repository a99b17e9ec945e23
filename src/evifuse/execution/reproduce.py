"""One run of the compendium: what runs, where it writes, and when it replaces the committed."""

from __future__ import annotations

import json
import platform
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

import evifuse
from evifuse.errors import InputError, unknown
from evifuse.execution.kernels import Job, Observer, Outcome, execute
from evifuse.execution.notebook_files import cells_hash, parameter_names
from evifuse.execution.plan import Step, select
from evifuse.workspace import COMPENDIUM, IS_CHECKOUT, run_folder, workspace, write_atomically


@dataclass(frozen=True)
class Finished:
    """Where the outputs are, and what the user should know about them."""

    folder: Path
    notes: list[str]


def reproduce(
    names: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    *,
    out: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    observe: Observer = lambda batches, seconds: None,
) -> Finished:
    """Run notebooks. Only a complete, default, successful run replaces the committed files."""
    started, parameters = time.monotonic(), dict(parameters or {})
    steps = select(names)
    jobs = _jobs(steps, parameters)
    replaces = IS_CHECKOUT and workspace() == COMPENDIUM and not (names or parameters or out)
    if replaces:
        (COMPENDIUM / "runs").mkdir(exist_ok=True)
        out = Path(tempfile.mkdtemp(prefix="default-", dir=COMPENDIUM / "runs"))
    out = (out or run_folder([step.name for step in steps if names], parameters)).resolve()
    check_writable(out)

    outcome = execute(jobs, out, workers=workers, scheduler=scheduler, observe=observe)
    record = _provenance(parameters, outcome, time.monotonic() - started)
    record["tables"] = sorted(t.relative_to(out).as_posix() for t in out.glob("results/**/*.csv"))
    write_atomically(out / "results" / "provenance.json", json.dumps(record, indent=2) + "\n")
    notes = [f"left out {note}" for note in outcome.left_out]
    if not replaces:
        return Finished(out, notes)
    for step, job in zip(steps, jobs, strict=True):
        if cells_hash(step.notebook()) != cells_hash(job.notebook):
            notes.append(f"{step.name} was edited during the run")
    if notes:
        return Finished(out, [*notes, "so the committed notebooks and results were kept"])
    move_files(out, COMPENDIUM)
    shutil.rmtree(out)
    return Finished(COMPENDIUM, notes)


def _jobs(steps: list[Step], parameters: dict[str, Any]) -> list[Job]:
    jobs, accepted = [], {"quick"}
    for step in steps:
        notebook = step.notebook()
        names = parameter_names(notebook)
        accepted.update(names)
        own = {name: value for name, value in parameters.items() if name in names}
        jobs.append(Job(step.name, notebook, own, step.after))
    for name in parameters.keys() - accepted:
        raise unknown("parameter", name, sorted(accepted))
    return jobs


def check_writable(out: Path) -> None:
    """Fail now, not after the computing."""
    if out.resolve() == COMPENDIUM:
        raise InputError("--out is the compendium itself, which only a default run may replace")
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=out, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None


def move_files(source: Path, target: Path) -> None:
    """Renames need no space and are atomic, so no file is ever half-written."""
    moves = {f: target / f.relative_to(source) for f in source.rglob("*") if f.is_file()}
    for folder in {destination.parent for destination in moves.values()}:
        check_writable(folder)  # a read-only folder stops us before any move
    for file, destination in moves.items():
        file.replace(destination)


def _provenance(parameters: dict[str, Any], outcome: Outcome, seconds: float) -> dict[str, Any]:
    from evifuse.execution.cache import library_versions

    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "parameters": {"seed": 0, **parameters},
        "versions": {
            "evifuse": evifuse.__version__,
            "python": platform.python_version(),
            **library_versions(),
        },
        "machine": {
            "system": platform.system(),
            "architecture": platform.machine(),
            "cores": psutil.cpu_count(),
            "memory_gb": round(psutil.virtual_memory().total / 2**30),
        },
        "seconds": {"all": round(seconds), **{k: round(v) for k, v in outcome.seconds.items()}},
    }
