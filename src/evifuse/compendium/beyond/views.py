"""Our own methods and studies: summaries and figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.beyond.benchmark.views import CONDITIONS
from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.report.figures import forest, intervals, legend_below, panels
from evifuse.report.output import Shown, say
from evifuse.report.style import colour
from evifuse.report.tables import wide
from evifuse.stats import mean_interval, share_interval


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


def against_default(errors: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """For each data set, each method's error less the default's, paired by draw."""
    tables = {}
    for name, own in errors.groupby("dataset", sort=False):
        draws = 100 * wide(own, ["draw"], "method", "e_one")[list(methods)]
        tables[str(name)] = intervals(
            draws.drop(columns="default").sub(draws["default"], axis=0), TEST_SHARE
        )
    return forest(tables, "error less our default's (points)")


def widths_figure(widths: pd.DataFrame) -> Figure:
    """Each width's error less the narrowest's, paired by data set."""
    tables = {}
    for inputs, own in widths.groupby("inputs", sort=False):
        errors = 100 * wide(own, ["dataset"], "hidden_ratio", "e").sort_index(axis=1)
        changes = errors.sub(errors.iloc[:, 0], axis=0).rename(columns="{:g} × the inputs".format)
        tables[f"{inputs} inputs"] = intervals(changes)
    return forest(tables, "error less the narrowest's (points)")


def set_size_figure(
    ambiguous: pd.DataFrame, rules: pd.DataFrame, n_test: Mapping[str, int]
) -> Figure:
    """Error against set size: the logistic outputs as a curve, and the rules as points."""
    curves = ambiguous.groupby(["dataset", "threshold"], sort=False)[["d_mean", "e"]].mean()
    points = rules.groupby(["dataset", "method"], sort=False)[["d_mean", "e"]].mean()
    figure, axes_list = panels(list(n_test), share=False)
    for axes, (name, n) in zip(axes_list, n_test.items(), strict=True):
        size, error = curves.loc[name].T.to_numpy()
        axes.plot(size, error, "o-", color=colour("network"), label="network", gid="entry")
        axes.fill_between(
            size, *share_interval(error, n), color=colour("network"), alpha=0.15, lw=0
        )
        for marker, (method, point) in zip("s^vDP", points.loc[name].iterrows(), strict=False):
            axes.plot(*point, marker, color=colour(method), label=method, gid="entry")
        axes.set_xlabel("mean set size")
    axes_list[0].set_ylabel("error, ties forgiven")
    legend_below(figure, 3)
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


def ablation_figure(accuracies: pd.DataFrame) -> Figure:
    """What is lost without each part, paired by data set."""
    own = accuracies[accuracies["classifier"] == "default"].replace({"corruption": CONDITIONS})
    tables = {}
    for condition, rows in own.groupby("corruption", sort=False):
        rates = wide(rows, ["dataset"], "method", "accuracy")
        tables[str(condition)] = intervals(rates.drop(columns="fused").rsub(rates["fused"], axis=0))
    return forest(tables, "accuracy lost (points)", across=3)


def parts_in_words(parts: pd.DataFrame) -> Shown:
    rates = wide(parts, ["corruption"], "method", "accuracy")
    return say(
        *(
            f"{str(condition).capitalize()}: the clustering changes accuracy by "
            f"{row['fused'] - row['without the clustering']:+.1f} points, of which the unlabelled "
            f"rows account for {row['fused'] - row['without unlabelled rows']:+.1f}."
            for condition, row in rates.iterrows()
        )
    )


def own_accuracy(accuracies: pd.DataFrame) -> pd.Series:
    """Of ``CredalFusion()`` on each data set, under the first corruption."""
    first = accuracies[accuracies["corruption"] == accuracies["corruption"].iloc[0]]
    own = first.query("classifier == 'default' and method == 'fused'")
    return own.groupby("dataset")["accuracy"].mean()
