import os
import stat
from pathlib import Path

import pandas as pd
import pytest

from evifuse.datasets import add_dataset
from evifuse.running.reproduce import move_files
from evifuse.tasks.runner import Runner
from evifuse.tasks.workers import worker_count
from evifuse.workspace import write_atomically

TABLE = pd.DataFrame({"x": [1.5, 2.5] * 5, "y": ["a", "b"] * 5})


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes(folder):
    return {stat.S_IMODE(p.stat().st_mode) for p in Path(folder).rglob("*") if p.is_file()}


@pytest.mark.parametrize(("source", "copy"), [(0o600, 0o600), (0o640, 0o600), (0o644, 0o644)])
def test_an_added_file_is_no_more_open_than_its_source(source, copy):
    TABLE.to_csv("t.csv", index=False)
    Path("t.csv").chmod(source)
    add_dataset("t.csv", "y")
    assert modes("my_data") == {copy}


def test_an_added_frame_and_the_cache_are_private():
    add_dataset(TABLE, "y", name="mine")
    Runner(1).map(worker_count, [{"jobs": 1}], "test")
    assert modes("my_data") == modes(".cache") == {0o600}


def test_a_private_file_is_never_open_to_others(monkeypatch):
    seen, write = set(), Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda *call: (write(*call), seen.update(modes("a"))))
    write_atomically(Path("a/key"), "old", mode=0o600)
    write_atomically(Path("a/key"), "new")
    write_atomically(Path("b/key"), "newer")
    move_files(Path("b"), Path("a"))
    assert seen == modes("a") == {0o600}
