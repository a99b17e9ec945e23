import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from hypothesis import settings

from evifuse.workspace import write_atomically

# The tests run side by side on small data, where threads only get in each other's way.
for limit in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(limit, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def oracle():
    return lambda name: json.loads((Path(__file__).parent / "oracles" / f"{name}.json").read_text())


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Each test has its own workspace, cache and current folder."""
    monkeypatch.setenv("EVIFUSE_WORKSPACE", str(tmp_path))
    monkeypatch.delenv("EVIFUSE_CACHE", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def run_module():
    """Run `python -m MODULE …` as a user would."""

    def run(*arguments, ok=True, **environment):
        done = subprocess.run(
            [sys.executable, "-m", *map(str, arguments)],
            capture_output=True,
            text=True,
            env=os.environ | environment,
        )
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run


@pytest.fixture
def write_notebook():
    def write(path, *cells):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata["language_info"] = {"name": "python"}
        write_atomically(path, nbformat.writes(notebook))

    return write
