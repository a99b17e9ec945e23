"""The threaded path is the users' default; the other tests keep to one thread."""

import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose

from evifuse import threads
from evifuse.belief import Mass, combine
from evifuse.cluster import FuzzyCMeans
from evifuse.neighbors import GowerKNN, gower_distances
from evifuse.tasks.runner import Runner

X = np.random.default_rng(0).normal(size=(140_000, 3))
MASSES = Mass.from_dense(np.random.default_rng(1).dirichlet(np.ones(128), 6000))
WORK = {
    "gower": lambda: gower_distances(X[:600], X[:3000]),
    "knn": lambda: GowerKNN().fit(X[:3000], X[:3000, 0] > 0).class_scores(X[-600:]),
    "c-means": lambda: FuzzyCMeans(max_iter=3, random_state=0).fit(X).cluster_centers_,
    "dempster": lambda: combine([MASSES, MASSES[::-1]], "dempster").to_dense(),
    "cautious": lambda: combine([MASSES, MASSES[::-1]], "cautious").to_dense(),
}


@pytest.mark.parametrize("work", WORK)
def test_threads_change_no_result(work, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    alone, pools, executor = WORK[work](), [], threads.ThreadPoolExecutor
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda n: pools.append(n) or executor(n))
    assert_allclose(WORK[work](), alone, rtol=0, atol=1e-14)
    assert set(pools) == {3}


def test_an_error_in_a_block_reaches_the_caller(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    with pytest.raises(ZeroDivisionError):
        threads.for_blocks(lambda rows: 1 / (rows.start - 4), 10, 2)


def threads_of_blocks():
    used = set()
    threads.for_blocks(lambda rows: used.add(threading.get_ident()), 100, 1)
    return used


def test_a_task_keeps_to_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert threading.get_ident() not in threads_of_blocks()
    assert Runner(1).map(threads_of_blocks, [{}], "test") == [{threading.get_ident()}]
