"""``evifuse score`` and ``evifuse fuse``: ``predict`` in two steps."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from evifuse.cli import _options
from evifuse.cli._console import emit, tell
from evifuse.cli._predict import print_decisions
from evifuse.errors import InputError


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
    _options.add_accept_option(parser)
    _options.add_reading_options(parser)
    parser = _options.command(commands, fuse)
    parser.add_argument("scores", nargs="+", type=Path, metavar="SCORES")
    _options.add_accept_option(parser)


def score(options: Namespace) -> None:
    """Score queries on your own table, and write a file for `evifuse fuse`.

    The file holds scores and aggregates, and nothing for each training row. This is not
    anonymisation: well-chosen queries can reveal a great deal about a table.
    """
    from evifuse.datasets import input_files, local_tables, open_sources, read_query
    from evifuse.dispersed.score_file import Scores
    from evifuse.workspace import refuse_overwriting, write_atomically

    reading = _options.reading_options(options)
    (data,) = open_sources([options.table], options.target, reading)
    tables, target = local_tables([data])
    if len(tables) > 1:
        raise InputError(f"{data.name} holds {len(tables)} tables; each is scored by its owner")
    query = read_query(
        options.query, [data], reading, accept=options.accept or (), may_share_nothing=True
    )
    ((name, table),) = tables.items()
    scores = Scores.of(options.name or name, table, target, query.X, query.fingerprint())
    tell(f"{data.name}: {'; '.join(data.report())}")
    if query.X.empty:
        tell("The query has none of this table's columns, so the table abstains on every object.")
    out = options.out or (Path(f"{name}.scores") if sys.stdout.isatty() else None)
    if out is None:
        emit(scores.to_bytes())
    else:
        refuse_overwriting([out] * out.is_file(), input_files([options.query, options.table]))
        write_atomically(out, scores.to_bytes())
        tell(f"Wrote {out}.")
    tell("It holds no row of the table, but it is not anonymisation: scores can reveal rows.")


def fuse(options: Namespace) -> None:
    """Fuse score files, and print what `evifuse predict` would."""
    from evifuse.dispersed.score_file import Scores, fuse_scores
    from evifuse.reading import naming

    scores = []
    for path in options.scores:
        with naming(path):
            scores.append(Scores.read(path))
    explained, alignment = fuse_scores(scores, options.accept or ())
    tell(*alignment)
    print_decisions(explained)
