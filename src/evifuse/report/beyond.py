"""Our own methods and studies: summaries, figures, and the claims that we make."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from evifuse.report.claims import Claim, verdict
from evifuse.report.dispersed import CASE
from evifuse.report.figures import legend_below, panels
from evifuse.report.output import p_value
from evifuse.report.style import colour
from evifuse.report.tables import wide
from evifuse.stats import compare
from evifuse.studies.beyond_credal import BASELINES
from evifuse.studies.published import printed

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


def dispersed_claims(errors: pd.DataFrame) -> list[Claim]:
    mean = errors.groupby("method")["e_one"].mean()
    theirs = printed("dispersed", 4).groupby("method")["e_one"].mean()
    aims = {
        "Without labelled test objects, the default reaches 0.125, and 0.65 × the sum rule": (
            "default",
            "sum",
            0.125,
        ),
        "Calibrated, it reaches 0.110, and 0.65 × the network": ("calibrated", "network", 0.110),
    }
    claims = [
        Claim(
            claim,
            f"{rival} {theirs[rival]:.3f}",
            f"{ours} {mean[ours]:.3f}, {rival} {mean[rival]:.3f}; "
            f"ratio {mean[ours] / mean[rival]:.2f}",
            verdict(mean[ours] <= min(aim, 0.65 * mean[rival]), mean[ours] < mean[rival]),
        )
        for claim, (ours, rival, aim) in aims.items()
    ]
    worst = mean.filter(like="change").max()
    found = f"largest mean change in e_one {worst:+.4f}"
    return [
        *claims,
        Claim(
            "Calibrating on few objects does no harm",
            "",
            found,
            verdict(worst < 0.002, worst < 0.01),
        ),
    ]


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


def credal_claims(gains: pd.DataFrame) -> list[Claim]:
    mean = wide(gains, ["corruption"], "method", "gain")
    aims = {
        "none": ("clean data", 6),
        "missing": ("30% of cells missing", 9),
        "label_noise": ("55% of labels redrawn", 10),
    }
    claims = [
        Claim(
            f"The repaired fusion gains {aim} points with {name}",
            "",
            f"gain {gain:+.1f} points",
            verdict(gain >= aim, gain > 0),
        )
        for key, (name, aim) in aims.items()
        for gain in [mean["fused"][key]]
    ]
    least = wide(gains, ["corruption", "dataset"], "method", "gain")["fused"].min()
    useless = mean["with shuffled clusters"].min()
    lead = (mean["fused"] - mean[BASELINES].max(axis=1)).min()
    return [
        *claims,
        Claim("No data set loses", "", f"smallest gain {least:+.1f} points", verdict(least >= 0)),
        Claim(
            "Useless clusters cost at most a point",
            "",
            f"at worst {useless:+.1f} points",
            verdict(useless >= -1),
        ),
        Claim(
            "It beats extra trees, label spreading and self-training",
            "",
            f"smallest lead {lead:+.1f} points",
            verdict(lead > 0),
        ),
    ]


def artificial_claims(curves: pd.DataFrame) -> list[Claim]:
    table = wide(curves, ["factor", "value"], "method", "e_one")
    claims = []
    for claim, ours, rivals in (
        (
            "The network beats the rules on harder artificial data",
            "network",
            ["sum", "vote", "evidence"],
        ),
        (
            "The default beats the rules there, without test labels",
            "default",
            ["sum", "vote", "evidence"],
        ),
        ("The default beats the network there", "default", ["network"]),
    ):
        wins = table[ours] < table[rivals].min(axis=1)
        found = f"lower mean e_one at {wins.sum()} of {len(wins)} points"
        claims.append(Claim(claim, "", found, verdict(wins.mean() >= 0.9, wins.mean() >= 0.5)))
    return claims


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


def network_claims(
    activations: pd.DataFrame, widths: pd.DataFrame, ambiguous: pd.DataFrame
) -> list[Claim]:
    by_activation = wide(activations, CASE, "activation", "e")
    best = by_activation.mean().drop("relu").idxmin()
    ahead = by_activation[best].mean() < by_activation["relu"].mean()
    p = compare(by_activation).holm["relu"][best]
    span = wide(widths, ["inputs"], "hidden_ratio", "e").apply(lambda e: e.max() - e.min(), axis=1)
    sets = ambiguous.groupby("threshold")[["e", "d_mean"]].mean()
    one, many = sets.loc[1.0], sets.loc[0.1]
    return [
        Claim(
            "Another activation beats ReLU",
            "",
            f"{best} {by_activation[best].mean():.3f}, relu {by_activation['relu'].mean():.3f} "
            f"(Holm's p = {p_value(p)})",
            verdict(ahead and p < 0.05, ahead),
        ),
        Claim(
            "The width hardly matters once the inputs are scaled",
            "",
            f"the widths' mean errors span {span['scaled']:.3f}, "
            f"against {span['raw']:.3f} on raw inputs",
            verdict(span["scaled"] < 0.01, span["scaled"] < span["raw"] / 2),
        ),
        Claim(
            "Ambiguous answers cut the error by a third, with under two classes an answer",
            "",
            f"e falls from {one['e']:.3f} to {many['e']:.3f} at a set size of {many['d_mean']:.2f}",
            verdict(many["e"] <= one["e"] * 2 / 3 and many["d_mean"] < 2, many["e"] < one["e"]),
        ),
    ]
