"""The default methods' fit and predict, beside a vote of extra trees on the same tables."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator

import numpy as np

from benchmarks.commands import table
from benchmarks.processes import watched
from evifuse.compendium.beyond.benchmark import table_rivals, tables
from evifuse.compendium.beyond.benchmark.table_rivals import Problem
from evifuse.dispersed.methods import Method
from evifuse.tabular import Table

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as the vote has


def suite() -> Iterator[Problem]:
    grid = tables.TablesGrid()
    for data in grid.load():
        for layout in grid.layouts:
            yield tables.drawn(data, layout, draw=0, n_tables=5, seed=0)[0]


def large() -> Iterator[Problem]:
    rows = table(510_000, 0)
    X, y = Table.of(rows.drop(columns="y")), rows["y"].to_numpy()
    parts = [(own, np.arange(20)) for own in np.arange(500_000).reshape(5, -1)]
    yield Problem(X, y, parts, X.take(slice(500_000, None)), 4, 0)


def wide() -> Iterator[Problem]:
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    values = rng.normal(size=(400, 20_000)) + np.outer(y, np.arange(20_000) < 200)
    X = Table.of(np.where(rng.random(values.shape) < 0.01, np.nan, values))
    yield Problem(X, y, [(np.arange(200), np.arange(20_000))], X.take(slice(200, None)), 2, 0)


def many_classes() -> Iterator[Problem]:
    rng = np.random.default_rng(0)
    known = [np.repeat(rng.permutation(100)[:50], 10) for _ in range(10)]
    y = np.concatenate([*known, np.arange(1000) % 100])
    X = Table.of(rng.normal(rng.normal(0, 1, (100, 20))[y]))
    parts = [(own, np.arange(20)) for own in np.arange(5000).reshape(10, -1)]
    yield Problem(X, y, parts, X.take(slice(5000, None)), 100, 0)


WORK = {
    "The benchmark's 80 cases, one draw": suite,
    "5 tables of 100,000 × 20; 10,000 queries": large,
    "200 rows of 20,000 columns with gaps; 200 queries": wide,
    "10 tables with 50 of 100 classes each; 1,000 queries": many_classes,
}


def seconds_for(work: str, method: str) -> float:
    tables.probabilities(Method(method), next(suite()))  # imports and compilation
    total = 0.0
    for problem in WORK[work]():
        started = time.perf_counter()
        tables.probabilities(Method(method), problem)
        total += time.perf_counter() - started
    return total


def measure() -> list[dict[str, str]]:
    rows = []
    for work in WORK:
        (_, megabytes, ours), (_, _, vote) = (
            watched([sys.executable, "-m", __name__, work, method], **ONE_THREAD)
            for method in ("default", table_rivals.VOTE)
        )
        rows.append(
            {
                "Work": work,
                "The vote": f"{float(vote):.1f} s",
                "Ours": f"{float(ours):.1f} s",
                "Ratio": f"{float(vote) / float(ours):.1f}×",
                "Our memory": f"{megabytes:,.0f} MB",
            }
        )
    return rows


if __name__ == "__main__":
    print(seconds_for(*sys.argv[1:]))
