"""Options that several commands share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any


def command(commands: Any, run: Callable[[Namespace], None], name: str = "") -> ArgumentParser:
    """Add a subcommand, named and described by its function."""
    summary = (run.__doc__ or "").split("\n")[0]
    parser = commands.add_parser(name or run.__name__, help=summary, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="run a reduced grid, labelled so")
    parser.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter in the notebooks that have it; write a list with commas",
    )
    parser.add_argument("--jobs", type=count, metavar="N", help="workers (default: one a core)")


def run_parameters(options: Namespace) -> dict[str, Any]:
    return dict(options.parameters) | ({"quick": True} if options.quick else {})


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
