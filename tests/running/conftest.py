import shutil

import pytest

from evifuse.workspace import COMPENDIUM


@pytest.fixture
def checkout(workspace, monkeypatch):
    """A copy of the source, which the commands then run, with its own notebooks and results."""
    root = workspace / "a checkout"
    shutil.copytree(COMPENDIUM / "src", root / "src", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setenv("PYTHONPATH", str(root / "src"))
    monkeypatch.delenv("EVIFUSE_WORKSPACE")
    return root
