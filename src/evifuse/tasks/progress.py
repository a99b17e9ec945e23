"""Progress of a batch of tasks, kept out of a notebook's stored output."""

import sys
import time
from dataclasses import dataclass, replace
from typing import Any, Self

from evifuse.tasks.pool import has_driver, tell_driver

_REPORT_SECONDS = 0.5
_QUIET_SECONDS = 2  # a batch that ends sooner shows nothing
_LOG_SECONDS = 20  # between lines, where they cannot replace each other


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
    """Tells the driver, or else a live notebook or standard error, how far a batch is."""

    def __init__(self, state: BatchState) -> None:
        self.state = state
        self.started = time.monotonic()
        self.due = self.started + (0 if has_driver() else _QUIET_SECONDS)
        self.is_shown = False
        self.display: Any = None

    def __enter__(self) -> Self:
        self.advance(0, n_tasks=0)
        return self

    def __exit__(self, *exception: object) -> None:
        if self.is_shown:
            self._show("")

    def advance(self, cost: float, n_tasks: int = 1) -> None:
        old, now = self.state, time.monotonic()
        self.state = state = replace(old, n_done=old.n_done + n_tasks, computed=old.computed + cost)
        is_last = state.n_done == state.n_tasks
        if has_driver() and (is_last or now >= self.due):
            self.due = now + _REPORT_SECONDS
            tell_driver(state)
        elif now >= self.due and state.computed and not is_last:
            self.due, self.is_shown = now + _REPORT_SECONDS, True
            waiting = state.cost - state.cached - state.computed
            self._show(f"{state}, {time_left((now - self.started) * waiting / state.computed)}")

    def _show(self, text: str) -> None:
        """In place of the last text, which an empty one removes."""
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if hasattr(shell, "kernel"):
            from IPython.display import display

            content = {"text/plain": text} if text else {}
            if self.display is None:
                self.display = display(content, raw=True, display_id=True)
            else:
                self.display.update(content, raw=True)
        elif sys.stderr.isatty():
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)
        elif text:
            print(text, file=sys.stderr, flush=True)
            self.due += _LOG_SECONDS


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
