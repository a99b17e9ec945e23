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
    _options.add_method_option(parser, "default")
    _options.add_decision_options(parser)
    parser.add_argument(
        "--explain", action="store_true", help="add which columns moved each decision"
    )
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)


def predict(options: Namespace) -> None:
    """Classify objects from local tables, and print CSV."""
    from evifuse.datasets import local_tables, open_sources, read_query
    from evifuse.dispersed.methods import SEED, method_for_tables
    from evifuse.errors import listing

    reading, accept = _options.reading_options(options), options.accept or ()
    model = (
        method_for_tables(options.method or "default").classifier().set_params(random_state=SEED)
    )
    model.class_weight = _options.class_weight(options) or model.class_weight
    datasets = open_sources(options.tables, options.target, reading)
    query = read_query(options.query, datasets, reading, accept=accept)
    model.fit_tables(*local_tables(datasets, unlabelled=True), accept=accept)
    explained = model.explain(query.X, coverage=options.coverage, columns=options.explain)
    tell(*(f"{data.name}: {'; '.join(data.report())}" for data in datasets), *model.alignment_)
    tell(*(f"The query: {note}." for note in query.sheet.notes))
    ids = query.identifiers([c.label for data in datasets for c in data.columns if c.role == "id"])
    if unused := [name for name in query.unused if name not in ids]:
        tell(f"Columns of the query that no table uses: {listing(unused)}.")
    taken = {"row", *explained}
    print_decisions(explained.join(ids.rename(columns=lambda n: f"query:{n}" if n in taken else n)))


def print_decisions(explained: pd.DataFrame) -> None:
    """Labels are printed exactly: this output is for programs."""
    if silent := (explained["tables"] == 0).sum():
        tell(f"No table has evidence for {silent} of the objects; the class shares decide them.")
    print_csv(explained.set_axis(range(1, len(explained) + 1)).rename_axis("row"))


def print_csv(table: pd.DataFrame) -> None:
    text = table.to_csv(float_format="%.6g", lineterminator="\n")
    emit(text)
