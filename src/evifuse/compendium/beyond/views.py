"""Our own methods and studies: summaries and figures."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.beyond.benchmark.findings import mean_interval
from evifuse.compendium.beyond.benchmark.views import CONDITIONS
from evifuse.report.figures import legend_below, panels
from evifuse.report.style import colour
from evifuse.report.tables import wide


def means(
    tidy: pd.DataFrame, keys: Sequence[str], value: str, methods: Sequence[str]
) -> pd.DataFrame:
    """The mean of a value for the given methods, in their order."""
    ordered = pd.DataFrame({"method": methods}).merge(tidy)
    return ordered.groupby([*keys, "method"], sort=False, as_index=False)[value].mean()


def with_intervals(tidy: pd.DataFrame, keys: Sequence[str], value: str) -> pd.DataFrame:
    """Means with 95% t-intervals, over rows that are independent."""
    cells = tidy.groupby(list(keys), sort=False)[value]
    rows = [(*key, *mean_interval(values)) for key, values in cells]
    table = pd.DataFrame(rows, columns=[*keys, value, "low", "high"])
    return table.assign(low=table["low"].clip(lower=0))


def bars(tidy: pd.DataFrame, by: str, value: str, xlabel: str) -> Figure:
    """A panel for each ``by``, with a labelled bar for each method."""
    table = wide(tidy, ["method"], by, value)
    figure, axes_list = panels(list(table), 1 + 0.24 * len(table))
    for axes, (_, column) in zip(axes_list, table.items(), strict=True):
        drawn = axes.barh(list(column.index), column, color=list(map(colour, column.index)))
        axes.bar_label(drawn, fmt="%.3f", padding=2, fontsize=8)
        axes.set(xlabel=xlabel, ylim=(len(table) - 0.5, -0.5))
        axes.margins(x=0.35)
        axes.grid(False)
    return figure


def set_size_figure(ambiguous: pd.DataFrame, rules: pd.DataFrame) -> Figure:
    """Error against set size: the logistic outputs as a curve, and the rules as points."""
    curves = ambiguous.groupby(["dataset", "threshold"], sort=False)[["d_mean", "e"]].mean()
    points = rules.groupby(["dataset", "method"], sort=False)[["d_mean", "e"]].mean()
    names = list(ambiguous["dataset"].unique())
    figure, axes_list = panels(names, share=False)
    for axes, name in zip(axes_list, names, strict=True):
        axes.plot(
            *curves.loc[name].T.to_numpy(),
            "o-",
            color=colour("network"),
            label="network",
            gid="entry",
        )
        for marker, (method, point) in zip("s^vDP", points.loc[name].iterrows(), strict=False):
            axes.plot(*point, marker, color=colour(method), label=method, gid="entry")
        axes.set_xlabel("mean set size")
    axes_list[0].set_ylabel("error e")
    legend_below(figure)
    return figure


def classifier_gains(accuracies: pd.DataFrame) -> pd.DataFrame:
    """The accuracy of each of the paper's classifiers, alone and fused, on each data set."""
    given = accuracies[accuracies["classifier"] != "default"]
    table = wide(given, ["dataset", "classifier"], "method", "accuracy")
    return table.assign(gain=table["fused"] - table["alone"]).reset_index()


def ablation(accuracies: pd.DataFrame) -> pd.DataFrame:
    """The default's mean accuracy, whole and without each part."""
    own = accuracies[accuracies["classifier"] == "default"].replace({"corruption": CONDITIONS})
    return own.groupby(["method", "corruption"], sort=False, as_index=False)["accuracy"].mean()
