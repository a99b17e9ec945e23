"""Time each workload beside its peers, which live in an environment of their own."""

import os
import pickle
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.workloads import SCALES, WORKLOADS

ROOT = Path(__file__).parents[1]
ENVIRONMENT = ROOT / ".cache" / "peers"
WITHOUT_DEPENDENCIES = ("torchbelief==0.3.0", "pusion==0.2.0", "fuzzy-c-means==2.3.1")
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


def peers_python() -> Path:
    python, ready = ENVIRONMENT / "bin" / "python", ENVIRONMENT / "ready"
    if not ready.exists():
        venv.create(ENVIRONMENT, clear=True, with_pip=True)
        requirements = ("-r", Path(__file__).with_suffix(".txt"))
        for packages in (("torch==2.13.0",), requirements, ("--no-deps", *WITHOUT_DEPENDENCIES)):
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
        ready.touch()
    return python


def timed(python: Path | str, side: str, workload: str, threads: int) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        result = Path(folder, "result")
        subprocess.run(
            [python, "-m", "benchmarks.timer", side, workload, result],
            env=os.environ | dict.fromkeys(THREAD_LIMITS, str(threads)),
            cwd=ROOT,
            check=True,
        )
        return pickle.loads(result.read_bytes())


def measure() -> list[dict[str, str]]:
    rows = []
    for name, workload in WORKLOADS.items():
        row = {"Work": name}
        for threads in (1, 2):
            ours = timed(sys.executable, "ours", name, threads)
            theirs = timed(peers_python(), "peers", name, threads)
            ratios = []
            for scale in SCALES:
                ((our_time, our_answer),) = ours[scale].values()
                for peer, (_, answer) in theirs[scale].items():
                    if not workload.agree(our_answer, answer):
                        raise AssertionError(f"{name}, {scale}: {peer} gives another answer")
                peer_time, peer = min((seconds, p) for p, (seconds, _) in theirs[scale].items())
                ratios.append(f"{peer_time / our_time:.1f}")
                if (threads, scale) == (1, "usual"):
                    row["Fastest peer"] = f"{peer}, {peer_time * 1e3:,.1f} ms"
                    row["Ours"] = f"{our_time * 1e3:,.2f} ms"
            row[f"Ratio, {threads} thread{'s' * (threads > 1)}"] = " / ".join(ratios)
        print(*row.values(), sep=" | ", file=sys.stderr)
        rows.append(row)
    return rows
