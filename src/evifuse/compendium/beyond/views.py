"""Our own methods and studies: summaries and figures."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.compendium.wording import words
from evifuse.evaluation import Result
from evifuse.report.figures import forest, intervals, legend_below, panels
from evifuse.report.output import Shown, say
from evifuse.report.style import styled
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
    return forest(tables, "error less our default's (points)", words)


def widths_figure(widths: pd.DataFrame) -> Figure:
    """Each width's error less the narrowest's, paired by data set."""
    tables = {}
    for inputs, own in widths.groupby("inputs", sort=False):
        errors = 100 * wide(own, ["dataset"], "hidden_ratio", "e").sort_index(axis=1)
        changes = errors.sub(errors.iloc[:, 0], axis=0).rename(columns="{:g} × the inputs".format)
        tables[f"{inputs} inputs"] = intervals(changes)
    return forest(tables, "error less the narrowest's (points)")


@styled
def set_size_figure(
    ambiguous: pd.DataFrame, rules: pd.DataFrame, n_test: Mapping[str, int]
) -> Figure:
    """Error against set size: the logistic outputs as a curve, and the rules as points."""
    curves = ambiguous.groupby(["dataset", "threshold"], sort=False)[["d_mean", "e"]].mean()
    points = rules.groupby(["dataset", "method"], sort=False)[["d_mean", "e"]].mean()
    figure, axes_list = panels(list(n_test), share=False)
    for axes, (name, n) in zip(axes_list, n_test.items(), strict=True):
        size, error = curves.loc[name].T.to_numpy()
        axes.plot(size, error, "o-", color=words.colour("network"), label="network", gid="entry")
        axes.fill_between(
            size, *share_interval(error, n), color=words.colour("network"), alpha=0.15, lw=0
        )
        for marker, (method, point) in zip("s^vDP", points.loc[name].iterrows(), strict=False):
            axes.plot(*point, marker, color=words.colour(method), label=method, gid="entry")
        axes.set_xlabel("mean set size")
    axes_list[0].set_ylabel("error, ties forgiven")
    legend_below(figure, words, 3)
    return figure


def ablation(result: Result) -> pd.DataFrame:
    """The default's mean accuracy, whole and without each part."""
    return result.summary().eval("accuracy = 100 - 100 * error")[
        ["method", "corruption", "accuracy"]
    ]


def ablation_figure(result: Result) -> Figure:
    """What is lost without each part, paired by case."""
    errors = {setting: 100 * result.cases(setting) for setting in result.settings}
    tables = {
        k: intervals(e.drop(columns="fused").sub(e["fused"], axis=0)) for k, e in errors.items()
    }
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
