"""``evifuse predict``."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evifuse.cli import _options
from evifuse.cli._console import emit, tell
from evifuse.errors import InputError, listing

if TYPE_CHECKING:
    import pandas as pd

    from evifuse.datasets import Dataset, Query
    from evifuse.evaluation.methods import Method

_MARKS = {
    "outside": "lie outside the tables' range in {}, so check their units",
    "taken_as_missing": "have a code such as 9999 in {}, which was taken as missing",
}


def register(commands: Any) -> None:
    parser = _options.command(commands, predict)
    parser.add_argument("query", metavar="QUERY", help="the objects to classify")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--tables", nargs="+", metavar="FILE", help=_options.SOURCE)
    source.add_argument("--model", type=Path, metavar="FILE", help="from `evifuse federate`")
    _options.add_method_option(parser, "default")
    _options.add_decision_options(parser)
    parser.add_argument(
        "--explain", action="store_true", help="add which columns moved each decision"
    )
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)


def predict(options: Namespace) -> None:
    """Classify objects from local tables or a federated model, and print CSV."""
    explained, query, datasets = (_by_model if options.model else _by_tables)(options)
    tell(*(f"The query: {note}." for note in query.sheet.notes))
    ids = query.identifiers([c.label for data in datasets for c in data.columns if c.role == "id"])
    if unused := [name for name in query.unused if name not in ids]:
        tell(f"Columns of the query that no table uses: {listing(unused)}.")
    taken = {"row", *explained}
    print_decisions(explained.join(ids.rename(columns=lambda n: f"query:{n}" if n in taken else n)))


def _by_model(options: Namespace) -> tuple[pd.DataFrame, Query, list[Dataset]]:
    from evifuse.federated.files import Model
    from evifuse.federated.querying import estimator_of, query_for

    if options.method not in (None, "federated"):
        raise InputError("--method goes with --tables; a --model is fitted already")
    file, accept = Model.read(options.model), options.accept or ()
    query, datasets = query_for(options.query, file, _options.reading_options(options), accept)
    model = estimator_of(file, accept).set_params(class_weight=_options.class_weight(options))
    explained = model.explain(query.X, coverage=options.coverage, columns=options.explain)
    return explained, query, datasets


def _by_tables(options: Namespace) -> tuple[pd.DataFrame, Query, list[Dataset]]:
    from evifuse.datasets import open_sources, read_query
    from evifuse.evaluation.methods import method_for_tables

    reading, accept = _options.reading_options(options), options.accept or ()
    method = method_for_tables(options.method or "default")
    datasets = open_sources(options.tables, options.target, reading)
    query = read_query(options.query, datasets, reading, accept=accept)
    explained, alignment = _explained(method, datasets, query.X, options)
    tell(*(f"{data.name}: {'; '.join(data.report())}" for data in datasets), *alignment)
    return explained, query, datasets


def _explained(
    method: Method, datasets: list[Dataset], X: pd.DataFrame, options: Namespace
) -> tuple[pd.DataFrame, list[str]]:
    """The decisions with their grounds, and how the tables were aligned."""
    from evifuse.datasets import local_tables, naming_columns, table_groups
    from evifuse.decisions import DecidingClassifier
    from evifuse.sites import check_tables

    model, weights = method.estimator(), _options.class_weight(options)
    (tables, target), groups = local_tables(datasets, unlabelled=True), table_groups(datasets)
    if len(tables) > 1:
        check_tables(tables, target, [*(options.accept or ()), *naming_columns(datasets)], groups)
    if getattr(type(model), "predict", None) is not DecidingClassifier.predict:
        if weights or options.coverage or options.explain:
            raise InputError(
                f"method {method.label!r} makes its own decisions, and takes no options"
            )
        return _own_decisions(method, *local_tables(datasets), X, groups), []
    model.class_weight = weights or model.class_weight
    model.fit_tables(tables, target, accept=True, groups=groups)
    return model.explain(X, coverage=options.coverage, columns=options.explain), model.alignment_


def _own_decisions(
    method: Method,
    tables: dict[str, pd.DataFrame],
    target: str,
    X: pd.DataFrame,
    groups: dict[str, Any],
) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    from evifuse.evaluation.problems import Problem

    classes = np.unique(pd.concat(table[target] for table in tables.values()).to_numpy(object))
    people = {
        name: np.array((groups[name] or range(len(table)))[: len(table)])
        for name, table in tables.items()
    }
    known = people if any(groups.values()) else None
    answer = Problem(", ".join(tables), tables, target, X, classes, 0, groups=known).answer(method)
    support = answer.probabilities[np.arange(len(X)), answer.decisions]
    decided = pd.DataFrame({"prediction": classes[answer.decisions], "support": support})
    return decided.join(pd.DataFrame(answer.probabilities, columns=classes).add_prefix("p:"))


def print_decisions(explained: pd.DataFrame) -> None:
    """Labels are printed exactly: this output is for programs."""
    if "tables" in explained and (silent := (explained["tables"] == 0).sum()):
        tell(f"No table has evidence for {silent} of the objects; the class shares decide them.")
    for column, what in _MARKS.items():
        if column in explained and (marked := explained[column] != "").any():
            names = listing(dict.fromkeys("|".join(explained[column][marked].unique()).split("|")))
            tell(f"{marked.sum()} of the objects {what.format(names)}; see the column `{column}`.")
    print_csv(explained.set_axis(range(1, len(explained) + 1)).rename_axis("row"))


def print_csv(table: pd.DataFrame) -> None:
    text = table.to_csv(float_format="%.6g", lineterminator="\n")
    emit(text)
