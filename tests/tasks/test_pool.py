import os

import pytest

from evifuse.errors import InputError
from evifuse.running.reproduce import reproduce
from evifuse.running.study import Study
from evifuse.tasks.pool import SharedPool, on_shared_pool


@pytest.fixture
def pool(monkeypatch):
    with SharedPool(1, print) as served:
        for name, value in served.environment("test").items():
            monkeypatch.setenv(name, value)
        yield served


def test_results_errors_and_a_dead_worker_reach_the_notebook(pool):
    assert sorted(on_shared_pool(pow, [(n, 2) for n in range(9)])) == [n * n for n in range(9)]
    with pytest.raises(ZeroDivisionError) as raised:
        list(on_shared_pool(lambda: 1 / 0, [()]))
    assert "in <lambda>" in raised.value.__notes__[0]
    with pytest.raises(InputError, match="a worker process died"):
        list(on_shared_pool(os._exit, [(1,)]))
    assert list(on_shared_pool(os.getenv, [("OMP_NUM_THREADS",)])) == ["1"]


def test_notebooks_that_run_together_share_the_workers(workspace, write_notebook):
    code = (
        "import os, time\nfrom evifuse.tasks.pool import on_shared_pool\n"
        "ids = on_shared_pool(lambda: time.sleep(0.1) or os.getpid(), [()] * 20)\n"
        "open(f'{os.getpid()}.workers', 'w').write(' '.join(map(str, ids)))"
    )
    for name in "abc":
        write_notebook(workspace / f"{name}.ipynb", code)
    reproduce([Study(name, folder=workspace) for name in "abc"], ["a", "b", "c"], workers=2)
    ids = [file.read_text().split() for file in workspace.glob("*.workers")]
    assert list(map(len, ids)) == [20, 20, 20]
    assert len(set().union(*ids)) == 2
