"""Execute notebooks with papermill, a few at a time, and leave no process behind."""

from __future__ import annotations

import copy
import logging
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import papermill
import psutil
from nbformat import NotebookNode

from evifuse.errors import InputError
from evifuse.execution.notebook_files import cleaned, read_notebook
from evifuse.execution.progress import OUTPUT_FOLDER, STATUS_FOLDER, read_progress, report_left_out
from evifuse.workspace import workspace, write_atomically

Observer = Callable[[list[tuple[str, int, int]], dict[str, float]], None]
"""Is shown the running batches, and the seconds that each finished notebook took."""


@dataclass(frozen=True)
class Job:
    name: str
    notebook: NotebookNode
    parameters: Mapping[str, Any]
    after: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    seconds: dict[str, float]
    left_out: list[str]


def execute(
    jobs: list[Job], out: Path, *, workers: int | None, scheduler: str | None, observe: Observer
) -> Outcome:
    """Run the notebooks; each is saved under ``out``, as are its tables and figures."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    at_once = 1 if workers == 1 else 2  # a second one fills the gaps of imports and plots
    waiting, seconds = {job.name: job for job in jobs}, {}
    running: dict[Future[float], str] = {}
    with (
        TemporaryDirectory() as status,
        _environment(out, status, workers, scheduler),
        ThreadPoolExecutor(at_once) as pool,
        _no_survivors(),
    ):
        while waiting or running:
            for job in list(waiting.values()):
                unfinished = {*waiting, *running.values()}
                if len(running) < at_once and unfinished.isdisjoint(job.after):
                    running[pool.submit(_execute, waiting.pop(job.name), out)] = job.name
            for future in wait(running, timeout=0.25, return_when=FIRST_COMPLETED).done:
                seconds[running.pop(future)] = future.result()
            observe(read_progress(Path(status)), seconds)
        notes = {file.read_text("utf-8") for file in Path(status).glob("*.left_out")}
    return Outcome(seconds, sorted(notes))


def _execute(job: Job, out: Path) -> float:
    started, saved = time.monotonic(), out / "notebooks" / f"{job.name}.ipynb"
    failure = None
    with TemporaryDirectory() as folder:
        scratch = Path(folder, "executed.ipynb")
        try:
            papermill.execute_notebook(
                copy.deepcopy(job.notebook),
                scratch,
                dict(job.parameters),
                kernel_name="python3",
                progress_bar=False,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                extra_arguments=["--log-level=CRITICAL", "--HistoryManager.enabled=False"],
                shutdown_kernel="immediate",
            )
        except papermill.PapermillExecutionError as error:
            cause = re.sub(r"\x1b\[[\d;]*m", "", error.evalue).strip().split("\n")[0]
            if error.ename == "DataUnavailableError":  # the other notebooks can still run
                report_left_out(f"the notebook {job.name}, which has no data set to run on")
                return time.monotonic() - started
            failure = f"{job.name}: {cause}"
            if error.ename != "InputError":
                failure = f"{job.name} failed in cell [{error.exec_count}]: {error.ename}: {cause}"
                saved = saved.with_suffix(".failed.ipynb")
                with suppress(OSError):
                    write_atomically(saved, cleaned(read_notebook(scratch), job.notebook))
                    failure += f" (traceback in {saved})"
        except RuntimeError as error:
            failure = f"{job.name}: its kernel stopped ({error}); is memory short?"
        if failure:
            raise InputError(failure)
        write_atomically(saved, cleaned(read_notebook(scratch), job.notebook))
    return time.monotonic() - started


@contextmanager
def _environment(
    out: Path, status: str, workers: int | None, scheduler: str | None
) -> Iterator[None]:
    """What changes no result reaches the kernels this way, and so changes no notebook."""
    before = dict(os.environ)
    os.environ.update(
        {
            OUTPUT_FOLDER: str(out),
            STATUS_FOLDER: status,
            "EVIFUSE_WORKSPACE": str(workspace()),
            "EVIFUSE_JOBS": str(workers or ""),
            "EVIFUSE_SCHEDULER": scheduler or "",
            "JUPYTER_PREFER_ENV_PATH": "1",  # this environment's python3 kernel, not the user's
            "PYDEVD_DISABLE_FILE_VALIDATION": "1",
        }
    )
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


@contextmanager
def _no_survivors() -> Iterator[None]:
    """On an error or Ctrl-C, kill the kernels, so that the threads waiting on them end."""
    others = set(psutil.Process().children())
    try:
        yield
    except BaseException:
        for kernel in set(psutil.Process().children()) - others:
            with suppress(psutil.Error):
                kernel.kill()  # its workers follow by themselves
        raise
