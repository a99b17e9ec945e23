"""Run tasks on workers, answering from the cache what is already done."""

from __future__ import annotations

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil
from joblib import Parallel, cpu_count, delayed, parallel_config
from threadpoolctl import threadpool_limits

from evifuse.execution.cache import ABSENT, TaskCache
from evifuse.execution.progress import Progress
from evifuse.workspace import cache_folder

Result = TypeVar("Result")
Task = dict[str, Any]


@dataclass(frozen=True)
class Runner:
    """Where tasks run: on ``jobs`` local processes (None: one a core), or a Dask ``scheduler``."""

    jobs: int | None = None
    scheduler: str | None = None

    def map(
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
        results = {key: cache.get(key) for key in keys}
        waiting = {key: t for key, t in zip(keys, tasks, strict=True) if results[key] is ABSENT}
        if waiting:
            costs = {key: cost(task) for key, task in waiting.items()}
            # The longest first, so that no worker is left with one at the end.
            calls = [
                (function, key, waiting[key]) for key in sorted(costs, key=lambda k: -costs[k])
            ]
            with (
                Progress(label, len(results), costs) as progress,
                closing(self._finished(calls)) as finished,  # type: ignore[type-var]
            ):
                for key, result in finished:
                    cache.put(key, result)
                    results[key] = result
                    progress.advance(key)
        return [results[key] for key in keys]

    def _finished(self, calls: Sequence[tuple[Any, str, Task]]) -> Iterator[tuple[str, Any]]:
        if self.scheduler:
            from evifuse.execution.cluster import on_cluster

            yield from on_cluster(self.scheduler, _run, calls)
            return
        jobs = (self.jobs or cpu_count()) if len(calls) > 1 else 1
        # loky replaces a worker whose memory has grown, as JAX's does; that needs no warning.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        with parallel_config(
            "loky", inner_max_num_threads=1, initializer=_follow_parent, initargs=(os.getpid(),)
        ):
            parallel = Parallel(
                jobs, return_as="generator_unordered", batch_size=1, max_nbytes=None
            )
            yield from parallel(delayed(_run)(*call) for call in calls)


def _run(function: Callable[..., Any], key: str, task: Task) -> tuple[str, Any]:
    # One thread a task keeps sums in one order, so results do not depend on the workers.
    os.environ.setdefault("PJRT_NPROC", "1")  # XLA's pool, read when JAX starts
    with threadpool_limits(1):
        return key, function(**task)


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
