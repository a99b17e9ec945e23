"""``read_table`` beside ``pandas.read_csv``, which checks and infers far less."""

import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.commands import table
from evifuse.datasets import read_table


def wide() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.normal(size=(200, 20_000)).round(4)).add_prefix("gene_")
    return pd.concat([values.mask(rng.random(values.shape) < 0.01), table(200, 0)["y"]], axis=1)


FILES: dict[str, Callable[[], pd.DataFrame]] = {
    "1,000,000 × 20, numbers and text with missing values": partial(table, 1_000_000, 0),
    "200 × 20,000 numbers with missing values": wide,
}


def measure() -> list[dict[str, str]]:
    rows = []
    with TemporaryDirectory() as folder:
        for name, make in FILES.items():
            make().to_csv(path := Path(folder, "table.csv"), index=False)
            theirs, ours = (
                min(timeit.repeat(partial(read, path), number=1, repeat=3))
                for read in (pd.read_csv, read_table)
            )
            times = {"pandas": f"{theirs:.2f} s", "Ours": f"{ours:.2f} s"}
            rows.append({"File": name, **times, "Ours over pandas'": f"{ours / theirs:.1f}×"})
    return rows
