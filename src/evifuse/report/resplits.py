"""The comparison over resplits as sentences, tables and figures."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.claims import Claim, verdict
from evifuse.report.figures import box_plots
from evifuse.report.output import Shown, in_words, p_value, say
from evifuse.report.style import new_figure
from evifuse.report.tables import View, as_text, wide
from evifuse.stats import compare_resplits
from evifuse.studies.resplits import POOLED, ResplitGrid, Study, scores

_MEASURES = ("error", "balanced_accuracy")
_MOST_CLASSES_DRAWN = 30


def describe(study: Study, grid: ResplitGrid) -> Shown:
    """What was read, and how it is tested."""
    n_used = sum(map(len, study.tables.values()))
    n_rows = sum(len(data.y) for data in study.datasets)
    if len(study.tables) == 1:
        protocol = (
            f"Its attributes are dispersed over {in_words(grid.n_tables)} tables, anew in each"
        )
    else:
        protocol = "The test rows of all tables are pooled, and keep their own columns, in each"
    return say(
        *(f"{data.name}: {'; '.join(data.report())}." for data in study.datasets),
        *study.alignment,
        f"A stratified sample of {n_used:,} of the {n_rows:,} rows is used." * (n_used < n_rows),
        f"{protocol} of {grid.repeats} splits, which hold out {grid.test_share:.0%} of the rows.",
    )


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
        results = {m: compare_resplits(self.by_split(m), self.test_share) for m in _MEASURES}
        columns = {
            f"{measure}_{part}".removesuffix("_mean"): values.clip(0, 1)
            for measure, result in results.items()
            for part, values in result.intervals.items()
        }
        columns["p_against_best"] = results["error"].holm[self.best].drop(self.best)
        table = pd.DataFrame(columns, index=self.by_split("error").columns)
        return table.sort_values("error", kind="stable").reset_index()

    def summary_view(self) -> View:
        table = self.summary().set_index("method")
        text = as_text(table)
        cells = {
            m: text[m] + " [" + text[f"{m}_low"] + ", " + text[f"{m}_high"] + "]" for m in _MEASURES
        }
        cells["p against the best"] = (
            table["p_against_best"].map(p_value, na_action="ignore").fillna("")
        )
        frame = pd.DataFrame(cells).rename(columns={"balanced_accuracy": "balanced accuracy"})
        bold = pd.DataFrame(False, frame.index, frame.columns)
        bold.loc[self.best, "error"] = True
        return View(frame, bold)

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

    def recommendation(self) -> Shown:
        table, best = self.summary().set_index("method"), self.best
        row, p = table.loc[best], table.loc[self.candidates, "p_against_best"].dropna()
        level, worse = list(p.index[p >= 0.05]), list(p.index[p < 0.05])
        balanced = table.loc[self.candidates, "balanced_accuracy"]
        sizes = self.counts.groupby("true")["count"].sum()
        guessing = 1 - sizes.max() / sizes.sum()
        return say(
            f"Use {best}. It has the lowest error of the fusion methods, {row['error']:.3f} "
            f"(95% interval {row['error_low']:.3f} to {row['error_high']:.3f}).",
            f"It is significantly better than {in_words(worse)}." * bool(worse),
            f"These data cannot tell it from {in_words(level)}: that lead may be chance."
            * bool(level),
            f"If rare classes matter as much as common ones, consider {balanced.idxmax()}: "
            f"its balanced accuracy is {balanced.max():.3f} against {balanced[best]:.3f}."
            * bool(balanced.max() > balanced[best] + 0.01),
            f"Always answering the most common class would give an error of {guessing:.3f}."
            + " The best method is not clearly better than that."
            * bool(row["error_high"] >= guessing),
        )

    def boxes(self) -> Figure:
        order = self.summary()["method"]
        panels = {m.replace("_", " "): self.by_split(m)[order] for m in _MEASURES}
        return box_plots(panels, "method", "value in each split", share=False)

    def confusion(self) -> pd.DataFrame:
        """The best method's test objects, summed over the splits."""
        own = self.counts[self.counts["method"] == self.best]
        return own.groupby(["true", "predicted"], as_index=False)["count"].sum()

    def confusion_matrix(self) -> pd.DataFrame:
        counts = self.confusion()
        classes = sorted({*counts["true"], *counts["predicted"]})
        matrix = counts.pivot_table("count", "true", "predicted", "sum", 0)
        return matrix.reindex(index=classes, columns=classes, fill_value=0)

    def confusion_figure(self) -> Figure:
        matrix = self.confusion_matrix()
        shares = matrix.div(matrix.sum(axis=1).clip(lower=1), axis=0)
        kept = np.sort(
            np.argsort(-matrix.sum(axis=1).to_numpy(), kind="stable")[:_MOST_CLASSES_DRAWN]
        )
        shares = shares.iloc[kept, kept]
        side = min(2.6 + 0.3 * len(shares), 7.4)
        figure = new_figure(side + 0.8, side)
        axes = figure.subplots()
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        names = [name if len(name) <= 24 else name[:23] + "…" for name in map(str, shares.index)]
        axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
        axes.set_yticks(range(len(names)), names)
        axes.set(xlabel="predicted class", ylabel="true class", title=self.best)
        for (row, column), share in np.ndenumerate(shares.to_numpy()):
            if share >= 0.005 and len(names) <= 12:
                ink = "white" if share > 0.5 else "black"
                axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink)
        figure.colorbar(image, label="share of the true class", shrink=0.7)
        return figure


def table_profiles(study: Study) -> pd.DataFrame:
    """Each table's size, gaps and class shares."""
    return pd.DataFrame(
        {"table": name, "rows": len(table)}
        | {"missing": table.drop(columns=study.target).isna().mean(axis=None)}
        | table[study.target].value_counts(normalize=True).sort_index().to_dict()
        for name, table in study.tables.items()
    )


def origin_view(errors: pd.DataFrame) -> View:
    table = wide(errors, ["method"], "origin", "error")
    return View(as_text(table), table.round(3) == table.round(3).min())


def hospital_claims(findings: Findings) -> list[Claim]:
    result = compare_resplits(findings.by_split("error"), findings.test_share)
    mean, claims = result.intervals["mean"], []
    rivals = {
        "Fused, the hospitals beat the best single one": mean.filter(like=" alone").idxmin(),
        "Fusion is no worse than extra trees on the pooled rows": POOLED,
    }
    for claim, rival in rivals.items():
        p, ahead = result.pvalues["default"][rival], mean["default"] <= mean[rival]
        found = f"default {mean['default']:.3f}, {rival} {mean[rival]:.3f} (p = {p_value(p)})"
        judged = (
            verdict(ahead, p >= 0.05) if rival == POOLED else verdict(ahead and p < 0.05, ahead)
        )
        claims.append(Claim(claim, "", found, judged))
    return claims
