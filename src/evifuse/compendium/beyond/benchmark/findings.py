"""A benchmark's results, compared over data sets: they are the independent cases."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evifuse.report.tables import wide
from evifuse.stats import compare, holm, mean_interval

MEASURES = ("error", "log_loss")
_LEAST_SHARE = 0.005  # of the objects; an emptier band of confidence is mostly chance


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
        """Ours less each other method, paired by data set.

        ``holm`` corrects for all pairs of methods, and ``holm_control`` for those with ours.
        """
        rows = []
        for group in self.groups:
            for measure in MEASURES:
                table = self.by_dataset(group, measure).dropna(axis=1)
                if self.ours not in table or table.shape[1] < 2:
                    continue
                result = compare(table)
                raw = result.wilcoxon[self.ours].drop(self.ours)
                tests = pd.DataFrame(
                    {
                        "all": result.holm[self.ours].drop(self.ours),
                        "control": holm(raw.to_numpy()),
                        "raw": raw,
                    }
                )
                for rival in table.columns.drop(self.ours):
                    lead = (table[self.ours] - table[rival]).round(12)
                    means = table[[self.ours, rival]].mean()
                    tally = (lead < 0).sum(), (lead > 0).sum()
                    rows.append(
                        (
                            group,
                            measure,
                            rival,
                            *means,
                            *mean_interval(lead),
                            *tally,
                            *tests.loc[rival],
                        )
                    )
        names = ["measure", "rival", "ours", "theirs", "difference", "low", "high"]
        return pd.DataFrame(
            rows, columns=[self.setting, *names, "wins", "losses", "holm", "holm_control", "p"]
        )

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
        """For each band of confidence: its mean, and the share right with its interval.

        Each data set counts alike.
        """
        frames = []
        for method, rows in self.rows().groupby("method", sort=False):
            if method in methods:
                each = rows["bands"].map(lambda b: b / b[0].sum()).groupby(rows["dataset"])
                by_dataset = np.array([np.mean(own.tolist(), axis=0) for _, own in each])
                used = by_dataset[:, 0].mean(axis=0) >= _LEAST_SHARE
                share, confidence, right = by_dataset[:, :, used].swapaxes(0, 1)
                hits = right.sum(axis=0) / share.sum(axis=0)
                # The interval of a ratio, from its linear part in each data set.
                linear = pd.DataFrame(hits + (right - hits * share) / share.mean(axis=0))
                ends = np.clip([mean_interval(linear[band])[1:] for band in linear], 0, 1)
                band = {"confidence": confidence.sum(axis=0) / share.sum(axis=0), "right": hits}
                frames.append(
                    pd.DataFrame({"method": method, **band, "low": ends[:, 0], "high": ends[:, 1]})
                )
        return pd.concat(frames, ignore_index=True)

    def coverage(self) -> pd.DataFrame:
        """How often the fewest classes with 90% of the probability hold the true one."""
        covered, size = (self.by_dataset(measure=name) for name in ("covered", "set_size"))
        rows = [
            (name, *mean_interval(covered[name]), covered[name].min(), size[name].mean())
            for name in covered
        ]
        return pd.DataFrame(rows, columns=["method", "covered", "low", "high", "least", "set_size"])
