import os
import time

import joblib
import pytest

from evifuse.tasks import runner
from evifuse.tasks.workers import Workers


@pytest.mark.parametrize(("megabytes", "n_processes"), [(400, 1), (900, 2)])
def test_a_worker_is_replaced_only_once_it_has_outgrown_what_jax_needs(megabytes, n_processes):
    def hold(megabytes):
        if megabytes:
            os.held_by_the_test = b"x" * (megabytes * 10**6)
            time.sleep(1.1)  # loky looks at a worker's memory once a second
        return os.getpid()

    workers = Workers(1)
    try:
        pids = set(workers.finished(hold, [(0,), (megabytes,), (0,)]))
    finally:
        workers.kill()
    assert len(pids) == n_processes


def test_workers_outlast_a_batch_and_leave_joblib_its_own():
    def pids():
        return set(runner.Runner(2).map(lambda: time.sleep(0.05) or os.getpid(), [{}] * 8, "test"))

    first = pids()
    assert joblib.Parallel(2)(joblib.delayed(abs)(-n) for n in range(3)) == [0, 1, 2]
    assert len(first | pids() | pids()) <= 2


def test_a_slow_first_call_starts_no_workers(monkeypatch):
    monkeypatch.setattr(runner, "_START_SECONDS", 0.5)
    tasks = [{"seconds": 0}] * 5 + [{"seconds": 0.6}]
    pids = runner.Runner().map(lambda seconds: time.sleep(seconds) or os.getpid(), tasks, "test")
    assert set(pids) == {os.getpid()}
