"""The comparison over resplits as sentences, tables and figures."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.own_data.findings import MEASURES, Findings
from evifuse.compendium.own_data.resplits import ResplitGrid, Sources
from evifuse.report.figures import box_plots
from evifuse.report.output import Shown, in_words, p_value, say
from evifuse.report.style import new_figure
from evifuse.report.tables import View, as_text

_MOST_CLASSES_DRAWN = 30


_LEVEL = 0.05
_NOTABLE_LEAD = 0.01  # in balanced accuracy; a smaller one is not worth a second suggestion


def describe(sources: Sources, grid: ResplitGrid) -> Shown:
    """What was read, and how it is tested."""
    lines = [f"{data.name}: {'; '.join(data.report())}." for data in sources.datasets]
    lines += sources.alignment
    n_used = sum(map(len, sources.tables.values()))
    n_rows = sum(len(data.y) for data in sources.datasets)
    if n_used < n_rows:
        lines.append(f"A stratified sample of {n_used:,} of the {n_rows:,} rows is used.")
    if len(sources.tables) == 1:
        protocol = f"Its attributes are dispersed over {in_words(grid.n_tables)} tables, anew"
    else:
        protocol = "The test rows of all tables are pooled, and keep their own columns,"
    splits = f"{grid.repeats} splits, which hold out {grid.test_share:.0%} of the rows"
    return say(*lines, f"{protocol} in each of {splits}.")


def recommendation(findings: Findings) -> Shown:
    """Which method to use, and how sure that is."""
    table, best = findings.summary().set_index("method"), findings.best
    row = table.loc[best]
    lines = [
        f"Use {best}. It has the lowest error of the fusion methods, {row['error']:.3f} "
        f"(95% interval {row['error_low']:.3f} to {row['error_high']:.3f})."
    ]
    p = table.loc[findings.candidates, "p_against_best"].dropna()
    if worse := list(p.index[p < _LEVEL]):
        lines.append(f"It is significantly better than {in_words(worse)}.")
    if level := list(p.index[p >= _LEVEL]):
        lines.append(f"These data cannot tell it from {in_words(level)}: that lead may be chance.")
    balanced = table.loc[findings.candidates, "balanced_accuracy"]
    if balanced.max() > balanced[best] + _NOTABLE_LEAD:
        lines.append(
            f"If rare classes matter as much as common ones, consider {balanced.idxmax()}: "
            f"its balanced accuracy is {balanced.max():.3f} against {balanced[best]:.3f}."
        )
    sizes = findings.counts.groupby("true")["count"].sum()
    guessing = 1 - sizes.max() / sizes.sum()
    baseline = f"Always answering the most common class would give an error of {guessing:.3f}."
    if row["error_high"] >= guessing:
        baseline += " The best method is not clearly better than that."
    return say(*lines, baseline)


def summary_view(findings: Findings) -> View:
    table = findings.summary().set_index("method")
    text = as_text(table)
    cells = {
        m: text[m] + " [" + text[f"{m}_low"] + ", " + text[f"{m}_high"] + "]" for m in MEASURES
    }
    cells["p against the best"] = (
        table["p_against_best"].map(p_value, na_action="ignore").fillna("")
    )
    frame = pd.DataFrame(cells).rename(columns={"balanced_accuracy": "balanced accuracy"})
    bold = pd.DataFrame(False, frame.index, frame.columns)
    bold.loc[findings.best, "error"] = True
    return View(frame, bold)


def boxes(findings: Findings) -> Figure:
    order = findings.summary()["method"]
    panels = {m.replace("_", " "): findings.by_split(m)[order] for m in MEASURES}
    return box_plots(panels, "method", "value in each split", share=False)


def confusion_matrix(findings: Findings) -> pd.DataFrame:
    counts = findings.confusion()
    classes = sorted({*counts["true"], *counts["predicted"]})
    matrix = counts.pivot_table("count", "true", "predicted", "sum", 0)
    return matrix.reindex(index=classes, columns=classes, fill_value=0)


def confusion_figure(findings: Findings) -> Figure:
    matrix = confusion_matrix(findings)
    shares = matrix.div(matrix.sum(axis=1).clip(lower=1), axis=0)
    kept = np.sort(np.argsort(-matrix.sum(axis=1).to_numpy(), kind="stable")[:_MOST_CLASSES_DRAWN])
    shares = shares.iloc[kept, kept]
    side = min(2.6 + 0.3 * len(shares), 7.4)
    figure = new_figure(side + 0.8, side)
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [name if len(name) <= 24 else name[:23] + "…" for name in map(str, shares.index)]
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="predicted class", ylabel="true class", title=findings.best)
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        if share >= 0.005 and len(names) <= 12:
            ink = "white" if share > 0.5 else "black"
            axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink)
    figure.colorbar(image, label="share of the true class", shrink=0.7)
    return figure
