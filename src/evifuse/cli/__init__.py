"""The ``evifuse`` command. Each subcommand imports what it needs, so ``--help`` is instant."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from evifuse.cli import _benchmark, _compare, _data, _exchange, _predict, _reproduce, _verify
from evifuse.errors import InputError, MethodError

_OBJECTS_A_COLLECTION = 200_000  # imports make several times as many, and hardly any garbage


def main(arguments: Sequence[str] | None = None) -> None:
    parser = ArgumentParser(
        prog="evifuse",
        description="Reproduce two papers on classifier fusion, and use it on your own data.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (_reproduce, _verify, _data, _compare, _benchmark, _predict, _exchange):
        module.register(commands)
    options = parser.parse_args(arguments)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ["KERAS_BACKEND"] = "jax"  # this process is ours, and so are its children
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # the system frees the libraries' objects faster than Python
    try:
        options.run(options)
    except MethodError as error:
        sys.exit(f"error: {error}")
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename or 'output'}: {error.strerror or error}")
    except MemoryError:
        _fail("out of memory; use fewer rows or columns, or fewer workers (--jobs)")
    except KeyboardInterrupt:
        print("interrupted; finished tasks are kept for the next run", file=sys.stderr)
        sys.exit(130)


def _fail(message: str) -> None:
    sys.exit(f"error: {' '.join(message.splitlines())}")
