"""``evifuse benchmark``."""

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
        help="built-in names or FILE.py:NAME, with commas; one alone joins the usual methods",
    )
    parser.add_argument(
        "--layout",
        action="append",
        help="paper, apart, overlap, skewed (the default four), shifted, overlap_20, skewed_20",
    )
    parser.add_argument("--site", metavar="COLUMN", help="its values are the tables")
    _options.add_run_options(parser)
    _options.add_reading_options(parser)


def benchmark(options: Namespace) -> None:
    """Benchmark methods over data sets, and write DIR/report.html.

    Each file is a data set of its own, which is cut into local tables.
    """
    given = {"datasets": options.files, "site": options.site}
    given |= {
        "methods": _options.listed(options.method),
        "layouts": _options.listed(options.layout),
    }
    asked = {*_options.run_parameters(options), *(name for name in given if given[name])}
    if asked.isdisjoint({"datasets", "site", "layouts", "quick"}):
        from evifuse.datasets.layouts import USUAL_LAYOUTS

        given["layouts"] = list(USUAL_LAYOUTS)  # the notebook would cut the suite in all seven
    write_report("beyond/benchmark", given, options)
