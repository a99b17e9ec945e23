"""Time one side of one workload at every scale. Runs in either environment."""

import pickle
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.workloads import SCALES, WORKLOADS


def best_time(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of the calls that fit into 0.3 s, and of two at least unless one takes 1 s."""
    times: list[float] = []
    while sum(times) < (1 if len(times) < 2 else 0.3) and len(times) < 200:
        started = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - started)
    return min(times), answer


def main(side: str, name: str, result: str) -> None:
    warnings.simplefilter("ignore")
    # Once it has freed a large block, glibc reuses memory instead of asking the system for
    # new pages. Any longer session is in that state; this puts both sides into it.
    bytearray(30 * 2**20)
    workload, found = WORKLOADS[name], {}
    for scale, factor in SCALES.items():
        data = workload.data(factor)
        calls = workload.peers(*data) if side == "peers" else {"ours": workload.ours(*data)}
        found[scale] = {}
        for label, call in calls.items():
            if scale == "small":
                call()  # imports and compilation are timed with the commands
            seconds, answer = best_time(call)
            found[scale][label] = seconds, answer[:: max(answer.size // 10**6, 1)].copy()
    Path(result).write_bytes(pickle.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])
