"""A benchmark's results, compared over data sets: they are the independent cases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from evifuse.report.tables import wide
from evifuse.stats import compare

MEASURES = ("error", "log_loss")


def mean_interval(values: pd.Series) -> tuple[float, float, float]:
    """The mean, and its 95% t-interval; NaN for the interval of a single value."""
    half = values.sem() * stats.t.ppf(0.975, max(len(values) - 1, 1))
    return values.mean(), values.mean() - half, values.mean() + half


@dataclass(frozen=True)
class Findings:
    """``results`` has a row for each data set, setting, method and draw.

    ``groups`` names sets of values of the column ``setting``; the first group is the headline.
    The first method is compared with the others.
    """

    results: pd.DataFrame
    setting: str
    groups: Mapping[str, Sequence[str]]

    @property
    def ours(self) -> str:
        return str(self.results["method"].iloc[0])

    @property
    def headline(self) -> str:
        return next(iter(self.groups))

    def rows(self, group: str | None = None) -> pd.DataFrame:
        return self.results[self.results[self.setting].isin(self.groups[group or self.headline])]

    def by_dataset(self, group: str | None = None, measure: str = "error") -> pd.DataFrame:
        """Data sets × methods: the mean over the group's settings and the draws."""
        return wide(self.rows(group), ["dataset"], "method", measure)

    def summary(self) -> pd.DataFrame:
        """Each method's means, with their intervals over the data sets."""
        rows = []
        for group in self.groups:
            tables = {measure: self.by_dataset(group, measure) for measure in MEASURES}
            for method in tables["error"]:
                row = {self.setting: group, "method": method}
                for measure, table in tables.items():
                    mean, low, high = mean_interval(table[method])
                    row |= {measure: mean, f"{measure}_low": max(low, 0), f"{measure}_high": high}
                rows.append(row)
        return pd.DataFrame(rows)

    def differences(self) -> pd.DataFrame:
        """Ours less each other method, paired by data set. Holm's p is over all the pairs."""
        rows = []
        for group in self.groups:
            for measure in MEASURES:
                table = self.by_dataset(group, measure).dropna(axis=1)
                if self.ours not in table or table.shape[1] < 2:
                    continue
                holm = compare(table).holm[self.ours]
                for rival in table.columns.drop(self.ours):
                    lead = (table[self.ours] - table[rival]).round(12)
                    means = table[[self.ours, rival]].mean()
                    tally = (lead < 0).sum(), (lead > 0).sum()
                    rows.append(
                        (group, measure, rival, *means, *mean_interval(lead), *tally, holm[rival])
                    )
        names = ["measure", "rival", "ours", "theirs", "difference", "low", "high"]
        return pd.DataFrame(rows, columns=[self.setting, *names, "wins", "losses", "holm"])

    def losses(self, rivals: Sequence[str]) -> pd.DataFrame:
        """The data sets and settings in which one of these rivals errs less, worst first."""
        table = wide(self.results, ["dataset", self.setting], "method", "error").round(12)
        others = table[[name for name in rivals if name in table and name != self.ours]]
        others = others.dropna(how="all") if others.shape[1] else others.assign(none=np.inf)
        found = pd.DataFrame(
            {"ours": table[self.ours], "rival": others.idxmin(axis=1), "theirs": others.min(axis=1)}
        )
        found["behind"] = (found["ours"] - found["theirs"]).round(12)
        lost = found[found["behind"] > 0]
        return lost.sort_values("behind", ascending=False, kind="stable").reset_index()

    def reliability(self, methods: Sequence[str]) -> pd.DataFrame:
        """For each band of confidence: its mean, the share right, and its share of the objects.

        Each data set counts alike.
        """
        frames = []
        for method, rows in self.rows().groupby("method", sort=False):
            if method in methods:
                share, confidence, right = np.mean([b / b[0].sum() for b in rows["bands"]], axis=0)
                used = share > 0
                band = {
                    "confidence": confidence[used] / share[used],
                    "right": right[used] / share[used],
                }
                frames.append(pd.DataFrame({"method": method, **band, "share": share[used]}))
        return pd.concat(frames, ignore_index=True)
