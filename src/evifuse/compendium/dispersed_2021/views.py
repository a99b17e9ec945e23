"""The 2021 paper's own layouts and figures."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.diagrams import Box, flow
from evifuse.report.figures import legend_below, panels
from evifuse.report.style import BLACK, BLUE, GREY, ORANGE, VERMILION, colour
from evifuse.report.tables import View, as_text, pivot, wide

CASE = ["dataset", "n_tables"]


def ours_and_printed(tidy: pd.DataFrame, columns: str, value: str) -> dict[str, pd.DataFrame]:
    """Two cases × methods tables, for tests and box plots."""
    names = {"ours": value, "printed": f"printed_{value}"}
    return {source: wide(tidy, CASE, columns, name) for source, name in names.items()}


def paper_layout(tidy: pd.DataFrame, columns: str, values: str | list[str]) -> View:
    """Our values alone, as the paper sets its tables."""
    return pivot(tidy.filter(regex="^(?!printed)"), CASE, columns, values)


def by_measure(tidy: pd.DataFrame) -> View:
    """Table 3 with a row for each measure, which leaves room for the printed values."""
    long = pd.concat(
        tidy.assign(measure=name, value=tidy[name], printed_value=tidy[f"printed_{name}"])
        for name in ("e", "e_one", "d_mean")
    ).sort_index(kind="stable")
    view = pivot(long, [*CASE, "measure"], "method", "value", mean_row=False)
    assert view.bold is not None
    view.bold.loc[view.bold.index.get_level_values("measure") == "d_mean"] = False
    return view


def ranges(cells: pd.DataFrame) -> View:
    """Mean e_one over the draws, with the lowest and the highest."""
    e_one = cells[cells["measure"] == "e_one"]
    view = pivot(e_one, CASE, "method", "mean", mean_row=False)
    low, high = (as_text(wide(e_one, CASE, "method", end), 2) for end in ("low", "high"))
    return View(view.cells + " [" + low + ", " + high + "]", view.bold)


def spread_figure(cells: pd.DataFrame) -> Figure:
    """Our range of e_one over the draws as bars, and the printed value as a cross."""
    groups = dict(list(cells[cells["measure"] == "e_one"].groupby("dataset", sort=False)))
    figure, axes_list = panels([str(name) for name in groups], 2.6, share=False, across=2)
    for axes, group in zip(axes_list, groups.values(), strict=True):
        sizes, methods = group["n_tables"].unique(), group["method"].unique()
        for offset, method in zip(np.linspace(-0.3, 0.3, len(methods)), methods, strict=True):
            rows, x = group[group["method"] == method], np.arange(len(sizes)) + offset
            axes.vlines(
                x, rows["low"], rows["high"], color=colour(method), lw=4, label=method, gid="entry"
            )
            axes.plot(x, rows["mean"], "_", color="white", markersize=4)
            if rows["printed"].notna().any():
                axes.plot(x, rows["printed"], "x", color=BLACK, label="printed", gid="entry")
        axes.set_xticks(range(len(sizes)), sizes)
        axes.set(xlabel="local tables", ylabel="e_one")
    legend_below(figure)
    return figure


def dispersed_stages() -> Figure:
    """Figure 1 of the 2021 paper."""
    boxes: dict[str, Box] = {
        "x": (0.6, 2, "test\nobject x", GREY),
        "profile": (6.2, 2, "decision\nprofile\nL × c", ORANGE),
        "network": (8.1, 2.7, "network\n(Table 2)", VERMILION),
        "rules": (8.1, 1.3, "five rules\n(Table 3)", BLUE),
        "decision": (9.8, 2, "class, or\ntied set", GREY),
    }
    arrows = [
        ("profile", "network"),
        ("profile", "rules"),
        ("network", "decision"),
        ("rules", "decision"),
    ]
    for name, y in (("1", 3.1), ("2", 2), ("L", 0.9)):
        boxes[f"table {name}"] = (2.6, y, f"local table {name}\nper-class k-NN", GREY)
        boxes[f"scores {name}"] = (4.6, y, "c class\nscores", ORANGE)
        arrows += [
            ("x", f"table {name}"),
            (f"table {name}", f"scores {name}"),
            (f"scores {name}", "profile"),
        ]
    return flow(boxes, arrows, {3.5: "Stage 1: each table on its own", 8.1: "Stage 2: fusion"})
