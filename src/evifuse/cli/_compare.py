"""``evifuse compare``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._report import write_report


def register(commands: Any) -> None:
    parser = _options.command(commands, compare)
    parser.add_argument("files", nargs="+", metavar="FILE", help=_options.SOURCE)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--test", metavar="FILE", help="labelled objects with all the tables' columns"
    )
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
    given = {"files": options.files, "test": options.test, "accept": options.accept}
    write_report("your_data", given | {"methods": _options.listed(options.method)}, options)
