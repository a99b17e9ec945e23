"""The same commands from the checkout and from an installed package, each from an empty cache."""

import os
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.commands import table
from benchmarks.processes import watched

ROOT = Path(__file__).parents[1]
REPEATS = 2  # the fastest counts; the first also compiles the kernels
LINES = {
    "`reproduce dispersed/table_3 --quick`": "reproduce dispersed/table_3 --quick",
    "`compare`: 1,000 rows": "compare table.csv --target y --out report",
}


def install() -> Path:
    """The Python of an environment with the locked versions and a built copy of evifuse."""
    folder = ROOT / ".cache" / "installed"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "-r", ROOT / "requirements.lock"], check=True)
    subprocess.run([*pip, "--force-reinstall", ROOT], check=True)
    return python


def seconds_for(python: Path, line: str) -> float:
    with TemporaryDirectory() as folder, chdir(folder):
        table(1000, 0).to_csv("table.csv", index=False)
        empty = {"EVIFUSE_WORKSPACE": folder, "EVIFUSE_CACHE": folder}
        return watched([python, "-m", "evifuse", *line.split()], **empty)[0]


def measure() -> list[dict[str, str]]:
    pythons, rows = (Path(sys.executable), install()), []
    for label, line in LINES.items():
        turns = [[seconds_for(python, line) for python in pythons] for _ in range(REPEATS)]
        checkout, installed = map(min, zip(*turns, strict=True))
        rows.append(
            {
                "Command": label,
                "Checkout": f"{checkout:.1f} s",
                "Installed": f"{installed:.1f} s",
                "Ratio": f"{installed / checkout:.2f}",
            }
        )
    return rows
