"""One pool of workers for all the notebooks of a run.

The driver serves it on a private socket. A kernel connects once for each message, and once for
each batch of tasks. Calls and results pass through as bytes, so the driver imports no study.
"""

import os
import secrets
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, Self

import cloudpickle

from evifuse.tasks.workers import Workers

_ADDRESS, _KEY, _SENDER = "EVIFUSE_POOL", "EVIFUSE_POOL_KEY", "EVIFUSE_NOTEBOOK"
_BATCH, _NEXT, _RESULT, _ERROR, _DONE = "batch", "next", "result", "error", "done"
_BACKLOG = 16  # more connections than can be waiting at once


class SharedPool:
    """The driver's side. ``hear`` gets the sender's name and each message of ``tell_driver``."""

    def __init__(self, size: int | None, hear: Callable[[str, Any], None]) -> None:
        self.workers, self.hear = Workers(size), hear
        self.key = secrets.token_hex()
        self.listener = Listener(authkey=self.key.encode(), backlog=_BACKLOG)
        self.closed = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.closed.set()
        Client(self.listener.address).close()  # wakes the thread that waits to accept
        self.workers.kill()
        self.listener.close()

    def environment(self, sender: str) -> dict[str, str]:
        """The variables through which a process finds this pool."""
        return {_ADDRESS: str(self.listener.address), _KEY: self.key, _SENDER: sender}

    def _accept(self) -> None:
        while not self.closed.is_set():
            with suppress(OSError, EOFError, AuthenticationError):
                connection = self.listener.accept()
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        with connection, suppress(OSError, EOFError):  # a kernel that died is reported elsewhere
            sender, message = connection.recv()
            if message == _BATCH:
                self._run_batch(connection)
            else:
                self.hear(sender, message)
            connection.send((_DONE, None))

    def _run_batch(self, connection: Connection) -> None:
        def calls() -> Iterator[tuple[bytes]]:
            while True:
                connection.send((_NEXT, None))
                if (call := connection.recv()) is None:
                    return
                yield (call,)

        try:
            for result in self.workers.finished(_run_pickled, calls()):
                connection.send((_RESULT, result))
        except Exception as error:
            if error.__cause__:  # the worker's traceback, which pickling would drop
                error.add_note(str(error.__cause__))
            connection.send((_ERROR, cloudpickle.dumps(error)))


def has_driver() -> bool:
    """Whether a driver started this process, and serves it a pool."""
    return _ADDRESS in os.environ


def tell_driver(message: object) -> None:
    """Returns once the driver has heard."""
    with _connect(message) as connection:
        connection.recv()


def on_shared_pool(run: Callable[..., Any], calls: Iterable[Any]) -> Generator[Any]:
    """Yield ``run(*call)`` as each finishes on the driver's workers."""
    pickled = (cloudpickle.dumps((run, call)) for call in calls)
    with _connect(_BATCH) as connection:
        while True:
            kind, content = connection.recv()
            if kind == _NEXT:
                connection.send(next(pickled, None))
            elif kind == _RESULT:
                yield cloudpickle.loads(content)
            elif kind == _ERROR:
                raise cloudpickle.loads(content)
            else:
                return


def _connect(message: object) -> Connection:
    connection = Client(os.environ[_ADDRESS], authkey=os.environ[_KEY].encode())
    connection.send((os.environ[_SENDER], message))
    return connection


def _run_pickled(pickled: bytes) -> bytes:
    run, call = cloudpickle.loads(pickled)
    return cloudpickle.dumps(run(*call))
