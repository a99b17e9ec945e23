import os
import time

import pytest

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
