"""``evifuse compare``."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._console import progress_display, tell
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
    from tempfile import TemporaryDirectory

    from evifuse.compendium import STUDIES
    from evifuse.compendium.own_data.resplits import ResplitGrid, prepare
    from evifuse.report.page import as_page
    from evifuse.running.reproduce import check_writable, move_files, reproduce
    from evifuse.workspace import write_atomically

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
    check_writable(options.out)
    try:
        with (
            TemporaryDirectory(prefix=".partial-", dir=options.out) as folder,
            progress_display() as observe,
        ):
            partial = Path(folder)
            reproduce(
                STUDIES,
                ["your_data"],
                parameters,
                out=partial,
                observe=observe,
                **_options.workers(options),
            )
            write_atomically(
                partial / "report.html", as_page(partial / "notebooks" / "your_data.ipynb")
            )
            move_files(partial, options.out)
    finally:
        if not any(options.out.iterdir()):
            options.out.rmdir()
    print(options.out / "report.html")
