"""The comparison over resplits: means, intervals and tests."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from evifuse.compendium.own_data.resplits import scores
from evifuse.report.tables import wide
from evifuse.stats import compare_resplits

MEASURES = ("error", "balanced_accuracy")


@dataclass(frozen=True)
class Findings:
    """One comparison feeds the sentence, the tables and the figures."""

    counts: pd.DataFrame
    candidates: list[str]
    test_share: float

    def by_split(self, measure: str) -> pd.DataFrame:
        return wide(scores(self.counts), ["split"], "method", measure)

    @property
    def best(self) -> str:
        """The fusion method with the lowest mean error; the references do not compete."""
        return str(self.by_split("error")[self.candidates].mean().round(12).idxmin())

    def summary(self) -> pd.DataFrame:
        """Means with 95% intervals, and Holm's p for a difference in error from the best."""
        results = {m: compare_resplits(self.by_split(m), self.test_share) for m in MEASURES}
        columns = {
            f"{measure}_{part}".removesuffix("_mean"): values.clip(0, 1)
            for measure, result in results.items()
            for part, values in result.intervals.items()
        }
        columns["p_against_best"] = results["error"].holm[self.best].drop(self.best)
        table = pd.DataFrame(columns, index=self.by_split("error").columns)
        return table.sort_values("error", kind="stable").reset_index()

    def tests(self) -> pd.DataFrame:
        result = compare_resplits(self.by_split("error"), self.test_share)
        names, mean = list(result.pvalues), result.intervals["mean"]
        return pd.DataFrame(
            [
                (a, b, mean[a] - mean[b], result.pvalues[a][b], result.holm[a][b])
                for position, a in enumerate(names)
                for b in names[position + 1 :]
            ],
            columns=["first", "second", "difference", "p", "holm"],
        )

    def confusion(self) -> pd.DataFrame:
        """The best method's test objects, summed over the splits."""
        own = self.counts[self.counts["method"] == self.best]
        return own.groupby(["true", "predicted"], as_index=False)["count"].sum()
