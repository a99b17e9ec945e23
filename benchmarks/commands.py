"""The commands as a user runs them, start-up included."""

import sys
from contextlib import chdir
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.processes import watched


def table(n: int, seed: int) -> pd.DataFrame:
    """15 numeric and 5 text columns, 4 classes, and 2% of the cells missing."""
    rng = np.random.default_rng(seed)
    y = rng.integers(4, size=n)
    X = pd.DataFrame(rng.normal(np.random.default_rng(0).normal(0, 0.5, (4, 15))[y]).round(3))
    for j in range(15, 20):
        X[j] = np.array(list("abcde"))[(y + rng.integers(3, size=n)) % 5]
    return X.add_prefix("x").mask(rng.random(X.shape) < 0.02).assign(y=y)


def measure() -> list[dict[str, str]]:
    small = "predict 0.csv --tables 1.csv 2.csv 3.csv --target y"
    large = "predict queries.csv --target y --tables " + " ".join(f"large{i}.csv" for i in range(5))
    lines = {
        "`--help`": "--help",
        "`predict`: 3 tables of 1,000 rows, 1,000 queries": small,
        "the same with `--method sum`, compiling its kernel": f"{small} --method sum",
        "`predict`: 5 tables of 100,000 rows, 10,000 queries": large,
        "the same with `--method sum`": f"{large} --method sum",
        "`score`: one such table": "score queries.csv --table large0.csv --target y --out 0.scores",
        "`fuse`: its file": "fuse 0.scores",
        "`compare`: 1,000 rows": "compare 0.csv --target y --out report",
        "`reproduce --quick`, cold": "reproduce --quick --out quick",
    }
    rows = []
    with TemporaryDirectory() as folder, chdir(folder):
        for i in range(5):
            table(1000, i).to_csv(f"{i}.csv", index=False)
            table(100_000, 10 + i).to_csv(f"large{i}.csv", index=False)
        table(10_000, 20).to_csv("queries.csv", index=False)
        # An empty folder for Numba's cache makes the first use of each kernel compile it.
        fresh = {"EVIFUSE_WORKSPACE": folder, "NUMBA_CACHE_DIR": folder}
        for label, line in lines.items():
            seconds, megabytes, _ = watched(
                [sys.executable, "-m", "evifuse", *line.split()], **fresh
            )
            rows.append(
                {"Command": label, "Time": f"{seconds:.1f} s", "Memory": f"{megabytes:,.0f} MB"}
            )
    return rows
