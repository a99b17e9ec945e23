"""``evifuse compare``."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._console import emit, progress_display, tell
from evifuse.errors import InputError


def register(commands: Any) -> None:
    parser = _options.command(commands, compare)
    parser.add_argument("files", nargs="+", metavar="FILE", help=_options.SOURCE)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--method", action="append", metavar="FILE.py:NAME", help="add your own rule or model"
    )
    _options.add_accept_option(parser)
    _options.add_run_options(parser)
    _options.add_reading_options(parser)


def compare(options: Namespace) -> None:
    """Compare the methods on your data, and write DIR/report.html.

    One file is dispersed as in the 2021 paper; several files are taken as real local tables.
    """
    from evifuse.compendium import STUDIES
    from evifuse.compendium.own_data.resplits import ResplitGrid, prepare
    from evifuse.datasets import input_files
    from evifuse.report.page import as_page
    from evifuse.running.reproduce import reproduce
    from evifuse.running.staging import staged
    from evifuse.workspace import outputs_in, refuse_overwriting, write_atomically

    given = {
        "files": options.files,
        "target": options.target,
        "reading": _options.reading_options(options),
        "accept": options.accept,
        "methods": options.method,
    }
    parameters = {name: value for name, value in given.items() if value}
    if twice := parameters.keys() & _options.run_parameters(options).keys():
        raise InputError(f"{twice.pop()!r} is given both as an option and with -p")
    parameters |= _options.run_parameters(options)
    sources = prepare(ResplitGrid.of(parameters))  # a bad file fails before anything is written
    tell(
        *(f"{data.name}: {'; '.join(data.report())}" for data in sources.datasets),
        *sources.alignment,
    )
    refuse_overwriting(outputs_in(options.out), input_files(options.files))
    with staged(options.out) as folder, progress_display() as observe:
        reproduce(
            STUDIES,
            ["your_data"],
            parameters,
            out=folder,
            observe=observe,
            **_options.workers(options),
        )
        write_atomically(folder / "report.html", as_page(folder / "notebooks" / "your_data.ipynb"))
    emit(f"{options.out / 'report.html'}\n")
