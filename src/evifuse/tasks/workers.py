"""Worker processes on this machine, with one thread each."""

import atexit
import os
import shutil
import signal
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from multiprocessing import resource_tracker
from typing import Any

import psutil
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor, process_executor

from evifuse.errors import InputError

# Read as each library starts, so that none builds a pool of threads. The last is XLA's.
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "PJRT_NPROC",
)
_IDLE_SECONDS = 300  # a worker outlasts the pause between batches, and keeps its imports
_CALLS_A_WORKER = 2  # one running and one ready; more would only hold their data
# loky replaces a worker that has grown by 300 MB, as one does by starting JAX, and its successor
# spends seconds on imports. JAX also keeps 5 MB for each shape of network, so some limit must stay.
_ALLOWED_GROWTH_BYTES = 800_000_000


def worker_count(jobs: object) -> int | None:
    """From a parameter or a variable, which may be text."""
    if jobs in (None, "", "None"):
        return None
    if not (str(jobs).isdecimal() and int(str(jobs)) > 0):
        raise InputError(f"parameter jobs: it counts the workers, and cannot be {jobs!r}")
    return int(str(jobs))


class Workers:
    """``size`` processes (None: one a core), started on first use. Threads may share them."""

    def __init__(self, size: int | None) -> None:
        self.size = size or cpu_count()
        self._executor: Any = None
        self._lock = threading.Lock()

    def finished(self, run: Callable[..., Any], calls: Iterable[Any]) -> Generator[Any]:
        """Yield ``run(*call)`` as each finishes. Calls are drawn only as there is room."""
        # A worker that has outgrown its limit is replaced; that needs no warning.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        waiting = iter(calls)
        running: set[Future[Any]] = set()
        try:
            # Submitting starts workers. In a thread, Ctrl-C cannot leave one half started.
            with ThreadPoolExecutor(1, initializer=_block_interrupts) as starter:
                submit = starter.submit(self._working_executor).result().submit
                while True:
                    for call in islice(waiting, _CALLS_A_WORKER * self.size - len(running)):
                        running.add(starter.submit(submit, run, *call).result())
                    if not running:
                        return
                    done, running = wait(running, return_when=FIRST_COMPLETED)
                    yield from (future.result() for future in done)
        except BrokenExecutor as error:
            raise InputError("a worker process died; is memory short?") from error

    def kill(self) -> None:
        """End the processes now, with whatever they are running."""
        with self._lock:
            executor, self._executor = self._executor, None
        if executor is not None:
            executor.shutdown(wait=True, kill_workers=True)

    def _working_executor(self) -> Any:
        """Our own: loky's reusable executor belongs to ``joblib.Parallel``."""
        with self._lock:
            if self._executor is not None:
                with suppress(BrokenExecutor):
                    self._executor.submit(int)  # refused if a worker has died
                    return self._executor
            self._executor = ProcessPoolExecutor(
                self.size,
                timeout=_IDLE_SECONDS,
                initializer=_prepare_worker,
                initargs=(os.getpid(),),
                env=dict.fromkeys(_THREAD_LIMITS, "1") | _shared_compilation(),
            )
            return self._executor


@lru_cache(maxsize=1)
def kept_workers(size: int) -> Workers:
    """The workers that this process keeps between batches. Those of another size then end."""
    return Workers(size)


def _block_interrupts() -> None:
    """Workers inherit this thread's mask, so a terminal's Ctrl-C reaches only their parent."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # starting it later would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


@cache
def _shared_compilation() -> dict[str, str]:
    """What one worker's JAX compiles, the others load. It suits this processor only, so it goes."""
    folder = tempfile.mkdtemp(prefix="evifuse-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return {"JAX_COMPILATION_CACHE_DIR": folder, "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0"}


def _prepare_worker(parent_pid: int) -> None:
    process_executor._MAX_MEMORY_LEAK_SIZE = _ALLOWED_GROWTH_BYTES  # it has no public setting
    _follow_parent(parent_pid)


def _follow_parent(pid: int) -> None:
    """End this worker when its parent dies, even by ``kill -9``."""

    def watch() -> None:
        try:
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
