"""The one way to run methods on data: what a method is, the splits, the rivals and the measures.

>>> from evifuse.evaluation import benchmark
>>> result = benchmark(["wine"], ["sum", "vote"], layouts=["overlap"], repeats=2)
>>> result.scores[["method", "draw"]].to_numpy().tolist()
[['sum', 0], ['sum', 1], ['vote', 0], ['vote', 1]]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evifuse.evaluation._benchmarks import benchmark, few_labels
    from evifuse.evaluation._result import Result

__all__ = ["Result", "benchmark", "few_labels"]


def __getattr__(name: str) -> Any:
    """Imported on first use, as workers and ``evifuse predict`` need no tables and figures."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}._benchmarks"), name)
