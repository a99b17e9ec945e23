"""How far a whole run is, from what its notebooks report."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Lock

from evifuse.tasks.progress import BatchState

_LEAST_DONE = 0.04  # of the work; before that, start-up outweighs it and an estimate is wild


@dataclass(frozen=True)
class Status:
    """The ``seconds`` of each finished notebook, the running batches, and the whole."""

    seconds: dict[str, float]
    n_notebooks: int
    batches: list[str]
    share_done: float
    seconds_left: float | None


Observer = Callable[[Status], None]


class Tracker:
    """Weighs each notebook by its declared time, less the share that the cache answered."""

    def __init__(
        self, weights: Mapping[str, float], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.weights, self.clock, self.started = weights, clock, clock()
        self.seconds: dict[str, float] = {}
        self.left_out: set[str] = set()
        self.batches: dict[str, list[BatchState]] = {name: [] for name in weights}
        self.lock = Lock()

    def hear(self, notebook: str, message: BatchState | str) -> None:
        """A batch's state, or a note on what was left out. A notebook's batches run in turn."""
        with self.lock:
            if isinstance(message, str):
                self.left_out.add(message)
                return
            batches = self.batches[notebook]
            if batches and batches[-1].n_done < batches[-1].n_tasks:
                batches.pop()
            batches.append(message)

    def status(self) -> Status:
        done = left = 0.0
        with self.lock:
            for name, weight in self.weights.items():
                computed, waiting = self._shares(name)
                done, left = done + weight * computed, left + weight * waiting
            running = [
                f"{name}, {batch}"
                for name, batches in self.batches.items()
                for batch in batches
                if batch.n_done < batch.n_tasks
            ]
        share = done / (done + left) if left else 1.0
        elapsed = self.clock() - self.started
        seconds_left = elapsed * left / done if done and share >= _LEAST_DONE else None
        return Status(dict(self.seconds), len(self.weights), running, share, seconds_left)

    def _shares(self, name: str) -> tuple[float, float]:
        """The shares of a notebook's work that this run has done, and has yet to do.

        Each kind of batch has its own unit of cost, so the kinds are weighed by their tasks.
        """
        batches = _by_kind([batch for batch in self.batches[name] if batch.cost])
        if not batches:
            return 0.0, float(name not in self.seconds)
        n_tasks = sum(batch.n_tasks for batch in batches)
        computed = sum(b.n_tasks * b.computed / b.cost for b in batches) / n_tasks
        cached = sum(b.n_tasks * b.cached / b.cost for b in batches) / n_tasks
        return computed, max(1 - cached - computed, 0.0)


def _by_kind(batches: list[BatchState]) -> list[BatchState]:
    """The sum of the batches with each label."""
    kinds: dict[str, list[BatchState]] = defaultdict(list)
    for batch in batches:
        kinds[batch.label].append(batch)
    return [
        BatchState(
            label,
            n_tasks=sum(batch.n_tasks for batch in own),
            n_done=sum(batch.n_done for batch in own),
            cost=sum(batch.cost for batch in own),
            cached=sum(batch.cached for batch in own),
            computed=sum(batch.computed for batch in own),
        )
        for label, own in kinds.items()
    ]
