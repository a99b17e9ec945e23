"""The frozen defaults on data sets that played no part in developing them.

The files are UCI's, in Weka's or UCI's own format, in the folder ``$EVIFUSE_DATA/samples``.
"""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from evifuse.compendium.beyond import credal, dispersed
from evifuse.compendium.beyond.views import credal_gains
from evifuse.datasets import add_dataset
from evifuse.tasks.runner import Runner

FILES = {
    "anneal": ("anneal.orig.arff", "last"),
    "autos": ("autos.arff", "last"),
    "colic": ("colic.arff", "last"),
    "credit": ("crx.data", "last"),
    "dermatology": ("dermatology.arff", "last"),
    "mushroom": ("agaricus-lepiota.data", "first"),
}


def measure() -> list[dict[str, str]]:
    with TemporaryDirectory() as folder, patch.dict(os.environ, EVIFUSE_WORKSPACE=folder):
        for name, (file, target) in FILES.items():
            add_dataset(Path(os.environ["EVIFUSE_DATA"], "samples", file), target, name=name)
        shared = {"datasets": tuple(FILES), "repeats": 5}
        dispersal = dispersed.ImprovementGrid(**shared, n_tables=(3, 7), few=(10,))
        errors = dispersed.errors(dispersal, Runner()).pivot_table("e_one", "dataset", "method")
        fusion = credal.RepairGrid(**shared, ablation_repeats=1)
        gains = credal_gains(credal.accuracies(fusion, Runner()))
    gains = gains.pivot_table("gain", "dataset", ["method", "corruption"])
    errors.loc["mean"], gains.loc["mean"] = errors.mean(), gains.mean()
    conditions = ("none", "missing", "label_noise")
    return [
        {"Data set": name}
        | {
            m: f"{errors[m][name]:.3f}"
            for m in ("sum", "stacking", "default", "network", "calibrated")
        }
        | {
            f"Gain, {method}": " / ".join(f"{gains[method, c][name]:+.1f}" for c in conditions)
            for method in ("fused", "extra trees")
        }
        for name in errors.index
    ]
