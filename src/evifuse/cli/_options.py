"""Options that several commands share."""

import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any

from evifuse.errors import InputError

SOURCE = "a file, a manifest, or the name of a data set"

_COLUMN_LISTS = {
    "nominal": "numbers that are codes for categories",
    "numeric": "columns that must be numbers",
    "ignore": "columns to leave out",
    "identifier": "columns that say who an object is; its rows stay together in a split",
    "keep": "columns that only look like identifiers",
}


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
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the tasks on a Dask cluster")


def run_parameters(options: Namespace) -> dict[str, Any]:
    return dict(options.parameters) | ({"quick": True} if options.quick else {})


def listed(given: list[str] | None) -> list[str]:
    """Of an option that may be repeated, and may hold commas."""
    return [item.strip() for one in given or () for item in one.split(",")]


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def workers(options: Namespace) -> dict[str, Any]:
    return {"workers": options.jobs, "scheduler": options.scheduler}


def add_accept_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accept",
        action="append",
        metavar="COLUMN",
        help="go on although the tables, or the query, disagree on this column",
    )


def add_method_option(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--method", help=f"default, federated, sum, … or your own FILE.py:NAME (default: {default})"
    )


def add_decision_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--class-weight",
        action="append",
        metavar="balanced|CLASS=WEIGHT",
        help="weigh the decision, such as to find a rare class; the probabilities stay",
    )
    parser.add_argument(
        "--coverage",
        type=share,
        metavar="SHARE",
        help="add `set`: the fewest classes that hold this much probability, such as 0.95",
    )


def share(text: str) -> float:
    if not 0 < float(text) <= 1:
        raise ValueError(text)
    return float(text)


def class_weight(options: Namespace) -> Any:
    """As ``DispersedClassifier`` takes it."""
    if options.class_weight in (None, ["balanced"]):
        return options.class_weight and "balanced"
    pairs = (
        pair
        for given in options.class_weight
        for pair in re.findall(r"(.*?=[\d.eE+-]+|.+)(?:,|$)", given)
    )
    try:
        return {label: float(weight) for label, weight in (pair.rsplit("=", 1) for pair in pairs)}
    except ValueError:
        raise InputError(
            "--class-weight takes `balanced`, or CLASS=WEIGHT for some classes"
        ) from None


def add_reading_options(parser: ArgumentParser, *, target_required: bool = False) -> None:
    group = parser.add_argument_group(
        "reading a file", "A COLUMN is a name, or a position: 1, 2, …, -1, first or last."
    )
    group.add_argument("--target", required=target_required, metavar="COLUMN", help="the class")
    for name, meaning in _COLUMN_LISTS.items():
        group.add_argument(f"--{name}", nargs="+", action="extend", metavar="COLUMN", help=meaning)
    group.add_argument(
        "--ordered", action="append", metavar="COLUMN=LOW,…,HIGH", help="levels that have an order"
    )
    group.add_argument("--missing", nargs="+", action="extend", metavar="CODE", help="such as -9")
    group.add_argument("--encoding", help="if not UTF-8, UTF-16 or Windows-1252")
    group.add_argument("--separator", type=_separator, help="a character, tab or space")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK", help=". or ,")
    group.add_argument("--header", action=BooleanOptionalAction, help="whether there is one")
    group.add_argument("--skip-rows", type=int, metavar="N", help="non-empty rows above the table")
    group.add_argument("--sheet", help="of a spreadsheet")
    group.add_argument("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")


def reading_options(options: Namespace) -> dict[str, Any]:
    """The options of ``read_table`` that the user gave."""
    layout = ("encoding", "separator", "decimal", "header", "skip_rows", "sheet", "date_format")
    given = {name: getattr(options, name) for name in (*_COLUMN_LISTS, "missing", *layout)}
    if options.ordered:
        parts = (spec.partition("=") for spec in options.ordered)
        given["ordered"] = {
            name: levels.split(",") if levels else None for name, _, levels in parts
        }
    return {name: value for name, value in given.items() if value is not None}


def _separator(text: str) -> str:
    return {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
