"""Exit with 0 if this Python has the locked versions, and this checkout as its evifuse."""

import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement

root = Path(__file__).resolve().parents[1]
for locked in map(Requirement, (root / "requirements.lock").read_text().splitlines()):
    applies = locked.marker is None or locked.marker.evaluate()
    if applies and version(locked.name) not in locked.specifier:
        sys.exit(f"{locked} is not installed")
installed = find_spec("evifuse")
if not (installed and Path(str(installed.origin)).resolve().is_relative_to(root / "src")):
    sys.exit("evifuse is not installed from this checkout")
