"""How each estimator's time and memory grow with the rows, up to its stated limit."""

import sys
import time
from typing import Any

import numpy as np

from benchmarks.processes import watched

LIMITS = {
    "GowerKNN": 1_000_000,
    "DispersedClassifier": 500_000,
    "CredalFusion": 50_000,
    "EvidentialKNN": 50_000,
    "EvidentialNetwork": 100_000,
    "FuzzyCMeans": 1_000_000,
    "NetworkFuser": 1_000_000,
}


def seconds_for(name: str, n: int) -> float:
    """Fit on n rows of 20 numbers in 4 classes, and predict 10,000."""
    from sklearn.naive_bayes import GaussianNB

    from evifuse import cluster, credal, dispersed, evidential, fusion, neighbors

    modules = (cluster, credal, dispersed, evidential, fusion, neighbors)
    estimator: Any = next(getattr(module, name) for module in modules if hasattr(module, name))
    model = estimator(*{"CredalFusion": [GaussianNB()], "FuzzyCMeans": [4]}.get(name, []))
    rng = np.random.default_rng(0)
    y = rng.integers(4, size=n + 10_000)
    X = rng.normal(rng.normal(0, 1, (4, 20))[y])
    model.fit(X[:100], y[:100]).predict(X[:10])  # imports and compilation
    started = time.perf_counter()
    model.fit(X[:n], y[:n]).predict(X[n:])
    return time.perf_counter() - started


def measure() -> list[dict[str, str]]:
    rows = []
    for name, limit in LIMITS.items():
        row = {"Estimator": f"`{name}`", "Rows, n": f"{limit:,}"}
        for label, n in (("n/100", limit // 100), ("n/10", limit // 10), ("n", limit)):
            _, megabytes, seconds = watched([sys.executable, "-m", __name__, name, n])
            row[f"At {label}"] = f"{float(seconds):.1f} s, {megabytes:,.0f} MB"
        rows.append(row)
    return rows


if __name__ == "__main__":
    print(seconds_for(sys.argv[1], int(sys.argv[2])))
