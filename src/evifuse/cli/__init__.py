"""The ``evifuse`` command. Each subcommand imports what it needs, so ``--help`` is instant."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence

_INTERRUPTED = 130  # the shell's status for SIGINT
_RETRY_SECONDS = 0.05  # by then, the finaliser or callback that swallowed Ctrl-C has returned

_OBJECTS_A_COLLECTION = 200_000  # imports make several times as many, and hardly any garbage


def main(arguments: Sequence[str] | None = None) -> None:
    interrupts: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        if not isinstance(sys.exception(), KeyboardInterrupt):  # let the cleaning up finish
            raise KeyboardInterrupt

    try:
        signal.signal(signal.SIGTERM, interrupt)
        if arguments is None and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt)
            sys.unraisablehook = _interrupt_again
        _run(arguments)
    except BaseException as error:
        # An extension module that is interrupted as it loads raises an error of its own.
        if not (interrupts or isinstance(error, KeyboardInterrupt)):
            raise
        print("interrupted; finished tasks are kept for the next run", file=sys.stderr)
        sys.exit(_INTERRUPTED)
    finally:
        if arguments is None:  # the process is ending anyway
            signal.signal(signal.SIGINT, signal.SIG_IGN)


def _interrupt_again(unraisable: sys.UnraisableHookArgs) -> None:
    """Python prints and drops what a finaliser or a C library's callback raises."""
    from threading import Timer

    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        Timer(_RETRY_SECONDS, os.kill, (os.getpid(), signal.SIGINT)).start()
    else:
        sys.__unraisablehook__(unraisable)


def _run(arguments: Sequence[str] | None) -> None:
    # Imported here, where Ctrl-C is caught.
    from argparse import ArgumentParser

    from evifuse.cli import (
        _benchmark,
        _compare,
        _data,
        _exchange,
        _federate,
        _inspect,
        _predict,
        _reproduce,
        _verify,
    )
    from evifuse.errors import InputError, MethodError

    parser = ArgumentParser(
        prog="evifuse",
        description="Reproduce two papers on classifier fusion, and use it on your own data.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    studies = (_reproduce, _verify, _data, _compare, _benchmark)
    for module in (*studies, _predict, _exchange, _federate, _inspect):
        module.register(commands)
    options = parser.parse_args(arguments)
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


def _fail(message: str) -> None:
    sys.exit(f"error: {' '.join(message.splitlines())}")
