"""Score probabilities (n, c) and decisions (n,) against the true classes' positions (n,)."""

from typing import Any

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Labels
from evifuse.decisions import covering
from evifuse.stats import auc, bands, log_loss, share_interval

COVERAGE = 0.9
_DECIMALS = 12  # so that a tie between classes goes one way on every processor


def measures(
    predicted: Floats, decided: Labels, truth: Labels, coverage: float = COVERAGE
) -> dict[str, Any]:
    """The error and the log loss; how the sets at a coverage do; and the bands of confidence."""
    error = float(np.mean(decided != truth))
    if np.isnan(predicted).any():
        return {"error": error, "log_loss": np.nan}
    sets = covering(predicted.round(_DECIMALS), coverage)
    return {
        "error": error,
        "log_loss": log_loss(predicted, truth),
        "covered": float(sets[np.arange(len(truth)), truth].mean()),
        "set_size": float(sets.sum(axis=1).mean()),
        "bands": bands(predicted[np.arange(len(truth)), decided], decided == truth),
    }


def weighted_measures(
    predicted: Floats, decided: Labels, truth: Labels, weights: Floats
) -> pd.DataFrame:
    """The error, balanced accuracy and AUC, for each row of the objects' weights."""
    members, right = truth[:, None] == np.unique(truth), weights * (decided == truth)
    return pd.DataFrame(
        {
            "error": 1 - right.sum(axis=1) / weights.sum(axis=1),
            "balanced_accuracy": ((right @ members) / (weights @ members)).mean(axis=1),
            "auc": auc(predicted, truth, weights),
        }
    )


def in_detail(
    predicted: Floats, decided: Labels, truth: Labels, classes: Any, coverage: float | None
) -> dict[str, float]:
    """For one set of objects, among which -1 is a class that has no probability."""
    predicted, n = np.pad(predicted, ((0, 0), (0, 1))), len(truth)
    found = measures(predicted, decided, truth, coverage or COVERAGE)
    low, high = share_interval(found["error"], n)
    row = {"objects": n, "error": found["error"], "error_low": low, "error_high": high}
    recall = {classes[k]: np.mean(decided[truth == k] == k) for k in np.unique(truth[truth >= 0])}
    row |= {"balanced_accuracy": np.mean(list(recall.values())), "auc": auc(predicted, truth)[0]}
    row |= {"log_loss": found["log_loss"]} | {f"sensitivity:{k}": v for k, v in recall.items()}
    return row | ({name: found[name] for name in ("covered", "set_size")} if coverage else {})
