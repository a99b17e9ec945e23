import os
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from evifuse.compendium.dispersed_2021 import rules
from evifuse.compendium.dispersed_2021.network import NetworkGrid, network_errors
from evifuse.compendium.dispersed_2021.network_task import held_out_outputs
from evifuse.datasets import load_dataset
from evifuse.errors import InputError
from evifuse.tasks.cache import UnknownContentError, fingerprint, sources_of
from evifuse.tasks.runner import Runner
from evifuse.tasks.sources import module_files
from evifuse.tasks.user_code import load_user_code
from evifuse.workspace import write_atomically

SCRIPT = """
import sys
from evifuse.tasks.runner import Runner
from study import task
print(Runner(1).map(task, [{"x": int(x)} for x in sys.argv[1:]], "test"))
"""
STUDY = """
def task(x):
    from helper import FACTOR
    print("computed", x)
    return x * FACTOR
"""


def test_cache_follows_arguments_helpers_and_damage(workspace, run_module):
    for name, text in {"script": SCRIPT, "study": STUDY, "helper": "FACTOR = 2"}.items():
        (workspace / f"{name}.py").write_text(text)

    def run(*numbers):
        return run_module("script", *numbers, PYTHONDONTWRITEBYTECODE="1").stdout.splitlines()

    assert run(1) == ["computed 1", "[2]"]
    (entry,) = (workspace / ".cache/evifuse/tasks").iterdir()
    assert run(1, 2) == ["computed 2", "[2, 4]"]
    entry.write_bytes(entry.read_bytes()[:-3])
    assert run(1, 2) == ["computed 1", "[2, 4]"]
    (workspace / "helper.py").write_text("FACTOR = 3")
    assert run(1) == ["computed 1", "[3]"]


def test_code_edited_after_its_import_is_refused(workspace, monkeypatch):
    (workspace / "edited.py").write_text("def task():\n    return 1")
    monkeypatch.syspath_prepend(workspace)
    task = __import__("edited").task
    assert Runner(1).map(task, [{}], "test") == [1]
    os.utime(workspace / "edited.py", (0, 0))
    with pytest.raises(InputError, match="restart"):
        Runner(1).map(task, [{}], "test")
    del sys.modules["edited"]


def test_keys_cover_computing_code_and_no_plots():
    for task, needed in (
        (held_out_outputs, "_keras.py"),
        (rules.score_rules, "_kernels.py"),
    ):
        assert needed in [file.name for file in sources_of(task)]
        assert not [
            file
            for file in sources_of(task)
            if file.parent.name in ("report", "cli") or file.stem in ("views", "claims")
        ]


def test_fingerprints_follow_typed_content():
    car = load_dataset("car")
    assert fingerprint(car, {}) == fingerprint(load_dataset("car"), {})
    changed = car.X.copy()
    changed.iloc[5, 0] = "low"
    unordered = car.X.assign(price=car.X["price"].cat.as_unordered())
    assert len({fingerprint(X, {}) for X in (car.X, changed, unordered)}) == 3
    array = np.arange(6.0).reshape(2, 3)
    assert fingerprint(array, {}) == fingerprint(np.asfortranarray(array), {})


def test_a_users_rule_carries_its_helpers(workspace):
    (workspace / "mine.py").write_text("import knob\ndef rule(p):\n    return knob.turn(p)")
    loaded = []
    for factor in (2, 3):
        (workspace / "knob.py").write_text(f"def turn(p):\n    return {factor} * p")
        loaded.append(load_user_code("mine.py:rule"))
    assert [code.load()(1) for code in loaded] == [2, 3]
    assert fingerprint(loaded[0], {}) != fingerprint(loaded[1], {})


def test_workers_cache_and_other_data_sets_change_no_number(monkeypatch, workspace):
    def errors(jobs, cache, datasets):
        monkeypatch.setenv("EVIFUSE_CACHE", str(workspace / cache))
        cases = {"datasets": datasets, "n_tables": 3}
        grid = NetworkGrid(**cases, hidden_ratios="1,2", updates=40, repeats=1, folds=2)
        by_rule = rules.rule_errors(rules.RuleGrid(**cases), Runner(jobs), 2)
        both = pd.concat([network_errors(grid, Runner(jobs)), by_rule])
        return both.query("dataset == 'vehicle'").reset_index(drop=True)

    cold = errors(1, "a", "vehicle")
    assert cold.equals(errors(1, "a", "vehicle"))
    assert cold.equals(errors(2, "b", "lymphography,vehicle"))


def test_an_installed_package_is_keyed_without_its_neighbours(workspace):
    files = {
        "ours/__init__.py": "",
        "ours/task.py": "import library\nfrom ours.helper import help",
        "ours/helper.py": "from library import core",
        "library/__init__.py": "",
        "library/core.py": "",
    }
    for name, text in files.items():
        write_atomically(workspace / name, text)
    found = module_files("ours.task", workspace / "ours/task.py")
    assert found == [workspace / "ours/helper.py", workspace / "ours/task.py"]


def test_a_users_method_is_keyed_on_what_it_imports_from_evifuse(workspace, monkeypatch):
    package = workspace / "installed" / "evifuse"
    package.mkdir(parents=True)
    monkeypatch.setattr("evifuse.tasks.user_code._PACKAGE", package)
    (workspace / "mine.py").write_text("from evifuse.ties import top_set")
    hashes = set()
    for code in ("one = 1", "one = 2"):
        (package / "ties.py").write_text(code)
        hashes.add(load_user_code("mine.py:top_set").identity)
    assert len(hashes) == 2


def test_two_lambdas_or_closures_never_share_a_result(workspace):
    def times(factor):
        return lambda x: factor * x

    functions = [lambda x: x + 1, lambda x: x + 2, times(3), times(4)]
    assert [Runner(1).map(f, [{"x": 1}], "test") for f in functions] == [[2], [3], [3], [4]]
    assert not (workspace / ".cache").exists()


def test_an_estimator_is_known_by_its_content():
    same = [fingerprint(make_pipeline(StandardScaler(), SVC(C=C)), {}) for C in (1, 1, 2)]
    assert same[0] == same[1] != same[2]
    with pytest.raises(UnknownContentError):
        fingerprint(SVC(kernel=lambda a, b: a @ b.T), {})
