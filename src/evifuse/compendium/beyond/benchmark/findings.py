"""What the benchmark notebooks ask of a result, beyond its summary and tests."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from evifuse.evaluation import Result
from evifuse.report.tables import wide

_LEAST_SHARE = 0.005  # of the objects; an emptier band of confidence is mostly chance


def losses(result: Result, rivals: Collection[str]) -> pd.DataFrame:
    """The data sets and settings in which one of these rivals errs less, worst first."""
    table = wide(result.scores, ["dataset", result.varied], "method", "error").round(12)
    others = table[[name for name in rivals if name in table and name != result.control]]
    others = others.dropna(how="all") if others.shape[1] else others.assign(none=np.inf)
    found = pd.DataFrame(
        {
            "ours": table[result.control],
            "rival": others.idxmin(axis=1),
            "theirs": others.min(axis=1),
        }
    )
    found["behind"] = (found["ours"] - found["theirs"]).round(12)
    lost = found[found["behind"] > 0]
    return lost.sort_values("behind", ascending=False, kind="stable").reset_index()


def reliability(result: Result, methods: Collection[str]) -> pd.DataFrame:
    """For each band of confidence: its mean, and the share right with its interval.

    Each case counts alike.
    """
    frames = [pd.DataFrame(columns=["method", "confidence", "right", "low", "high"])]
    rows = result.rows().assign(bands=result.bands).dropna(subset="bands")
    for method, own in rows[rows["method"].isin(methods)].groupby("method", sort=False):
        each = own["bands"].map(lambda b: b / b[0].sum()).groupby(own[result.cases().index.name])
        by_case = np.array([np.mean(bands.tolist(), axis=0) for _, bands in each])
        used = by_case[:, 0].mean(axis=0) >= _LEAST_SHARE
        share, confidence, right = by_case[:, :, used].swapaxes(0, 1)
        hits = right.sum(axis=0) / share.sum(axis=0)
        # The interval of a ratio, from its linear part in each case.
        linear = pd.DataFrame(hits + (right - hits * share) / share.mean(axis=0))
        ends = np.clip([result.interval(linear[band])[1:] for band in linear], 0, 1)
        band = {"confidence": confidence.sum(axis=0) / share.sum(axis=0), "right": hits}
        frames.append(
            pd.DataFrame({"method": method, **band, "low": ends[:, 0], "high": ends[:, 1]})
        )
    return pd.concat(frames[1:] or frames, ignore_index=True)


def coverage(result: Result) -> pd.DataFrame:
    """How often the fewest classes with 90% of the probability hold the true one."""
    covered, size = (result.cases(measure=name) for name in ("covered", "set_size"))
    rows = [
        (name, *np.clip(result.interval(shares), 0, 1), shares.min(), size[name].mean())
        for name, shares in covered.items()
    ]
    return pd.DataFrame(rows, columns=["method", "covered", "low", "high", "least", "set_size"])
