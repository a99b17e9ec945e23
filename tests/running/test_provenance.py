import json
from pathlib import Path

import nbformat
import pytest

from evifuse.errors import InputError
from evifuse.running import provenance
from evifuse.running.reproduce import reproduce
from evifuse.running.staging import staged
from evifuse.running.study import Study

WRITE = """
import os, pathlib
from evifuse.workspace import write_atomically
write_atomically(pathlib.Path(os.environ["EVIFUSE_OUT"], "results", "{}.csv"), "a")
assert seed < 3
"""


def seeds(out):
    record = json.loads((out / "results/provenance.json").read_text())
    runs = [record, *record.get("earlier", [])]
    return sorted((Path(t).stem, run["parameters"]["seed"]) for run in runs for t in run["tables"])


def test_each_table_keeps_its_own_parameters(workspace, write_notebook):
    for name in "ab":
        write_notebook(path := workspace / f"{name}.ipynb", "seed = 0", WRITE.format(name))
        notebook = nbformat.read(path, 4)
        notebook.cells[0].metadata["tags"] = ["parameters"]
        nbformat.write(notebook, path)
    studies, out = [Study(name, folder=workspace) for name in "ab"], workspace / "out"
    reproduce(studies, ["a"], {"seed": 1}, out=out)
    reproduce(studies, ["b"], {"seed": 2}, out=out)
    assert seeds(out) == [("a", 1), ("b", 2)]
    with pytest.raises(InputError):
        reproduce(studies, ["a"], {"seed": 3}, out=out)
    assert seeds(out) == [("a", 3), ("b", 2)]
    with staged(out) as folder:
        provenance.write(folder, provenance.describe({}, {}, ["results/b.csv"], False), ())
    assert seeds(out) == [("a", 3), ("b", 0)]


def test_staging_keeps_the_first_error(workspace):
    (workspace / "real").mkdir()
    (workspace / "link").symlink_to("real")  # which rmdir refuses
    with pytest.raises(InputError, match="the cause"), staged(workspace / "link"):
        raise InputError("the cause")
