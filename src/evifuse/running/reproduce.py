"""One run of the compendium: what runs, where it writes, and when it replaces the committed."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evifuse.errors import InputError, listing
from evifuse.running import provenance
from evifuse.running.kernels import execute
from evifuse.running.notebook_files import cells_hash
from evifuse.running.plan import plan, select
from evifuse.running.status import Observer
from evifuse.running.study import Study
from evifuse.tasks.workers import worker_count
from evifuse.workspace import (
    COMPENDIUM,
    IS_CHECKOUT,
    cache_folder,
    refuse_overwriting,
    require_writable,
    run_folder,
    widest_mode,
    workspace,
)


@dataclass(frozen=True)
class Finished:
    """Where the outputs are, and what the user should know about them.

    After a complete run, ``differences`` is what ``verify`` found against the results before it.
    """

    folder: Path
    notes: list[str]
    differences: dict[str, str | None] | None = None


def reproduce(
    studies: Sequence[Study],
    names: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    *,
    out: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    observe: Observer = lambda status: None,
) -> Finished:
    """Run notebooks. Only a complete, default, successful run replaces the committed files."""
    started, parameters = time.monotonic(), dict(parameters or {})
    chosen = select(studies, names)
    jobs = plan(chosen, parameters)
    workers = worker_count(parameters.get("jobs", workers))
    is_default = not (names or parameters)
    replaces = is_default and out is None and IS_CHECKOUT and workspace() == COMPENDIUM
    if replaces:
        require_writable(COMPENDIUM / "runs")
        out = Path(tempfile.mkdtemp(prefix="default-", dir=COMPENDIUM / "runs"))
    out = (out or run_folder([study.name for study in chosen if names], parameters)).resolve()
    saved = [out / "notebooks" / f"{study.name}.ipynb" for study in chosen]
    check_writable(out)
    require_writable(cache_folder() / "tasks")
    refuse_overwriting(saved, [study.path for study in chosen])

    before = provenance.table_stamps(out)

    def record(seconds: dict[str, float], is_complete: bool) -> dict[str, Any]:
        tables = [name for name, _ in provenance.table_stamps(out).items() - before.items()]
        seconds = {"all": time.monotonic() - started, **seconds}
        return provenance.describe(parameters, seconds, tables, is_complete)

    try:
        outcome = execute(jobs, out, workers=workers, scheduler=scheduler, observe=observe)
    except BaseException:
        with suppress(OSError):  # which would hide the first error
            if (unfinished := record({}, False))["tables"]:
                provenance.write(out, unfinished, provenance.read(out))
        raise
    is_complete = is_default and not outcome.left_out
    provenance.write(out, record(outcome.seconds, is_complete), provenance.read(out))
    notes = [f"left out {note}" for note in outcome.left_out]
    differences = None
    if is_complete:
        from evifuse.running.verify import verify  # which brings pandas

        differences = verify(out, studies)
    if not replaces:
        return Finished(out, notes, differences)
    as_run = {job.name: cells_hash(job.notebook) for job in jobs}
    edited = [study.name for study in chosen if cells_hash(study.notebook()) != as_run[study.name]]
    notes += [f"{name} was edited during the run" for name in edited]
    if notes:
        notes.append("so the committed notebooks and results were kept")
        return Finished(out, notes, differences)
    return Finished(COMPENDIUM, _replace_committed(out), differences)


def _replace_committed(out: Path) -> list[str]:
    """Afterwards, results/ and figures/ hold this run's files alone. Others are set aside."""
    strays = [
        file.relative_to(COMPENDIUM)
        for top in ("results", "figures")
        for file in sorted((COMPENDIUM / top).rglob("*"))
        if file.is_file() and not (out / file.relative_to(COMPENDIUM)).exists()
    ]
    move_files(out, COMPENDIUM)
    shutil.rmtree(out)
    if not strays:
        return []
    aside = Path(tempfile.mkdtemp(prefix="stale-", dir=COMPENDIUM / "runs"))
    for stray in strays:
        os.renames(COMPENDIUM / stray, aside / stray)
    return [f"moved to {aside}, as this run did not write them: {listing(strays)}"]


def check_writable(out: Path) -> None:
    """Fail now, not after the computing."""
    if out.resolve() == COMPENDIUM:
        raise InputError("--out is the compendium itself, which only a default run may replace")
    require_writable(out)


def move_files(source: Path, target: Path) -> None:
    """Renames need no space and are atomic, so no file is ever half-written."""
    moves = {f: target / f.relative_to(source) for f in source.rglob("*") if f.is_file()}
    for folder in {destination.parent for destination in moves.values()}:
        check_writable(folder)  # a read-only folder stops us before any move
    for file, destination in moves.items():
        file.chmod(file.stat().st_mode & widest_mode(destination))
        file.replace(destination)
