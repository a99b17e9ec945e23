"""What the commands print. All but the result goes to standard error, and is never markup."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evifuse.running.status import Observer, Status

_LOG_SECONDS = 20


def tell(*lines: str) -> None:
    sys.stderr.writelines(f"{line}\n" for line in lines)


def emit(content: str | bytes) -> None:
    """Write a result to standard output, whole. An unbuffered stream may take only a part."""
    rest = memoryview(
        content.encode(errors="surrogateescape") if isinstance(content, str) else content
    )
    try:
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) or 0 :]
        sys.stdout.buffer.flush()
    except OSError:
        # Python would try again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


@contextmanager
def progress_display() -> Iterator[Observer]:
    """One bar and one estimate for the whole run; in a log, a line now and then."""
    from rich.console import Console, Group
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    announced: set[str] = set()
    logged = time.monotonic()

    def observe(status: Status) -> None:
        nonlocal logged
        for name in status.seconds.keys() - announced:
            announced.add(name)
            console.print(f"done  {name} ({status.seconds[name]:.0f} s)")
        if console.is_terminal:
            whole = Table.grid(padding=(0, 1))
            whole.add_row(ProgressBar(1, status.share_done, width=24), _summary(status))
            live.update(Group(whole, *status.batches))
        elif time.monotonic() - logged > _LOG_SECONDS:
            logged = time.monotonic()
            console.print("      " + "; ".join([_summary(status), *status.batches]))

    with Live(console=console, transient=True) as live:
        yield observe


def _summary(status: Status) -> str:
    from evifuse.tasks.progress import time_left

    done = f"{len(status.seconds)} of {status.n_notebooks} notebooks"
    return done if status.seconds_left is None else f"{done}, {time_left(status.seconds_left)}"


def agreement(differences: dict[str, str | None], others: str, *, exact: bool = False) -> list[str]:
    """What ``verify`` found: a line for each table that differs, and the counts."""
    from evifuse.compendium import STUDIES
    from evifuse.running.verify import uncompared_cells

    differing = [f"{name}: {problem}" for name, problem in differences.items() if problem]
    n_equal = len(differences) - len(differing)
    skipped, total = uncompared_cells(differences, () if exact else STUDIES)
    reason = ", as they follow from cells that rounding moves" * bool(skipped)
    return [
        *differing,
        f"{n_equal} of {len(differences)} tables agree with {others}.",
        f"{skipped:,} of their {total:,} cells were not compared{reason}.",
    ]
