"""``evifuse score`` and ``evifuse fuse``: ``predict`` in two steps."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evifuse.cli import _options
from evifuse.cli._console import emit, tell
from evifuse.cli._predict import print_csv, print_decisions
from evifuse.errors import InputError, listing

if TYPE_CHECKING:
    import pandas as pd

    from evifuse.dispersed.score_file import Scores


def register(commands: Any) -> None:
    parser = _options.command(commands, score)
    parser.add_argument("query", metavar="QUERY", help="the objects to classify")
    parser.add_argument("--table", required=True, metavar="FILE", help=_options.SOURCE)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="default: standard output, or NAME.scores on a terminal",
    )
    parser.add_argument("--name", help="of the table in the fused output (default: the file's)")
    _options.add_method_option(parser, "default")
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)
    parser = _options.command(commands, fuse)
    parser.add_argument("scores", nargs="+", type=Path, metavar="SCORES")
    _options.add_method_option(parser, "the one that the files were scored for")
    _options.add_decision_options(parser)
    parser.add_argument(
        "--truth",
        type=Path,
        metavar="FILE",
        help="the queries' classes, in their order: print how well the fusion and each table do",
    )
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)


def score(options: Namespace) -> None:
    """Score queries on your own table, and write a file for `evifuse fuse`.

    The file holds scores, aggregates, and no row of the table. This is not anonymisation:
    well-chosen queries can reveal a great deal about a table.
    """
    from evifuse.datasets import input_files, local_tables, open_sources, read_query, table_groups
    from evifuse.dispersed.score_file import Scores
    from evifuse.evaluation.methods import method_for_tables
    from evifuse.workspace import refuse_overwriting, write_atomically

    method = method_for_tables(options.method or "default")
    reading = _options.reading_options(options)
    (data,) = open_sources([options.table], options.target, reading)
    tables, target = local_tables([data], unlabelled=True)
    if len(tables) > 1:
        raise InputError(f"{data.name} holds {len(tables)} tables; each is scored by its owner")
    query = read_query(
        options.query, [data], reading, accept=options.accept or (), may_share_nothing=True
    )
    ((name, table),) = tables.items()
    scores = Scores.of(
        options.name or name,
        table,
        target,
        method.estimator(),
        query.X,
        method=method.label,
        query=query.fingerprint(),
        identifiers=query.identifier_prints(),
        accept=options.accept or (),
        groups=table_groups([data])[name],
    )
    tell(f"{data.name}: {'; '.join(data.report())}")
    tell(*(f"The query: {note}." for note in query.sheet.notes))
    if query.X.empty:
        tell("The query has none of this table's columns, so the table abstains on every object.")
    out = options.out or (Path(f"{name}.scores") if sys.stdout.isatty() else None)
    if out is None:
        emit(scores.to_bytes())
    else:
        code = [Path(options.method.rpartition(":")[0])] if method.is_own else []
        inputs = [*input_files([options.query, options.table]), *code]
        refuse_overwriting([out] * out.is_file(), inputs)
        write_atomically(out, scores.to_bytes())
        tell(f"Wrote {out}.")
    if scores.header.table.held_out:
        tell("As this method asks, it holds the class and the scores of single training rows.")
    tell("It holds no row of the table, but it is not anonymisation: scores can reveal rows.")


def fuse(options: Namespace) -> None:
    """Fuse score files, and print what `evifuse predict` would."""
    from evifuse.dispersed.score_file import Scores, by_source, fuse_scores
    from evifuse.evaluation.methods import method_for_tables
    from evifuse.reading import naming

    scores = []
    for path in options.scores:
        with naming(path):
            scores.append(Scores.read(path))
    method = method_for_tables(options.method or _their_method(scores))
    model = method.estimator()
    federation, decision = fuse_scores(scores, model, method.spec, options.accept or ())
    weights = _options.class_weight(options) or model.class_weight
    tell(*federation.alignment())
    if options.truth is None:
        print_decisions(decision.to_frame(weights, options.coverage))
    else:
        sources, classes = by_source(federation, decision, weights), decision.classes.tolist()
        print_csv(_judged(sources, classes, _truth(options, scores), options.coverage))


def _their_method(scores: list[Scores]) -> str:
    """Only a built-in one: a file from someone else must not choose code to run."""
    from evifuse.evaluation.methods import FUSIONS

    name, *others = names = list(dict.fromkeys(one.header.method for one in scores))
    if others or name not in FUSIONS:
        raise InputError(f"the files were scored for {listing(names)}; name the method (--method)")
    return name


def _judged(
    sources: dict[str, Any], classes: list[Any], truth: pd.Series, coverage: float | None
) -> pd.DataFrame:
    """A row for each source. Objects without a class are left out."""
    import pandas as pd

    from evifuse.evaluation.measures import in_detail
    from evifuse.sites import positions_of

    known = truth.notna().to_numpy()
    labels = positions_of(truth[known].tolist(), classes)
    rows = {
        name: in_detail(predicted[known], decided[known], labels, classes, coverage)
        for name, (predicted, decided) in sources.items()
    }
    return pd.DataFrame.from_dict(rows, "index").rename_axis("source")


def _truth(options: Namespace, scores: list[Scores]) -> pd.Series:
    from evifuse.datasets import read_truth
    from evifuse.reading import naming

    target, n_rows = options.target or scores[0].header.target, len(scores[0].evidence.scores)
    truth = read_truth(options.truth, target, _options.reading_options(options))
    tell(*(f"The true classes: {note}." for note in truth.sheet.notes))
    with naming(options.truth):
        if len(truth.X) != n_rows:
            raise InputError(f"it has {len(truth.X)} rows, and the queries {n_rows}")
        scored = {name: key for one in scores for name, key in one.header.identifiers.items()}
        given = truth.identifier_prints()
        for name, key in given.items():
            alike = [own for n, own in scored.items() if n == name or own[0] == key[0]]
            if alike and key not in alike:
                raise InputError(f"its column {name!r} is not the queries'; put it in their order")
        if set(given.values()).isdisjoint(scored.values()):
            tell("No identifier is in both files, so the order of the classes is not checked.")
        return truth.classes(target)
