"""The 2017 paper's layouts and figures."""

from collections.abc import Mapping
from functools import partial
from itertools import pairwise

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.credal_2017.protocol import Trials, is_papers
from evifuse.compendium.credal_2017.tables import CELL
from evifuse.compendium.wording import words
from evifuse.report.diagrams import Box, flow
from evifuse.report.figures import forest, intervals
from evifuse.report.output import Shown, in_words, say
from evifuse.report.tables import PRINTED_VALUES, View, as_text, pivot, wide
from evifuse.report.wording import BLUE, GREY, ORANGE, VERMILION

_BOLD = "Bold marks each {}'s highest accuracy, unless all are equal."


def rates(table: pd.DataFrame) -> View:
    """Accuracy ± its standard deviation, with any printed rate in parentheses."""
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
    key = "± gives the standard deviation over the splits. " + _BOLD.format("row")
    if table.filter(like="printed").notna().any(axis=None):
        key += f" {PRINTED_VALUES}"
        printed = as_text(wide(table, rows, "clusterer", "printed_accuracy"), 1)
        cells += (" (" + printed + ")").where(printed != "", "")
    assert ours.bold is not None
    ours.bold.loc[ours.bold.all(axis=1)] = False
    return View(cells, ours.bold, key)


def paper_layout(table: pd.DataFrame) -> View:
    """Our rates alone, as the paper sets them: each classifier, then its fusions."""
    columns = [key for key in CELL[:3] if table[key].nunique() > 1] or ["dataset"]
    accuracy = wide(table, ["classifier", "clusterer"], columns, "accuracy").round(2)
    groups = accuracy.groupby("classifier", sort=False)
    best = (accuracy == groups.transform("max")) & (accuracy > groups.transform("min"))
    return View(as_text(accuracy, 2), best, _BOLD.format("classifier"))


def by_case(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Cases × clusterers tables of accuracy: ours, and the printed one if there is any."""
    names = {"ours": "accuracy", "printed": "printed_accuracy"}
    return {
        k: wide(table, CELL[:4], "clusterer", name) for k, name in names.items() if name in table
    }


def gains(accuracy: pd.DataFrame) -> pd.Series:
    """Each case's mean gain from fusion, in points."""
    return accuracy.drop(columns="none").mean(axis=1) - accuracy["none"]


def summary(table: pd.DataFrame) -> Shown:
    gain = gains(by_case(table)["ours"])
    changed = table.loc[table["clusterer"] != "none", "changed"].mean()
    return say(
        f"Fusion changes the accuracy by {gain.mean():+.2f} points on average, between "
        f"{gain.min():+.1f} and {gain.max():+.1f}. The change is at most 0.2 points in "
        f"{(gain.abs() <= 0.2).sum()} of the {len(gain)} rows. "
        f"Fusion gives another class to {changed:.1f}% of the objects, either through the "
        "confusion matrix or through the clusters."
    )


def gains_figure(splits: pd.DataFrame, train_share: float) -> Figure:
    """The gain of each fusion, paired by split: for each data set, or for each kind of damage."""
    keys = [key for key in CELL[:3] if splits[key].nunique() > 1] or ["dataset"]
    labels = (
        splits[keys]
        .apply(lambda key: key.map(partial(words, kind=key.name)))
        .agg(", ".join, axis=1)
    )
    rates = wide(splits.assign(case=labels), ["split"], ["clusterer", "case"], "accuracy")
    panels = {
        words(name, "clusterer"): intervals(rates[name] - rates["none"], 1 - train_share)
        for name in splits["clusterer"].unique()[1:]
    }
    return forest(panels, "gain from fusion (points)", words, across=3)


def readings_figure(cells: pd.DataFrame, readings: Mapping[str, str]) -> Figure:
    """The gain of each reading, and the printed gain, with the data sets as the cases."""
    gain = cells[list(readings)].sub(cells["unfused"], axis=0).rename(columns=readings)
    gain.insert(0, "as printed", cells["printed"] - cells["printed_unfused"])
    by_data = gain.groupby(cells["dataset"]).mean().dropna(axis=1, how="all")
    return forest({"": intervals(by_data)}, "gain over the classifier alone (points)")


def preparation(grid: Trials) -> Shown:
    """How this run's data sets reach the classifiers."""
    datasets = grid.open()
    theirs, others = ([d.name for d in datasets if is_papers(d) == kind] for kind in (True, False))
    scaled = "standardised" if grid.scale else "not scaled"
    return say(
        f"{grid.train_share:.0%} of the objects train the classifier, in each of {grid.repeats} "
        "random splits. The rest are classified, clustered and fused, without their labels.",
        f"The attributes of {in_words(theirs)} are {scaled}." * bool(theirs),
        f"Those of {in_words(others)} are standardised, with categories one-hot." * bool(others),
    )


def credal_mechanism() -> Figure:
    """Figure 1 of the 2017 paper."""
    boxes: dict[str, Box] = {
        "objects": (0.6, 2, "test\nrows", GREY),
        "classifier": (2.3, 3, "classifier", BLUE),
        "supervised": (4.5, 3, "1. a mass from the\nconfusion matrix", BLUE),
        "clustering": (2.3, 1, "clustering", ORANGE),
        "clusters": (4.5, 1, "2. one mass\nfor each cluster", ORANGE),
        "unsupervised": (7.2, 1, "3. a mass from the\nclusters, weighted\nby membership", ORANGE),
        "fused": (7.6, 3, "4. combine\nthe two", VERMILION),
        "decision": (9.7, 3, "the most\nprobable\nclass", GREY),
    }
    paths = [
        ("objects", "classifier", "supervised", "fused", "decision"),
        ("objects", "clustering", "clusters", "unsupervised", "fused"),
        ("supervised", "clusters"),
    ]
    arrows = [pair for path in paths for pair in pairwise(path)]
    return flow(boxes, arrows, {3.5: "Two sources", 8.8: "Fusion"})
