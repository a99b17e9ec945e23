"""The benchmarks' groupings, tables and figures."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from evifuse.compendium.beyond.benchmark.findings import Findings, mean_interval
from evifuse.compendium.beyond.benchmark.label_rivals import FUSED, GIVEN, OWN_CLASSIFIER
from evifuse.compendium.beyond.benchmark.labels import COMPARED
from evifuse.datasets.layouts import INDEPENDENT
from evifuse.report.figures import legend_below, panels
from evifuse.report.output import Shown, p_value, say
from evifuse.report.style import BLACK, GREY, colour
from evifuse.report.tables import View, as_text, plain, wide

CONDITIONS = {"none": "clean", "missing": "missing cells", "label_noise": "noisy labels"}
ALL_INDEPENDENT = "independent"

_LEAST_SHARE = 0.005  # of the objects; an emptier band of confidence is mostly chance


def by_layout(results: pd.DataFrame) -> Findings:
    """The independent layouts together, then each layout."""
    present = list(results["layout"].unique())
    independent = [layout for layout in present if layout in INDEPENDENT]
    groups = {ALL_INDEPENDENT: independent} if len(independent) > 1 else {}
    ordered = sorted(present, key=lambda layout: layout not in INDEPENDENT)
    return Findings(results, "layout", groups | {layout: [layout] for layout in ordered})


def by_corruption(results: pd.DataFrame) -> Findings:
    groups = {CONDITIONS[name]: [name] for name in results["corruption"].unique()}
    return Findings(results[results["method"].isin(COMPARED)], "corruption", groups)


def summary_view(findings: Findings) -> View:
    """Means with their intervals; the lowest of each group in bold."""
    table = findings.summary().set_index([findings.setting, "method"])
    text, cells, bold = as_text(table), {}, {}
    for measure, heading in (("error", "error"), ("log_loss", "log loss")):
        cells[heading] = text[measure] + _interval(text[f"{measure}_low"], text[f"{measure}_high"])
        bold[heading] = table[measure] == table[measure].groupby(level=0).transform("min")
    return View(pd.DataFrame(cells), pd.DataFrame(bold))


def differences_view(findings: Findings) -> View:
    table = findings.differences().query("measure == 'error'")
    table = table.set_index([findings.setting, "rival"])
    text = as_text(table)
    cells = {
        "difference": text["difference"] + _interval(text["low"], text["high"]),
        "ratio": as_text((table["ours"] / table["theirs"]).to_frame(), 2)[0],
        "won–lost": text["wins"] + "–" + text["losses"],
        "Holm's p": table["holm"].map(p_value).astype(str),
    }
    return View(pd.DataFrame(cells))


def losses_view(losses: pd.DataFrame) -> View:
    names = {"ours": "our error", "rival": "best rival", "theirs": "its error"}
    return plain(losses.replace({"corruption": CONDITIONS}).rename(columns=names))


def headline(findings: Findings) -> Shown:
    """Our error beside that of the strongest other method, in each group."""
    errors = findings.differences().query("measure == 'error'")
    strongest = errors.loc[errors.groupby(findings.setting, sort=False)["theirs"].idxmin()]
    return say(
        *(
            f"{row[findings.setting].capitalize()}: {findings.ours} errs on {row['ours']:.1%}, and "
            f"the strongest other method, {row['rival']}, on {row['theirs']:.1%}. Ours is ahead on "
            f"{row['wins']} data sets and behind on {row['losses']} "
            f"(Holm's p = {p_value(row['holm'])})."
            for _, row in strongest.iterrows()
        )
    )


def draw_differences(axes: Axes, errors: pd.DataFrame, ours: str) -> None:
    """For each rival: a dot a data set, and the mean with its interval, in points."""
    leads = 100 * errors.drop(columns=ours).sub(errors[ours], axis=0)
    for position, (rival, lead) in enumerate(leads.items()):
        offsets = np.linspace(-0.2, 0.2, len(lead))
        axes.plot(lead, position + offsets, ".", color=colour(rival), alpha=0.7)
        mean, low, _ = mean_interval(lead)
        axes.errorbar(
            mean, position, xerr=np.nan_to_num(mean - low), fmt="D", color=BLACK, capsize=3
        )
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(leads.shape[1]), list(leads))
    axes.set(
        ylim=(leads.shape[1] - 0.5, -0.5),
        xlabel="its error less ours (points;\nthe scale shrinks beyond 5)",
    )
    # Linear near zero, where the close rivals are; a few data sets lie tens of points out.
    axes.set_xscale("symlog", linthresh=5, linscale=1.2)
    axes.xaxis.set_major_locator(FixedLocator([-20, -5, -2, 0, 2, 5, 20, 50]))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(False)


def differences_figure(findings: Findings) -> Figure:
    """A panel for each single setting."""
    groups = [name for name, settings in findings.groups.items() if len(settings) == 1]
    height = 1.0 + 0.26 * findings.results["method"].nunique()
    figure, axes_list = panels(groups, height, share=False, across=2)
    for axes, group in zip(axes_list, groups, strict=True):
        errors = findings.by_dataset(group)
        if findings.ours in errors and errors.shape[1] > 1:
            draw_differences(axes, errors, findings.ours)
    return figure


def reliability_figure(bands: pd.DataFrame) -> Figure:
    """On the diagonal, a method is right as often as it says."""
    figure, (axes,) = panels([""], 3.8)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    shown = bands[bands["share"] >= _LEAST_SHARE]
    for marker, (method, rows) in zip("os^vD", shown.groupby("method", sort=False), strict=False):
        style = {"marker": marker, "color": colour(method), "label": method, "gid": "entry"}
        axes.plot(rows["confidence"], rows["right"], **style)
    axes.set(xlabel="probability given to the predicted class", ylabel="share that is right")
    legend_below(figure, 3)
    return figure


def around_classifiers(results: pd.DataFrame) -> pd.DataFrame:
    """Each given classifier's error on each data set, alone and fused."""
    first = results[results["corruption"] == results["corruption"].iloc[0]]
    errors = wide(first, ["dataset"], "method", "error")
    pairs = {name: (name, f"fused {name}") for name in GIVEN}
    pairs["RidgeBayes, the default"] = (OWN_CLASSIFIER, FUSED)
    frames = {
        name: pd.DataFrame({"alone": errors[alone], "fused": errors[fused]})
        for name, (alone, fused) in pairs.items()
    }
    return pd.concat(frames, names=["classifier"]).reset_index()


def around_view(pairs: pd.DataFrame) -> View:
    change = (pairs["fused"] - pairs["alone"]).groupby(pairs["classifier"], sort=False)
    table = pairs.groupby("classifier", sort=False)[["alone", "fused"]].mean()
    table["worst change"] = change.max()
    table["on"] = pairs.loc[change.idxmax(), "dataset"].to_numpy()
    return plain(table)


def _interval(low: pd.Series, high: pd.Series) -> pd.Series:
    return (" [" + low + ", " + high + "]").where(high != "", "")
