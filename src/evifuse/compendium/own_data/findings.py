"""What the measurements say: means, intervals and tests."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from evifuse.compendium.own_data.answers import BALANCED, WHOLE
from evifuse.compendium.own_data.resplits import Measured, on_complete_objects, on_resplits
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.report.tables import wide
from evifuse.stats import (
    ResplitComparison,
    compare_bootstrap,
    compare_resplits,
    holm,
    share_interval,
)
from evifuse.tasks.runner import Runner

MEASURES = ("error", "balanced_accuracy", "auc")


@dataclass(frozen=True)
class Findings:
    """One comparison feeds the sentences, the tables and the figures.

    ``own_rows`` are the resplits. The methods are ranked on ``judged``: the complete objects if
    there are any, and else the same resplits.
    """

    sources: Sources
    own_rows: Measured
    judged: Measured
    test_share: float

    @classmethod
    def of(cls, sources: Sources, grid: ResplitGrid, runner: Runner) -> Findings:
        if sources.test is None:
            own_rows = judged = on_resplits(sources, grid, runner)
        else:
            judged = on_complete_objects(sources, grid, runner)
            own_rows = on_resplits(sources, grid, runner) if len(sources.tables) > 1 else judged
        return cls(sources, own_rows, judged, grid.test_share)

    @property
    def criterion(self) -> str:
        """With a rare class, a method that never names it would have a low error."""
        return "balanced_accuracy" if self.sources.has_rare_class else "error"

    @property
    def fusions(self) -> list[str]:
        """The rows of the methods, with class weights or without."""
        return [
            name
            for name in self.judged.bands
            if name.removesuffix(BALANCED) in self.sources.methods
        ]

    @property
    def candidates(self) -> list[str]:
        """The rows that ``evifuse predict`` runs on these files as they were measured."""
        if len(self.sources.tables) > 1:
            return self.fusions
        return [
            name for name in self.judged.bands if name.removesuffix(BALANCED) in (WHOLE, "credal")
        ]

    @cached_property
    def best(self) -> str:
        """Where nothing can be ranked, the first method."""
        if self.sources.can_rank:
            return self.first_of(self.candidates)
        return self.fusions[-1]

    def first_of(self, names: list[str]) -> str:
        means = self.results[self.criterion].intervals["mean"][names].round(12)
        return str(means.idxmin() if self.criterion == "error" else means.idxmax())

    @cached_property
    def _scores(self) -> pd.DataFrame:
        return _scores(self.judged.counts).merge(self.judged.auc)

    def by_split(self, measure: str) -> pd.DataFrame:
        """Of the methods that have a value in every split; one class alone has no AUC."""
        return wide(self._scores.fillna({"auc": 0.5}), ["split"], "method", measure).dropna(axis=1)

    @cached_property
    def results(self) -> dict[str, ResplitComparison]:
        return {measure: self.compared(self.by_split(measure)) for measure in MEASURES}

    def compared(self, scores: pd.DataFrame) -> ResplitComparison:
        if self.sources.test is not None:
            return compare_bootstrap(scores)
        return compare_resplits(scores, self.test_share)

    def summary(self) -> pd.DataFrame:
        """Means with 95% intervals, and Holm's p for a difference from the best."""
        columns = {
            f"{measure}_{part}".removesuffix("_mean"): values.clip(0, 1)
            for measure, result in self.results.items()
            for part, values in result.intervals.items()
        }
        columns["p_against_best"] = self.results[self.criterion].holm[self.best].drop(self.best)
        table = pd.DataFrame(columns, index=self.by_split("error").columns)
        key = (
            table[self.criterion]
            .round(12)
            .sort_values(ascending=self.criterion == "error", kind="stable")
        )
        return table.loc[key.index].reset_index()

    def tests(self) -> pd.DataFrame:
        result = self.results[self.criterion]
        names, mean = list(result.pvalues), result.intervals["mean"]
        return pd.DataFrame(
            [
                (a, b, mean[a] - mean[b], result.pvalues[a][b], result.holm[a][b])
                for position, a in enumerate(names)
                for b in names[position + 1 :]
            ],
            columns=["first", "second", "difference", "p", "holm"],
        )

    @property
    def counts(self) -> pd.DataFrame:
        """Of real objects, without the bootstrap's replicates."""
        counts = self.judged.counts
        return counts if self.sources.test is None else counts[counts["split"] == 0]

    @property
    def class_sizes(self) -> pd.Series:
        """The distinct objects that can be tested."""
        test = self.sources.test
        return self.sources.class_sizes if test is None else test.y.value_counts()

    def confusion(self) -> pd.DataFrame:
        """The best method's test objects, summed over the splits."""
        own = self.counts[self.counts["method"] == self.best].astype({"count": int})
        return own.groupby(["true", "predicted"], as_index=False)["count"].sum()

    def sensitivities(self) -> pd.DataFrame:
        """The share of each class that each method finds, with Wilson's interval."""
        table = (
            _found(self.counts, ["method", "true"]).reset_index().rename(columns={"true": "class"})
        )
        share, size = table["right"] / table["count"], table["class"].map(self.class_sizes)
        low, high = share_interval(share, size)
        found = table[["method", "class"]].assign(
            objects=size, sensitivity=share, low=low, high=high
        )
        return found.sort_values(["objects", "class"], kind="stable")

    def sites(self) -> pd.DataFrame:
        """For each table, on its own rows: alone and fused, and the gain with its interval."""
        rows, counts, holdings = [], self.own_rows.counts, self.sources.holdings
        weighted = BALANCED * self.best.endswith(BALANCED)
        for name, table in self.sources.tables.items():
            alone = f"{name} alone{weighted}"
            own = counts[(counts["origin"] == name) & counts["method"].isin([alone, self.best])]
            if own["method"].nunique() < 2:
                continue
            pair = wide(_scores(own), ["split"], "method", self.criterion)[
                [alone, self.best]
            ].dropna()
            if len(pair) < 2:
                continue
            sign = -1 if self.criterion == "error" else 1
            result = compare_resplits(
                pair.assign(gain=sign * (pair[self.best] - pair[alone])), self.test_share
            )
            shared = holdings.drop(columns=name)[holdings[name]].any(axis=1).sum()
            gain = result.intervals.loc["gain"]
            rows.append(
                (name, len(table), shared, *pair.mean(), *gain, result.pvalues[alone][self.best])
            )
        names = ["table", "rows", "shared_columns", "alone", "fused", "gain", "low", "high", "p"]
        found = pd.DataFrame(rows, columns=names)
        return found.assign(holm=holm(found["p"].to_numpy(float)))


def _found(counts: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    hits = counts.assign(right=counts["count"] * (counts["true"] == counts["predicted"]))
    return hits.groupby(keys, sort=False)[["right", "count"]].sum()


def _scores(counts: pd.DataFrame) -> pd.DataFrame:
    """Error and balanced accuracy for each split and method."""
    keys = ["split", "method"]
    by_class = _found(counts, [*keys, "true"])
    totals = by_class.groupby(keys, sort=False).sum()
    recall = (by_class["right"] / by_class["count"]).groupby(keys, sort=False).mean()
    error = 1 - totals["right"] / totals["count"]
    return pd.DataFrame({"error": error, "balanced_accuracy": recall}).reset_index()
