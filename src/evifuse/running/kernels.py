"""Execute notebooks with papermill, a few at a time, and leave no process behind."""

import copy
import logging
import os
import re
import sys
import time
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import papermill
import psutil
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from evifuse.errors import InputError, MethodError, listing
from evifuse.running.notebook_files import cleaned, read_notebook
from evifuse.running.plan import Job
from evifuse.running.status import Observer, Tracker
from evifuse.tasks.pool import SharedPool
from evifuse.workspace import OUTPUT_FOLDER, workspace, write_atomically

_LAUNCHER = "ipykernel_launcher"
_POLL_SECONDS = 0.25  # too short for a person to wait on


@dataclass(frozen=True)
class Outcome:
    seconds: dict[str, float]
    left_out: list[str]


def execute(
    jobs: list[Job], out: Path, *, workers: int | None, scheduler: str | None, observe: Observer
) -> Outcome:
    """Run the notebooks; each is saved under ``out``, as are its tables and figures."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    # A second notebook keeps the workers busy while the first imports and plots.
    at_once = 1 if workers == 1 else 2
    tracker = Tracker({job.name: job.weight for job in jobs})
    waiting = {job.name: job for job in jobs}
    running: dict[Future[float], str] = {}
    # What changes no result reaches the kernels this way, and so changes no notebook.
    environment = {
        OUTPUT_FOLDER: str(out),
        "EVIFUSE_WORKSPACE": str(workspace()),
        "EVIFUSE_SCHEDULER": scheduler or "",
        "EVIFUSE_JOBS": str(workers or ""),
        "KERAS_BACKEND": "jax",
        "PYDEVD_DISABLE_FILE_VALIDATION": "1",
    }
    with (
        SharedPool(workers, tracker.hear) as pool,
        ThreadPoolExecutor(at_once) as threads,
        _no_survivors(running),
    ):
        while waiting or running:
            for job in list(waiting.values()):
                if len(running) < at_once and job.after <= tracker.seconds.keys():
                    own = environment | pool.environment(job.name)
                    future = threads.submit(_execute, waiting.pop(job.name), out, own, tracker)
                    running[future] = job.name
            if not running:
                raise InputError(f"the notebooks {listing(waiting)} wait for each other")
            for future in wait(running, timeout=_POLL_SECONDS, return_when=FIRST_COMPLETED).done:
                tracker.seconds[running.pop(future)] = future.result()
            observe(tracker.status())
    return Outcome(tracker.seconds, sorted(tracker.left_out))


def _execute(job: Job, out: Path, environment: dict[str, str], tracker: Tracker) -> float:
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
                kernel_manager_class=_kernel_with(environment),
                progress_bar=False,
                request_save_on_cell_execute=False,
                autosave_cell_every=0,
                extra_arguments=["--log-level=CRITICAL", "--HistoryManager.enabled=False"],
                shutdown_kernel="immediate",
            )
        except papermill.PapermillExecutionError as error:
            cause = re.sub(r"\x1b\[[\d;]*m", "", error.evalue).strip().split("\n")[0]
            if error.ename == "DataUnavailableError":  # the other notebooks can still run
                tracker.hear(job.name, f"the notebook {job.name}, which has no data set to run on")
                return time.monotonic() - started
            if error.ename == "MethodError":
                raise MethodError(error.evalue) from None
            failure = f"{job.name}: {cause}"
            if error.ename not in ("InputError", "TablesDisagreeError"):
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


def _kernel_with(environment: dict[str, str]) -> type[AsyncKernelManager]:
    """A kernel in this very Python, whatever others are registered, with these variables."""

    class OwnKernel(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            command = [sys.executable, "-m", _LAUNCHER, "-f", "{connection_file}"]
            return KernelSpec(argv=command, language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options, env=os.environ | environment)

    return OwnKernel


@contextmanager
def _no_survivors(running: Collection[Future[float]]) -> Iterator[None]:
    """On an error or Ctrl-C, kill the kernels, so that the threads waiting on them end."""
    others = set(psutil.Process().children())
    try:
        yield
    except BaseException:
        while not all(future.done() for future in running):  # one may have yet to start its kernel
            for child in set(psutil.Process().children()) - others:
                with suppress(psutil.Error):
                    if _LAUNCHER in child.cmdline():  # the pool ends its workers itself
                        child.kill()
            wait(running, timeout=_POLL_SECONDS)
        raise
