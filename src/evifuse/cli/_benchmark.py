"""``evifuse benchmark``."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._report import write_report


def register(commands: Any) -> None:
    parser = _options.command(commands, benchmark)
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help=f"{_options.SOURCE} (default: the 20 evaluation data sets)",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument(
        "--method",
        action="append",
        metavar="FILE.py:NAME",
        help="your rule or model; the first is the control",
    )
    parser.add_argument(
        "--layout", action="append", help="paper, apart, overlap or skewed (default: all four)"
    )
    _options.add_run_options(parser)
    _options.add_reading_options(parser)


def benchmark(options: Namespace) -> None:
    """Benchmark methods over data sets, and write DIR/report.html.

    Each file is a data set of its own, which is cut into local tables.
    """
    layouts = [layout for given in options.layout or () for layout in given.split(",")]
    given = {"datasets": options.files, "methods": options.method, "layouts": layouts}
    write_report("beyond/benchmark", given, options)
