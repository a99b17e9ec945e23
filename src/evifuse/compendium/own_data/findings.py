"""What the measurements say: means, intervals and tests."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import t

from evifuse.compendium.own_data.outcomes import BALANCED, UNCUT, WHOLE_TABLE, Outcomes, outcomes
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.datasets import Dataset
from evifuse.evaluation.measures import weighted_measures
from evifuse.report.claims import LEVEL
from evifuse.stats import (
    ResplitComparison,
    at_least_wilson,
    compare_bootstrap,
    compare_resplits,
    holm,
    holm_level,
    share_interval,
)
from evifuse.tasks.runner import Runner
from evifuse.tasks.seeds import rng_for

MEASURES = ("error", "balanced_accuracy", "auc")
_N_REPLICATES = 400  # of the bootstrap; the ends of an interval are then steady to a tenth of it


@dataclass(frozen=True)
class Findings:
    """One comparison feeds the sentences, the tables and the figures.

    ``own_rows`` are the resplits. The methods are ranked on ``judged``: the complete objects if
    there are any, and else the same resplits.
    """

    sources: Sources
    own_rows: Outcomes
    judged: Outcomes
    grid: ResplitGrid

    @classmethod
    def of(cls, sources: Sources, grid: ResplitGrid, runner: Runner) -> Findings:
        judged = outcomes(sources, sources.with_test or sources.data, grid, runner)
        if sources.with_test is None or sources.is_one_table:
            return cls(sources, judged, judged, grid)
        return cls(sources, outcomes(sources, sources.data, grid, runner), judged, grid)

    @property
    def data(self) -> Dataset:
        """The one whose rows and classes the ``judged`` outcomes number."""
        return self.sources.with_test or self.sources.data

    @property
    def criterion(self) -> str:
        """With a rare class, a method that never names it would have a low error."""
        return "balanced_accuracy" if self.sources.has_rare_class else "error"

    @property
    def fusions(self) -> list[str]:
        """The rows of the methods, with class weights or without."""
        return [name for name in self.judged if name.removesuffix(BALANCED) in self.sources.methods]

    @property
    def candidates(self) -> list[str]:
        """The rows that ``evifuse predict`` runs on these files as they were measured."""
        if not self.sources.is_one_table:
            return self.fusions
        return [
            name for name in self.judged if name.removesuffix(BALANCED) in (WHOLE_TABLE, *UNCUT)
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
        """With complete objects, split 0 is the result, and the others are its replicates.

        Rubin's bootstrap weighs the people, so that no replicate loses a rare class.
        """
        frames = {}
        for method, splits in self.judged.items():
            for split, own in splits.items():
                weights = np.ones((1, len(own.rows)))
                if self.sources.with_test is not None:
                    people = own.rows if self.data.groups is None else self.data.groups[own.rows]
                    person = np.unique(people, return_inverse=True)[1]
                    rng = rng_for("bootstrap", self.grid.seed)
                    drawn = rng.exponential(size=(_N_REPLICATES, person.max() + 1))
                    weights = np.vstack([weights, drawn[:, person]])
                scores = weighted_measures(*own.answer, own.truth, weights)
                frames[method, split] = scores.set_axis(split + scores.index)
        return pd.concat(frames, names=["method", "", "split"]).droplevel("")

    def by_split(self, measure: str) -> pd.DataFrame:
        """Of the methods that have a value in every split; one class alone has no AUC."""
        values = self._scores.fillna({"auc": 0.5})[measure]
        return values.unstack("method", sort=False).dropna(axis=1)

    @cached_property
    def results(self) -> dict[str, ResplitComparison]:
        return {measure: self._compared(measure) for measure in MEASURES}

    def _compared(self, measure: str) -> ResplitComparison:
        if self.sources.with_test is not None:
            result = compare_bootstrap(self.by_split(measure))
        else:
            result = compare_resplits(self.by_split(measure), self.grid.test_share)
        own = result.intervals
        low, high = at_least_wilson(own["mean"], own["low"], own["high"], self._n_people(measure))
        return replace(result, intervals=own.assign(low=low, high=high))

    def _n_people(self, measure: str) -> float:
        """A measure that weighs the classes alike is as sure as classes of their harmonic mean."""
        people = self.sources.people
        if measure == "error":
            return float(people["person"].nunique())
        sizes = people["class"].value_counts()
        return float(len(sizes) ** 2 / (1 / sizes).sum())

    def differences(self, other: str) -> pd.DataFrame:
        """Each method's criterion minus the ``other``'s, with the interval that the test is about.

        Methods that agree on all these people may still differ on a share too small to be seen.
        """
        found = self.results[self.criterion].differences(other)
        unseen = share_interval(0.0, self._n_people(self.criterion))[1]
        is_open = self.results[self.criterion].holm[other].drop(other) >= LEVEL
        found.loc[is_open, "low"] = found["low"].clip(upper=-unseen)
        found.loc[is_open, "high"] = found["high"].clip(lower=unseen)
        return found.clip(-1, 1)

    def summary(self) -> pd.DataFrame:
        """Means with 95% intervals, and the paired difference from the best with Holm's p."""
        columns = {
            f"{measure}_{part}".removesuffix("_mean"): values.clip(0, 1)
            for measure, result in self.results.items()
            for part, values in result.intervals.items()
        }
        for part, values in self.differences(self.best).items():
            columns[f"difference_{part}".removesuffix("_mean")] = values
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
        names = list(result.pvalues)
        less = {name: self.differences(name) for name in names}
        return pd.DataFrame(
            [
                (a, b, *less[b].loc[a], result.pvalues[a][b], result.holm[a][b])
                for position, a in enumerate(names)
                for b in names[position + 1 :]
            ],
            columns=["first", "second", "difference", "low", "high", "p", "holm"],
        )

    def decisions(self, method: str) -> pd.DataFrame:
        """The ``true`` and the ``predicted`` class of its test objects, in all the splits."""
        pairs = np.hstack([(o.truth, o.answer.decisions) for o in self.judged[method].values()])
        return pd.DataFrame(self.data.classes[pairs.T], columns=["true", "predicted"])

    def confusion(self) -> pd.DataFrame:
        """Of the best method, summed over the splits."""
        return self.decisions(self.best).value_counts().sort_index().reset_index()

    def sensitivities(self) -> pd.DataFrame:
        """The share of each class that each method finds, with Wilson's interval on its people."""
        decisions = pd.concat({m: self.decisions(m) for m in self.judged}, names=["method"])
        right = (decisions["true"] == decisions["predicted"]).rename("sensitivity")
        found = right.groupby(["method", decisions["true"].rename("class")], sort=False).mean()
        table = found.reset_index()
        table.insert(2, "objects", table["class"].map(self.sources.people["class"].value_counts()))
        table["low"], table["high"] = share_interval(table["sensitivity"], table["objects"])
        return table.sort_values(["objects", "class"], kind="stable")

    @cached_property
    def sites(self) -> pd.DataFrame:
        """For each table, on its own rows: alone and fused, and the gain with its interval.

        As for the methods, an interval leaves out 0 exactly if Holm's p is below the level.
        """
        rows, freedom, holdings = [], [], self.sources.holdings
        sign, weighted = (
            -1 if self.criterion == "error" else 1,
            BALANCED * self.best.endswith(BALANCED),
        )
        for name, table in self.sources.data.local_tables().items():
            methods = {"alone": f"{name} alone{weighted}", "fused": self.best}
            pair = pd.DataFrame({k: self._at_site(name, m) for k, m in methods.items()}).dropna()
            if len(pair) < 2:
                continue
            gains = pair.assign(gain=sign * (pair["fused"] - pair["alone"]))
            result = compare_resplits(gains, self.grid.test_share)
            shared = holdings.drop(columns=name)[holdings[name]].any(axis=1).sum()
            gain, p = result.intervals.loc["gain"], result.pvalues["alone"]["fused"]
            rows.append((name, len(table), shared, *pair.mean(), *gain, p))
            freedom.append(result.freedom)
        names = ["table", "rows", "shared_columns", "alone", "fused", "gain", "low", "high", "p"]
        found = pd.DataFrame(rows, columns=names)
        found["holm"] = holm(found["p"].to_numpy(float))
        level = holm_level(found["holm"].to_numpy(), LEVEL)
        widening = t.isf(level / 2, freedom) / t.isf(LEVEL / 2, freedom)
        half = widening * (found["high"] - found["gain"])
        return found.assign(low=found["gain"] - half, high=found["gain"] + half)

    def _at_site(self, site: str, method: str) -> pd.Series:
        """The criterion on that table's own test rows, in each split that has some."""
        scores = {}
        for split, own in self.own_rows.get(method, {}).items():
            if (rows := np.asarray(own.sites == site)).any():
                predicted, decided, truth = (part[rows] for part in (*own.answer, own.truth))
                found = weighted_measures(predicted, decided, truth, np.ones((1, len(truth))))
                scores[split] = found[self.criterion].item()
        return pd.Series(scores, dtype=float)
