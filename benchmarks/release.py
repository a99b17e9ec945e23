"""``CredalFusion()`` beside that of the first release, which is taken from git's history."""

import subprocess
import sys
import time
from pathlib import Path
from shutil import unpack_archive
from tempfile import TemporaryDirectory

from sklearn.datasets import make_classification

from benchmarks.processes import watched
from evifuse.credal import CredalFusion

RELEASE = "daddb24"
N_LABELLED, N_UNLABELLED = 250, 2250
SHAPES = ((8, 2), (20, 4), (60, 10))  # columns and classes
ROOT = Path(__file__).parents[1]


def seconds_for(n_columns: int, n_classes: int) -> float:
    """The faster of two fits and predictions; the first also compiles."""
    X, y = make_classification(
        N_LABELLED + N_UNLABELLED,
        n_columns,
        n_informative=n_columns // 2,
        n_classes=n_classes,
        random_state=0,
    )
    labelled, unlabelled = X[:N_LABELLED], X[N_LABELLED:]
    times = []
    for _ in range(2):
        started = time.perf_counter()
        CredalFusion(random_state=0).fit(labelled, y[:N_LABELLED], unlabelled).predict(unlabelled)
        times.append(time.perf_counter() - started)
    return min(times)


def measure() -> list[dict[str, str]]:
    rows = []
    with TemporaryDirectory() as folder:
        archive = Path(folder, "release.zip")
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
        unpack_archive(archive, folder)
        for shape in SHAPES:
            then, now = (
                float(watched([sys.executable, "-m", __name__, *shape], PYTHONPATH=str(source))[2])
                for source in (Path(folder, "src"), ROOT / "src")
            )
            rows.append(
                {
                    "Work": "{} columns, {} classes".format(*shape),
                    "Version 0.1.0": f"{then:.2f} s",
                    "Now": f"{now:.2f} s",
                    "Ratio": f"{then / now:.1f}×",
                }
            )
    return rows


if __name__ == "__main__":
    print(seconds_for(*map(int, sys.argv[1:])))
