"""How far the results move on a processor that rounds otherwise, beside what is allowed.

A complete run is made with each library held to an older x86 instruction set: other vector
widths, other sorts, and no fused multiply-add. It resumes if it is interrupted.
"""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd

from evifuse.compendium import STUDIES
from evifuse.running.verify import governed_rows, tolerances_by_file, verify
from evifuse.workspace import COMPENDIUM

FOLDER = COMPENDIUM / ".cache" / "drift"
OLDER_PROCESSOR = {
    "OPENBLAS_CORETYPE": "Sandybridge",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
    "NUMBA_CPU_NAME": "sandybridge",
    "NUMBA_CPU_FEATURES": "",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA",
}


def movements(rerun: Path) -> list[dict[str, str]]:
    """For each tolerance whose cells moved, the largest move of one and of a column's mean."""
    rows = []
    for file, tolerances in tolerances_by_file(STUDIES).items():
        new, old = (pd.read_csv(folder / "results" / file) for folder in (rerun, COMPENDIUM))
        for tolerance in (tolerance for tolerance in tolerances if tolerance.compares):
            columns = list(tolerance.columns)
            moved = (new[columns] - old[columns])[governed_rows(old, tolerance, tolerances)]
            if not moved.any(axis=None):
                continue
            rows.append(
                {
                    "Table": file.removesuffix(".csv"),
                    "Cells": ", ".join([*columns, *map(str, tolerance.where.values())]),
                    "Largest move": f"{moved.abs().max(axis=None):.2g}",
                    "Allowed": f"{tolerance.cell:g}",
                    "Move of the mean": f"{moved.mean().abs().max():.2g}",
                    "Allowed for it": f"{tolerance.mean:g}",
                }
            )
    return rows


def measure() -> list[dict[str, str]]:
    caches = {"EVIFUSE_CACHE": str(FOLDER / "tasks"), "NUMBA_CACHE_DIR": str(FOLDER / "numba")}
    command = [sys.executable, "-m", "evifuse", "reproduce", "--out", FOLDER / "out"]
    subprocess.run(command, env=os.environ | OLDER_PROCESSOR | caches, check=True)
    rows = movements(FOLDER / "out")
    if failed := {file: why for file, why in verify(FOLDER / "out", STUDIES).items() if why}:
        raise AssertionError(f"the rerun does not verify: {failed}")
    return rows
