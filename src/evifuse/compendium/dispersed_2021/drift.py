"""How far the network's errors move between processors; docs/running.md has the measurements.

It trains in single precision for thousands of updates, as the paper's does, and a ReLU that
switches one update sooner sends it down another path. All else in this paper is exact.
"""

from evifuse.running.tolerances import Tolerance

_CELL = 0.016  # three times the largest move, which is also two of Lymphography's 132 decisions


def network_errors(*columns: str, mean: float, **where: str) -> Tolerance:
    return Tolerance(columns, cell=_CELL, mean=mean, where=where)
