"""Our own methods and studies: summaries and figures."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from evifuse.report.figures import legend_below, panels
from evifuse.report.style import colour
from evifuse.report.tables import wide

CONDITIONS = {
    "none": "clean",
    "missing": "missing cells",
    "label_noise": "noisy labels",
    "attribute_noise": "noisy cells",
}


def means(
    tidy: pd.DataFrame, keys: Sequence[str], value: str, methods: Sequence[str]
) -> pd.DataFrame:
    """The mean of a value for the given methods, in their order."""
    ordered = pd.DataFrame({"method": methods}).merge(tidy)
    return ordered.groupby([*keys, "method"], sort=False, as_index=False)[value].mean()


def with_intervals(tidy: pd.DataFrame, keys: Sequence[str], value: str) -> pd.DataFrame:
    """Means with 95% t-intervals, over rows that are independent."""
    cells = tidy.groupby(list(keys), sort=False)[value].agg(["mean", "sem", "size"])
    half = cells["sem"] * stats.t.ppf(0.975, cells["size"] - 1)
    bounds = {"low": (cells["mean"] - half).clip(lower=0), "high": cells["mean"] + half}
    return pd.DataFrame({value: cells["mean"], **bounds}).reset_index()


def bars(tidy: pd.DataFrame, by: str, value: str, xlabel: str, digits: int = 3) -> Figure:
    """A panel for each ``by``, with a labelled bar for each method."""
    table = wide(tidy, ["method"], by, value)
    figure, axes_list = panels(
        [CONDITIONS.get(name, name) for name in table], 1 + 0.24 * len(table)
    )
    for axes, (_, column) in zip(axes_list, table.items(), strict=True):
        drawn = axes.barh(list(column.index), column, color=list(map(colour, column.index)))
        axes.bar_label(drawn, fmt=f"%.{digits}f", padding=2, fontsize=8)
        axes.set(xlabel=xlabel, ylim=(len(table) - 0.5, -0.5))
        axes.margins(x=0.35)
        axes.grid(False)
    return figure


def few_objects(errors: pd.DataFrame) -> pd.DataFrame:
    """The change in e_one from calibrating on a few objects, scored on the others."""
    rows = errors[errors["method"].str.startswith("change")]
    rows = rows.assign(objects=rows["method"].str.split().str[-1].astype(int))
    return rows.groupby(["dataset", "objects"], sort=False, as_index=False)["e_one"].mean()


def credal_gains(accuracies: pd.DataFrame) -> pd.DataFrame:
    """Each method's accuracy and gain over the classifiers alone, for each trial.

    Self-training is credited with its best classifier on each data set.
    """
    keys = ["corruption", "dataset"]
    mean = accuracies.groupby([*keys, "method", "classifier"])["accuracy"].transform("mean")
    best = mean == mean.groupby([accuracies[key] for key in (*keys, "method")]).transform("max")
    kept = accuracies[best | (accuracies["method"] != "self-training")]
    table = wide(kept, [*keys, "split"], "method", "accuracy")
    columns = {"accuracy": table.stack(), "gain": table.sub(table["alone"], axis=0).stack()}
    return pd.DataFrame(columns).dropna().reset_index()


def classifier_gains(accuracies: pd.DataFrame) -> pd.DataFrame:
    pair = accuracies[accuracies["method"].isin(["alone", "fused"])]
    table = wide(pair, ["dataset", "corruption", "classifier"], "method", "accuracy")
    return table.assign(gain=table["fused"] - table["alone"]).reset_index()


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
