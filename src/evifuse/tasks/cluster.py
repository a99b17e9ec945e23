"""Run tasks on a Dask cluster. They carry their data, so workers need no shared disk."""

import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from evifuse.errors import InputError
from evifuse.tasks.cache import code_identity

_PATIENCE = 60  # seconds to wait while the cluster has no worker


def on_cluster(
    address: str, run: Callable[..., Any], calls: Sequence[tuple[Any, ...]]
) -> Iterator[Any]:
    """Yield ``run(*call)`` as each finishes. Dask reruns the tasks of a worker that dies."""
    try:
        from distributed import Client, KilledWorker, wait
    except ImportError:
        raise InputError("a scheduler needs Dask: install evifuse with its extra, [dask]") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    identity, waiting = code_identity(calls[0][0]), iter(calls)
    running: set[Any] = set()
    with client, _while_it_lives(client, address):
        while True:
            try:
                client.wait_for_workers(1, timeout=_PATIENCE)
            except TimeoutError:
                raise InputError(f"the Dask cluster at {address} has no worker") from None
            # A window of tasks keeps the workers busy without sending all the data at once.
            room = max(4 * sum(client.nthreads().values()) - len(running), 0)
            for call in islice(waiting, room):
                running.add(client.submit(_same_code, identity, run, _Opaque(call), pure=False))
            if not running:
                return
            try:
                done, running = wait(running, timeout=5, return_when="FIRST_COMPLETED")
            except TimeoutError:
                continue
            try:
                yield from (future.result() for future in done)
            except KilledWorker:
                raise InputError(
                    "a task killed every Dask worker that ran it; is memory short?"
                ) from None


@contextmanager
def _while_it_lives(client: Any, address: str) -> Iterator[None]:
    from distributed.comm import CommClosedError

    try:
        yield
    except Exception as error:
        if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
            raise
        raise InputError(
            f"the Dask scheduler at {address} is gone; finished tasks are kept for the next run"
        ) from None


class _Opaque:
    """Keeps Dask from reading a call's tuples and dictionaries as a task graph."""

    def __init__(self, call: tuple[Any, ...]) -> None:
        self.call = call


def _same_code(identity: object, run: Callable[..., Any], task: _Opaque) -> Any:
    """A result of other code would be cached under this code's key."""
    if code_identity(task.call[0]) != identity:
        raise InputError("a Dask worker has other code or library versions; install the same lock")
    return run(*task.call)
