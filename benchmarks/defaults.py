"""The default methods' fit and predict, beside a vote of extra trees on the same tables."""

import sys
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.commands import table
from benchmarks.processes import watched
from evifuse.datasets import load_dataset, suite
from evifuse.datasets.layouts import USUAL_LAYOUTS
from evifuse.evaluation.methods import FUSIONS, Method
from evifuse.evaluation.problems import Problem
from evifuse.evaluation.repetitions import TablesRepetition
from evifuse.evaluation.table_rivals import TABLE_RIVALS, VOTE

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as the vote has


def benchmark_cases() -> Iterator[Problem]:
    for path in suite("evaluation").values():
        for layout in USUAL_LAYOUTS:
            yield TablesRepetition(load_dataset(path), layout, number=0, seed=0).problem()[0]


def problem(X: pd.DataFrame, y: np.ndarray, n_tables: int, n_rows: int) -> Problem:
    """The first rows make the tables, and the rest are the queries."""
    rows = pd.concat([X, pd.Series(y, name="y")], axis=1)
    tables = {str(i): rows[i * n_rows : (i + 1) * n_rows] for i in range(n_tables)}
    return Problem("timed", tables, "y", X[n_tables * n_rows :], np.unique(y), 0)


def large() -> Iterator[Problem]:
    rows = table(510_000, 0)
    yield problem(rows.drop(columns="y"), rows["y"].to_numpy(), 5, 100_000)


def wide() -> Iterator[Problem]:
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    values = rng.normal(size=(400, 20_000)) + np.outer(y, np.arange(20_000) < 200)
    yield problem(
        pd.DataFrame(np.where(rng.random(values.shape) < 0.01, np.nan, values)), y, 1, 200
    )


def many_classes() -> Iterator[Problem]:
    rng = np.random.default_rng(0)
    known = [np.repeat(rng.permutation(100)[:50], 10) for _ in range(10)]
    y = np.concatenate([*known, np.arange(1000) % 100])
    yield problem(pd.DataFrame(rng.normal(rng.normal(0, 1, (100, 20))[y])), y, 10, 500)


def many_tables() -> Iterator[Problem]:
    rng, y = np.random.default_rng(0), np.arange(499 * 60 + 2000) % 3
    yield problem(pd.DataFrame(rng.normal(rng.normal(0, 1, (3, 10))[y])), y, 499, 60)


def many_queries() -> Iterator[Problem]:
    rng, y = np.random.default_rng(0), np.arange(5 * 1000 + 50_000) % 200
    yield problem(pd.DataFrame(rng.normal(rng.normal(0, 1, (200, 10))[y])), y, 5, 1000)


WORK = {
    "The 20 evaluation data sets, in four layouts": benchmark_cases,
    "5 tables of 100,000 × 20; 10,000 queries": large,
    "200 rows of 20,000 columns with missing values; 200 queries": wide,
    "10 tables with 50 of 100 classes each; 1,000 queries": many_classes,
    "499 tables of 60 rows; 2,000 queries": many_tables,
    "5 tables with 200 classes; 50,000 queries": many_queries,
}


def seconds_for(work: str, name: str) -> float:
    method = Method(name, (FUSIONS | TABLE_RIVALS)[name])
    next(benchmark_cases()).answer(method)  # imports and compilation
    total = 0.0
    for case in WORK[work]():
        started = time.perf_counter()
        case.answer(method)
        total += time.perf_counter() - started
    return total


def beside_the_vote(work: str, name: str) -> dict[str, str]:
    (_, megabytes, ours), (_, _, vote) = (
        watched([sys.executable, "-m", __name__, work, method], **ONE_THREAD)
        for method in (name, VOTE)
    )
    return {
        "Work": work,
        "The vote": f"{float(vote):.1f} s",
        "Ours": f"{float(ours):.1f} s",
        "Ratio": f"{float(vote) / float(ours):.1f}×",
        "Our memory": f"{megabytes:,.0f} MB",
    }


def measure() -> list[dict[str, str]]:
    return [beside_the_vote(work, "default") for work in WORK]


if __name__ == "__main__":
    print(seconds_for(*sys.argv[1:]))
