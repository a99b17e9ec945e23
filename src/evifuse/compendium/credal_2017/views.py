"""The 2017 paper's layouts and figures."""

from __future__ import annotations

from itertools import pairwise

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.credal_2017.tables import CELL
from evifuse.report.diagrams import Box, flow
from evifuse.report.figures import box_plots, legend_below, panels
from evifuse.report.output import Shown, say
from evifuse.report.style import BLUE, GREY, ORANGE, VERMILION, colour
from evifuse.report.tables import View, as_text, pivot, wide


def rates(table: pd.DataFrame) -> View:
    """Accuracy ± its standard deviation, with any printed rate in brackets."""
    rows = [key for key in CELL[:3] if table[key].nunique() > 1] + ["classifier"]
    ours = pivot(
        table.filter(regex="^(?!printed)"),
        rows,
        "clusterer",
        "accuracy",
        best="max",
        digits=1,
        mean_row=False,
    )
    spread = as_text(wide(table, rows, "clusterer", "sd"), 1)
    cells = ours.cells + (" ± " + spread).where(spread != "", "")
    if "printed_accuracy" in table:
        printed = as_text(wide(table, rows, "clusterer", "printed_accuracy"), 1)
        cells += (" (" + printed + ")").where(printed != "", "")
    assert ours.bold is not None
    ours.bold.loc[ours.bold.all(axis=1)] = False
    return View(cells, ours.bold)


def paper_layout(table: pd.DataFrame) -> View:
    """Our rates alone, as the paper sets them: each classifier, then its fusions."""
    columns = [key for key in CELL[:3] if table[key].nunique() > 1] or ["dataset"]
    accuracy = wide(table, ["classifier", "clusterer"], columns, "accuracy").round(2)
    groups = accuracy.groupby("classifier", sort=False)
    best = (accuracy == groups.transform("max")) & (accuracy > groups.transform("min"))
    return View(as_text(accuracy, 2), best)


def by_case(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Cases × clusterers tables of accuracy: ours, and the printed one if there is any."""
    names = {"ours": "accuracy", "printed": "printed_accuracy"}
    return {
        k: wide(table, CELL[:4], "clusterer", name) for k, name in names.items() if name in table
    }


def boxes(table: pd.DataFrame) -> Figure:
    """Accuracy before and after fusion: beside the printed, or for each corruption."""
    sources = by_case(table)
    if len(sources) == 1:
        parts = sources["ours"].groupby("corruption", sort=False)
        sources = {str(name).replace("_", " "): part for name, part in parts}
    return box_plots(sources, "clusterer", "accuracy (%)")


def gains(accuracy: pd.DataFrame) -> pd.Series:
    """Each case's mean gain from fusion, in points."""
    return accuracy.drop(columns="none").mean(axis=1) - accuracy["none"]


def summary(table: pd.DataFrame) -> Shown:
    gain = gains(by_case(table)["ours"])
    changed = table.loc[table["clusterer"] != "none", "changed"].mean()
    return say(
        f"Fusion changes accuracy by {gain.mean():+.2f} points on average, between "
        f"{gain.min():+.1f} and {gain.max():+.1f}. It stays within 0.2 points in "
        f"{(gain.abs() <= 0.2).sum()} of {len(gain)} cases, "
        f"and relabels {changed:.1f}% of the objects."
    )


def before_and_after(cells: pd.DataFrame) -> Figure:
    """Fused against unfused accuracy: printed, and under the two readings."""
    shown = {
        "printed": ("printed_unfused", "printed"),
        "ours, the usable reading": ("unfused", "usable"),
        "ours, fed the test labels": ("unfused", "real_class"),
    }
    figure, axes_list = panels(list(shown), 3.1)
    for axes, (before, after) in zip(axes_list, shown.values(), strict=True):
        axes.plot([20, 100], [20, 100], color=GREY, linewidth=0.8)
        for marker, (name, rows) in zip(
            "os^", cells.groupby("clusterer", sort=False), strict=False
        ):
            style = {"color": colour(name), "label": name, "gid": "entry", "fillstyle": "none"}
            axes.plot(rows[before], rows[after], marker, **style)
        axes.set_xlabel("unfused accuracy (%)")
    axes_list[0].set_ylabel("fused accuracy (%)")
    legend_below(figure)
    return figure


def credal_mechanism() -> Figure:
    """Figure 1 of the 2017 paper."""
    boxes: dict[str, Box] = {
        "objects": (0.6, 2, "test\nobjects", GREY),
        "classifier": (2.3, 3, "classifier", BLUE),
        "supervised": (4.5, 3, "supervised mass\n(Appriou's model)", BLUE),
        "clustering": (2.3, 1, "clustering", ORANGE),
        "clusters": (4.5, 1, "cluster masses\n(conjunctive rule)", ORANGE),
        "unsupervised": (7.2, 1, "unsupervised mass\n(discounted by\nneatness)", ORANGE),
        "fused": (7.9, 3, "cautious\nrule", VERMILION),
        "decision": (9.7, 3, "pignistic\ndecision", GREY),
    }
    paths = [
        ("objects", "classifier", "supervised", "fused", "decision"),
        ("objects", "clustering", "clusters", "unsupervised", "fused"),
        ("supervised", "clusters"),
    ]
    arrows = [pair for path in paths for pair in pairwise(path)]
    return flow(boxes, arrows, {3.5: "Two sources", 8.8: "Fusion"})
