import importlib
import sys

import cloudpickle

from evifuse.tasks.user_code import UserCode

LIBRARY = """
import threading
LOCK = threading.Lock()
def rule(profiles):
    with LOCK:
        return profiles
"""


def test_an_installed_library_goes_by_name_and_a_file_beside_it_by_value(tmp_path, monkeypatch):
    for name, text in {
        "locking/__init__.py": LIBRARY,
        "locking-1.0.dist-info/RECORD": "locking/__init__.py,,\n",
        "beside.py": "from locking import rule\ndef own(profiles): return rule(profiles) + 1",
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    try:
        payload = UserCode.of(importlib.import_module("beside").own).payload
        (tmp_path / "beside.py").unlink()
        del sys.modules["beside"]
        assert cloudpickle.loads(payload)(1) == 2
    finally:
        sys.modules.pop("locking", None)
