"""Progress of a batch of tasks, kept out of a notebook's stored output."""

from __future__ import annotations

import json
import os
import sys
import time
import uuid
from pathlib import Path
from typing import Any, Self

from evifuse.workspace import write_atomically

OUTPUT_FOLDER = "EVIFUSE_OUT"
STATUS_FOLDER = "EVIFUSE_STATUS"
"""The environment variables through which the driver directs and watches its kernels."""


class Progress:
    """Tells the driver, or else a live notebook, how many tasks are done and the time left."""

    def __init__(self, label: str, total: int, costs: dict[str, float]) -> None:
        self.label, self.total, self.waiting = label, total, dict(costs)
        self.spent = 0.0
        self.started = self.reported = time.monotonic()
        folder = os.environ.get(STATUS_FOLDER)
        self.file = Path(folder, f"{os.getpid()}.progress") if folder else None
        self.display: Any = None

    def __enter__(self) -> Self:
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if self.file is None and shell is not None:
            from IPython.display import display

            self.display = display({"text/plain": ""}, raw=True, display_id=True)
        self._report()
        return self

    def __exit__(self, *exception: object) -> None:
        if self.file:
            self.file.unlink(missing_ok=True)
        elif self.display:
            from IPython.display import clear_output

            clear_output()

    def advance(self, key: str) -> None:
        self.spent += self.waiting.pop(key)
        if time.monotonic() - self.reported > 0.5:
            self._report()

    def _report(self) -> None:
        self.reported = time.monotonic()
        done = self.total - len(self.waiting)
        text = f"{self.label}: {done}/{self.total}"
        if self.spent:
            left = round((self.reported - self.started) * sum(self.waiting.values()) / self.spent)
            text += f", about {left // 60}:{left % 60:02d} left"
        if self.file:
            write_atomically(self.file, json.dumps([text, done, self.total]))
        elif self.display:
            self.display.update({"text/plain": text}, raw=True)


def report_left_out(note: str) -> None:
    """Tell the driver, if there is one, that this run is not complete."""
    if folder := os.environ.get(STATUS_FOLDER):
        write_atomically(Path(folder, f"{uuid.uuid4().hex}.left_out"), note)


def read_progress(folder: Path) -> list[tuple[str, int, int]]:
    """The text, tasks done and tasks in all of each running batch."""
    states = []
    for file in sorted(folder.glob("*.progress")):
        try:
            states.append(tuple(json.loads(file.read_bytes())))
        except FileNotFoundError:  # the batch has just ended
            continue
    return states
