"""Run one notebook on a user's files, and write it as a page."""

from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any

from evifuse.cli import _options
from evifuse.cli._console import emit, progress_display
from evifuse.errors import InputError


def write_report(notebook: str, given: dict[str, Any], options: Namespace) -> None:
    """``given`` are the parameters that the command's own options set.

    This process imports no estimator: the kernel reads the files, and holds the memory.
    """
    from evifuse.compendium import STUDIES
    from evifuse.running.reproduce import reproduce
    from evifuse.running.staging import flatten, staged
    from evifuse.workspace import write_atomically

    given |= {"target": options.target, "reading": _options.reading_options(options)}
    parameters = {name: value for name, value in given.items() if value}
    if twice := parameters.keys() & _options.run_parameters(options).keys():
        raise InputError(f"{twice.pop()!r} is given both as an option and with -p")
    parameters |= _options.run_parameters(options)
    with (
        staged(options.out) as folder,
        progress_display() as observe,
        ThreadPoolExecutor(1) as meanwhile,
    ):
        page = meanwhile.submit(import_module, "evifuse.report.page")  # it takes a second
        placement = _options.workers(options)
        finished = reproduce(
            STUDIES, [notebook], parameters, out=folder, observe=observe, **placement
        )
        if finished.notes:
            raise InputError(finished.notes[0])
        write_atomically(
            folder / "report.html",
            page.result().as_page(folder / "notebooks" / f"{notebook}.ipynb"),
        )
        flatten(folder)
    emit(f"{options.out / 'report.html'}\n")
