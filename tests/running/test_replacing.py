"""When a run replaces the committed files, and what it then says."""

import signal

import pytest

from evifuse.workspace import write_atomically

TWO_STUDIES = """
from evifuse.running.study import Study
STUDIES = (Study("first"), Study("second", after=("first",)))
"""
FIRST = """
import os, pathlib
out = pathlib.Path(os.environ["EVIFUSE_OUT"], "results")
out.mkdir(exist_ok=True)
(out / "kept.csv").write_text("word\\nnew")
"""


@pytest.fixture
def root(checkout, write_notebook):
    (checkout / "src/evifuse/compendium/__init__.py").write_text(TWO_STUDIES)
    write_atomically(checkout / "results/kept.csv", "word\nold")
    write_notebook(checkout / "notebooks/first.ipynb", FIRST)
    return checkout


def committed(root):
    files = [*(root / "results").rglob("*"), *(root / "notebooks").rglob("*")]
    return {path: path.read_bytes() for path in files if path.is_file()}


@pytest.mark.parametrize(
    ("code", "ok", "message"),
    [
        ("1 / 0", False, "error: second failed in cell [1]: ZeroDivisionError"),
        ("import os; os._exit(1)", False, "error: second: its kernel stopped"),
        ("from evifuse.tasks.progress import *; report_left_out('x')", True, "left out x"),
    ],
)
def test_a_failed_or_thin_run_replaces_nothing(root, write_notebook, run_module, code, ok, message):
    write_notebook(root / "notebooks/second.ipynb", code)
    before = committed(root)
    said = run_module("evifuse", "reproduce", ok=ok).stderr
    assert message in said
    assert "Traceback" not in said
    assert committed(root) == before


def test_a_killed_run_replaces_nothing(root, write_notebook, run_module):
    kill = "import os, time; os.kill(os.getppid(), 9); time.sleep(9)"
    write_notebook(root / "notebooks/second.ipynb", kill)
    before = committed(root)
    assert run_module("evifuse", "reproduce", ok=False).returncode == -signal.SIGKILL
    assert committed(root) == before


def test_an_edit_made_during_a_run_is_kept(root, write_notebook, run_module):
    write_notebook(
        root / "notebooks/second.ipynb",
        f"import pathlib\np = pathlib.Path({str(root / 'notebooks/first.ipynb')!r})\n"
        "p.write_text(p.read_text().replace('new', 'mine'))",
    )
    assert "first was edited during the run" in run_module("evifuse", "reproduce").stderr
    assert (root / "results/kept.csv").read_text() == "word\nold"
    run_module("evifuse", "reproduce")
    assert (root / "results/kept.csv").read_text() == "word\nmine"


def test_a_complete_run_says_whether_it_agrees_and_leaves_no_stale_file(
    root, write_notebook, run_module
):
    write_notebook(root / "notebooks/second.ipynb", "pass")
    write_atomically(root / "results/stale.csv", "a\n1")
    write_atomically(root / "figures/old/mine.png", "picture")
    said = run_module("evifuse", "reproduce").stderr.splitlines()
    assert said[-4:-1] == [
        "kept.csv: line 2, column word: new against the committed old",
        "stale.csv: missing from the rerun",
        "0 of 2 tables agree with the results that they replace.",
    ]
    assert {path.name for path in (root / "results").iterdir()} == {"kept.csv", "provenance.json"}
    assert [path.read_text() for path in root.glob("runs/*/figures/old/mine.png")] == ["picture"]
    assert not (root / "figures/old").exists()
    again = run_module("evifuse", "reproduce").stderr
    assert again.endswith(
        "1 of 1 tables agree with the results that they replace.\n"
        "0 of their 1 cells were not compared.\n"
    )
