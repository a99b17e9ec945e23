"""What one site needs for its three rounds, with 100 columns and 10 classes."""

import time
import tracemalloc

import numpy as np
import pandas as pd

from evifuse.federated._audit import audit
from evifuse.federated._description import describe
from evifuse.federated._features import Features
from evifuse.federated._moments import gaussians, moment_sums
from evifuse.federated._ridges import gram_sums
from evifuse.sites import local_parts
from evifuse.threads import one_thread

N_COLUMNS, N_CLASSES, MEGABYTE = 100, 10, 1e6


def rounds(n_rows: int) -> dict[str, str]:
    rng, y = np.random.default_rng(0), np.arange(n_rows) % N_CLASSES
    rows = pd.DataFrame(rng.normal(rng.normal(size=(N_CLASSES, N_COLUMNS))[y])).assign(y=y)
    (part,) = local_parts([rows], "y").values()
    tracemalloc.start()
    started = time.perf_counter()
    encoding, _ = audit([describe("site", part)], "y")
    features = Features.drawn(gaussians(moment_sums(part, encoding), encoding), encoding, 0)
    sums = gram_sums(part, encoding, features)
    seconds, (_, peak) = time.perf_counter() - started, tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return {
        "Rows": f"{n_rows:,}",
        "The table": f"{part.table.values.nbytes / MEGABYTE:,.0f} MB",
        "Further memory": f"{peak / MEGABYTE:,.0f} MB",
        "Time": f"{seconds:.1f} s",
        "The largest file": f"{sum(own.nbytes for own in sums.values()) / MEGABYTE:.1f} MB",
    }


def measure() -> list[dict[str, str]]:
    with one_thread():
        return [rounds(n_rows) for n_rows in (1000, 10_000, 100_000, 500_000)]
