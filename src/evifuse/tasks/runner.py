"""Run tasks on workers, answering from the cache what is already done."""

import os
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from joblib import cpu_count

from evifuse.tasks.cache import ABSENT, TaskCache
from evifuse.tasks.pool import has_driver, on_shared_pool
from evifuse.tasks.progress import BatchState, Progress
from evifuse.tasks.workers import kept_workers, worker_count
from evifuse.threads import one_thread
from evifuse.workspace import cache_folder, require_writable

Task = dict[str, Any]
Call = tuple[Callable[..., Any], str | int, Task]

_START_SECONDS = 2.0  # about what workers take to start; work that is done sooner needs none


@dataclass(frozen=True)
class Runner:
    """Where tasks run: on a Dask ``scheduler``, else on the driver's pool if there is one,
    else on ``jobs`` processes of its own (1: in this process; None: one a core, if they pay).

    Tasks of a few seconds in all that bear threads are better run ``in_threads``: a process
    takes that long to start, and hundreds of megabytes.
    """

    jobs: int | None = None
    scheduler: str | None = None
    in_threads: bool = False

    @classmethod
    def of(cls, jobs: Any = None, scheduler: str | None = None) -> Runner:
        """What is not given comes from the driver, or from whoever else set these variables."""
        jobs = worker_count(os.environ.get("EVIFUSE_JOBS") if jobs is None else jobs)
        return cls(jobs, scheduler or os.environ.get("EVIFUSE_SCHEDULER") or None)

    def map[Result](
        self,
        function: Callable[..., Result],
        tasks: Iterable[Task],
        label: str,
        cost: Callable[[Task], float] = lambda task: 1.0,
    ) -> list[Result]:
        """``function(**task)`` for each task, in order; ``cost`` sharpens the time left."""
        tasks = list(tasks)
        cache = TaskCache(cache_folder() / "tasks", function)
        keys = cache.keys(tasks)
        by_key = dict(zip(keys, tasks, strict=True))
        results = {key: cache.get(key) for key in by_key}
        costs = {key: cost(task) for key, task in by_key.items()}
        cached = [costs[key] for key in by_key if results[key] is not ABSENT]
        # The longest first, so that no worker is left with one at the end.
        waiting = sorted((k for k in by_key if results[k] is ABSENT), key=lambda k: -costs[k])
        if any(isinstance(key, str) for key in waiting):
            require_writable(cache.folder)
        state = BatchState(label, len(by_key), len(cached), sum(costs.values()), sum(cached))
        with (
            Progress(state) as progress,
            closing(self._finished([(function, k, by_key[k]) for k in waiting])) as finished,
        ):
            for key, result in finished:
                cache.put(key, result)
                results[key] = result
                progress.advance(costs[key])
        return [results[key] for key in keys]

    def _finished(self, calls: list[Call]) -> Generator[tuple[str | int, Any]]:
        if not calls:
            return
        if self.scheduler:
            from evifuse.tasks.cluster import on_cluster

            yield from on_cluster(self.scheduler, _run_on_worker, calls)
        elif self.in_threads:
            with one_thread(), ThreadPoolExecutor(self.jobs or cpu_count()) as threads:
                yield from threads.map(lambda call: _run(*call), calls)
        elif has_driver():
            yield from on_shared_pool(_run_on_worker, calls)
        elif self.jobs == 1 or len(calls) == 1:
            yield from (_run(*call) for call in calls)
        else:
            if self.jobs is None:
                yield from _while_it_is_quick(calls)
            workers = kept_workers(self.jobs or cpu_count())
            try:
                yield from workers.finished(_run_on_worker, calls) if calls else ()
            except BaseException:
                workers.kill()
                raise


def _while_it_is_quick(calls: list[Call]) -> Generator[tuple[str | int, Any]]:
    """Take the shortest calls off the list and run them here, until workers are worth starting."""
    yield _run(*calls.pop())  # it pays for imports and compiling, so it says little of the rest
    started, n_done = time.monotonic(), 0
    while calls:
        yield _run(*calls.pop())
        n_done, elapsed = n_done + 1, time.monotonic() - started
        if min(elapsed, elapsed * len(calls) / n_done) > _START_SECONDS:
            return


def prepare_for_networks() -> None:
    """For a process that is ours: Keras on JAX, and one thread for XLA if it has yet to start."""
    os.environ.setdefault("PJRT_NPROC", "1")
    os.environ["KERAS_BACKEND"] = "jax"


def _run_on_worker(*call: Any) -> tuple[str | int, Any]:
    prepare_for_networks()
    return _run(*call)


def _run(function: Callable[..., Any], key: str | int, task: Task) -> tuple[str | int, Any]:
    # One thread a task keeps sums in one order, so results do not depend on the workers.
    with one_thread():
        return key, function(**task)
