"""What the commands tell the user; it goes to standard error, and is never markup."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evifuse.execution.kernels import Observer


def tell(*lines: str) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)


@contextmanager
def progress_display() -> Iterator[Observer]:
    """Bars on a terminal; in a log, a line every 20 seconds."""
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    announced: set[str] = set()
    logged = time.monotonic()

    def observe(batches: list[tuple[str, int, int]], seconds: dict[str, float]) -> None:
        nonlocal logged
        for name in seconds.keys() - announced:
            announced.add(name)
            console.print(f"done  {name} ({seconds[name]:.0f} s)")
        if console.is_terminal:
            bars = Table.grid(padding=(0, 1))
            for text, done, total in batches:
                bars.add_row(ProgressBar(total, done, width=24), text)
            live.update(bars)
        elif batches and time.monotonic() - logged > 20:
            logged = time.monotonic()
            console.print("      " + "; ".join(text for text, _, _ in batches))

    with Live(console=console, transient=True) as live:
        yield observe
