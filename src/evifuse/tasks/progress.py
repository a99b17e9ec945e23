"""Progress of a batch of tasks, kept out of a notebook's stored output."""

from __future__ import annotations

import sys
import time
from dataclasses import dataclass, replace
from typing import Any, Self

from evifuse.tasks.pool import has_driver, tell_driver

_REPORT_SECONDS = 0.5


@dataclass(frozen=True)
class BatchState:
    """Tasks in all and done; and the cost of all, of those from the cache, and of those run."""

    label: str
    n_tasks: int
    n_done: int
    cost: float
    cached: float
    computed: float = 0.0

    def __str__(self) -> str:
        return f"{self.label}: {self.n_done}/{self.n_tasks}"


class Progress:
    """Tells the driver, or else a live notebook, how far a batch is."""

    def __init__(self, state: BatchState) -> None:
        self.state = state
        self.started = self.reported = time.monotonic()
        self.display: Any = None

    def __enter__(self) -> Self:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if shell is not None and not has_driver() and self.state.n_done < self.state.n_tasks:
            from IPython.display import display

            self.display = display({"text/plain": ""}, raw=True, display_id=True)
        self._report()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.display:
            from IPython.display import clear_output

            clear_output()

    def advance(self, cost: float) -> None:
        state = self.state
        self.state = replace(state, n_done=state.n_done + 1, computed=state.computed + cost)
        is_last = self.state.n_done == state.n_tasks
        if is_last or time.monotonic() - self.reported > _REPORT_SECONDS:
            self._report()

    def _report(self) -> None:
        self.reported, state = time.monotonic(), self.state
        if has_driver():
            tell_driver(state)
        elif self.display:
            text = str(state)
            if state.computed:
                waiting = state.cost - state.cached - state.computed
                text += f", {time_left((self.reported - self.started) * waiting / state.computed)}"
            self.display.update({"text/plain": text}, raw=True)


def time_left(seconds: float) -> str:
    """No finer than an estimate deserves.

    >>> time_left(12), time_left(400)
    ('under a minute left', 'about 7 min left')
    """
    return "under a minute left" if seconds < 45 else f"about {round(seconds / 60)} min left"


def report_left_out(note: str) -> None:
    """Tell the driver, if there is one, that this run is not complete."""
    if has_driver():
        tell_driver(note)
