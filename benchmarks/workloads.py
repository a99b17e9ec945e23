"""The work that is timed, with its test of agreement."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from benchmarks.cases import belief, evidential, fuzzy, gower_knn, gower_matrix, rules

SCALES = {"small": 0.1, "usual": 1, "large": 10}

Call = Callable[[], Any]


@dataclass(frozen=True)
class Workload:
    """``data`` takes a scale; ``ours`` and ``peers`` take its result, and return what to time."""

    data: Callable[[float], tuple[Any, ...]]
    ours: Callable[..., Call]
    peers: Callable[..., dict[str, Call]]
    agree: Callable[[Any, Any], bool]


def mostly_equal(share: float) -> Callable[[Any, Any], bool]:
    return lambda ours, theirs: (ours == theirs).mean() >= share


def no_less_accurate(ours: Any, theirs: Any) -> bool:
    """The answers are whether each query was classified correctly."""
    return ours.mean() >= theirs.mean() - 0.005


def workload(case: ModuleType, *variant: Any, agree: Callable[[Any, Any], bool]) -> Workload:
    parts = (partial(getattr(case, name), *variant) for name in ("data", "ours", "peers"))
    return Workload(*parts, agree=agree)


WORKLOADS: dict[str, Workload] = {
    "Gower k-NN": workload(gower_knn, 0.0, agree=np.allclose),
    "Gower k-NN, 10% missing": workload(gower_knn, 0.1, agree=partial(np.allclose, atol=0.15)),
    "Gower matrix": workload(gower_matrix, agree=partial(np.allclose, atol=1e-5)),
    **{
        f"Fusion: {rule}": workload(
            rules, rule, agree=mostly_equal(0.95 if rule == "evidence" else 1)
        )
        for rule in rules.COMBINERS
    },
    **{
        f"{rule.capitalize()}, {size} classes": workload(
            belief, rule, size, agree=partial(np.allclose, atol=1e-8)
        )
        for rule in ("dempster", "cautious")
        for size in (2, 3, 4, 7, 10)
    },
    "Fuzzy c-means": workload(fuzzy, agree=partial(np.allclose, atol=1e-3)),
    "Evidential k-NN": workload(evidential, "knn", agree=no_less_accurate),
    "Evidential network": workload(evidential, "network", agree=no_less_accurate),
}
