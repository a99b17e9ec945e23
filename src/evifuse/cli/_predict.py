"""``evifuse predict``."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from evifuse.cli import _options
from evifuse.cli._console import emit, tell

if TYPE_CHECKING:
    import pandas as pd


def register(commands: Any) -> None:
    parser = _options.command(commands, predict)
    parser.add_argument("query", metavar="QUERY", help="the objects to classify")
    parser.add_argument("--tables", nargs="+", required=True, metavar="FILE", help=_options.SOURCE)
    parser.add_argument(
        "--method",
        default="default",
        help="as in compare's report, or FILE.py:NAME (default: default)",
    )
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)


def predict(options: Namespace) -> None:
    """Classify objects from local tables, and print CSV."""
    from evifuse.datasets import local_tables, open_sources, read_query
    from evifuse.dispersed.methods import resolve_methods
    from evifuse.errors import InputError, listing

    reading = _options.reading_options(options)
    (method,) = resolve_methods([options.method]).values()
    model = method.classifier().set_params(random_state=0)
    if method.needs_linked_rows:
        raise InputError(f"method {options.method!r} needs labelled objects that span the tables")
    datasets = open_sources(options.tables, options.target, reading)
    query = read_query(options.query, datasets, reading, accept=options.accept or ())
    explained = model.fit_tables(*local_tables(datasets), accept=options.accept or ()).explain(
        query.X
    )
    tell(*(f"{data.name}: {'; '.join(data.report())}" for data in datasets), *model.alignment_)
    if query.unused:
        tell(f"Columns of the query that no table uses: {listing(query.unused)}.")
    print_decisions(explained)


def print_decisions(explained: pd.DataFrame) -> None:
    """Labels are printed exactly: this output is for programs."""
    if silent := (explained["tables"] == 0).sum():
        tell(f"No table has evidence for {silent} of the objects; they get the most common class.")
    table = explained.set_axis(range(1, len(explained) + 1))
    text = table.to_csv(index_label="row", float_format="%.6g", lineterminator="\n")
    emit(text)
