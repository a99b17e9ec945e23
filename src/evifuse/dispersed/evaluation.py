"""Judge a fusion, and each of its tables alone, against the objects' known classes."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Labels
from evifuse.dispersed._decision import ClassWeight, Decision, covering, weights_of
from evifuse.dispersed._local import positions_of
from evifuse.stats import auc, log_loss, share_interval
from evifuse.ties import break_ties


def evaluate(
    decision: Decision, truth: pd.Series, class_weight: ClassWeight, coverage: float | None
) -> pd.DataFrame:
    """A row for the fusion and for each table. Objects without a class are left out.

    A table that abstains answers with its class shares.
    """
    federation, known = decision.federation, truth.notna().to_numpy()
    labels = positions_of(truth[known].tolist(), federation.classes.tolist())
    sources = {"fused": (decision.probabilities(), decision.best(class_weight))}
    for name, counts, scores in zip(
        federation.names, federation.counts, decision.profiles.swapaxes(0, 1), strict=True
    ):
        prior, said = counts / counts.sum(), np.nan_to_num(scores).clip(0)
        said = np.where(said.any(axis=1, keepdims=True), said, prior)
        weights = (
            1 / np.where(prior, prior, 1)
            if class_weight == "balanced"
            else weights_of(class_weight, federation)
        )
        sources[f"{name} alone"] = (
            said / said.sum(axis=1, keepdims=True),
            break_ties(said * weights, prior).argmax(axis=1),
        )
    rows = {
        name: _measures(said[known], best[known], labels, federation.classes.tolist(), coverage)
        for name, (said, best) in sources.items()
    }
    return pd.DataFrame.from_dict(rows, "index").rename_axis("source")


def _measures(
    probabilities: Floats,
    best: Labels,
    labels: Labels,
    classes: list[Hashable],
    coverage: float | None,
) -> dict[str, float]:
    wrong, n = best != labels, len(labels)
    low, high = share_interval(wrong.mean(), n)
    found = {classes[k]: 1 - wrong[labels == k].mean() for k in np.unique(labels[labels >= 0])}
    padded = np.pad(probabilities, ((0, 0), (0, 1)))  # the class -1 has no probability
    row = {"objects": n, "error": wrong.mean(), "error_low": low, "error_high": high}
    row["balanced_accuracy"] = np.mean(list(found.values()))
    row |= {"auc": auc(padded, labels)[0], "log_loss": log_loss(padded, labels)}
    row |= {f"sensitivity:{label}": share for label, share in found.items()}
    if coverage is not None:
        sets = covering(padded, coverage)
        row |= {"covered": sets[np.arange(n), labels].mean(), "set_size": sets.sum() / n}
    return row
