"""The benchmarks' groupings, tables and figures."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from evifuse.compendium.beyond.benchmark.findings import MEASURES, Findings
from evifuse.compendium.beyond.benchmark.label_rivals import FUSED, GIVEN, OWN_CLASSIFIER
from evifuse.compendium.beyond.benchmark.labels import COMPARED
from evifuse.compendium.beyond.benchmark.suite import SuiteGrid
from evifuse.datasets.layouts import INDEPENDENT, LAYOUTS
from evifuse.report.figures import box_plots, panels, reliability
from evifuse.report.output import Shown, in_words, labelled_p, p_value, say
from evifuse.report.style import BLACK, GREY, colour
from evifuse.report.tables import View, as_text, plain, wide, with_interval
from evifuse.report.wording import words
from evifuse.stats import mean_interval

CONDITIONS = {"none": "clean", "missing": "missing cells", "label_noise": "noisy labels"}
ALL_INDEPENDENT = "independent"

DIFFERENCES = (
    "How much more each rival errs. A dot is a data set, and a diamond the mean with its 95% "
    "interval. Right of zero, the rival is worse."
)
RELIABILITY = (
    "Reliability diagram. Below the diagonal a method is too sure, and above it too modest. "
    "Vertical lines are 95% intervals over the data sets."
)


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
    cells, bold = {}, {}
    for measure, heading in (("error", "error"), ("log_loss", "log loss")):
        cells[heading] = with_interval(table, measure, f"{measure}_low", f"{measure}_high")
        bold[heading] = table[measure] == table[measure].groupby(level=0).transform("min")
    return View(pd.DataFrame(cells), pd.DataFrame(bold))


def differences_view(findings: Findings) -> View:
    table = findings.differences().query("measure == 'error'")
    table = table.set_index([findings.setting, "rival"])
    text = as_text(table)
    cells = {
        "difference": with_interval(table, "difference", "low", "high"),
        "ratio": as_text((table["ours"] / table["theirs"]).to_frame(), 2)[0],
        "won–lost": text["wins"] + "–" + text["losses"],
        "Holm's p, against the control": table["holm_control"].map(p_value).astype(str),
        "Holm's p, of all pairs": table["holm"].map(p_value).astype(str),
    }
    return View(pd.DataFrame(cells))


def losses_view(losses: pd.DataFrame) -> View:
    return plain(losses.rename(columns={"ours": "error", "theirs": "the rival's"}))


def headline(findings: Findings) -> Shown:
    """Our error beside that of the strongest other method, in each group."""
    errors = findings.differences().query("measure == 'error'")
    strongest = errors.loc[errors.groupby(findings.setting, sort=False)["theirs"].idxmin()]
    layouts = {str(name): f"With the layout “{name}”" for name in LAYOUTS}
    layouts[ALL_INDEPENDENT] = "Mean of the layouts in which no row is in two tables"
    openings = layouts | {name: name.capitalize() for name in CONDITIONS.values()}
    return say(
        *(
            f"{openings[row[findings.setting]]}: {words(findings.ours)} errs on "
            f"{row['ours']:.1%}, and the strongest other method ({words(row['rival'])}) on "
            f"{row['theirs']:.1%}. Data sets won: {row['wins']}; lost: {row['losses']} "
            f"({labelled_p(row['holm'])})."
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
    axes.set_yticks(range(leads.shape[1]), list(map(words, leads)))
    axes.set(
        ylim=(leads.shape[1] - 0.5, -0.5),
        xlabel=f"its error less that of\n{words(ours)}\n(points; compressed beyond 5)",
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
    return reliability(bands, "probability given to the predicted class", "share that is right")


def boxes(findings: Findings) -> Figure:
    """A panel for each measure."""
    return box_plots(
        {words(m): findings.by_dataset(measure=m) for m in MEASURES},
        "",
        "on each data set",
        share=False,
    )


def coverage_view(table: pd.DataFrame) -> View:
    table = table.set_index("method")
    cells = {"true class inside": with_interval(table, "covered", "low", "high")}
    return View(
        pd.DataFrame(cells).join(
            as_text(table[["least", "set_size"]], 2).set_axis(
                ["on the worst data set", "classes in a set"], axis=1
            )
        )
    )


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


def damage(train_share: float, missing_share: float, noise_share: float) -> Shown:
    return say(
        f"{train_share:.0%} of the rows have a label. With missing cells, {missing_share:.0%} of "
        f"all cells are removed; with noisy labels, {noise_share:.0%} of the labels are redrawn."
    )


def data_used(grid: SuiteGrid, findings: Findings) -> Shown:
    names = findings.results["dataset"].unique()
    sampled = f"A data set of over {grid.max_rows:,} rows is sampled down to that."
    if grid.datasets is not None:
        return say(f"The data sets are {in_words(names)}. Draws of each: {grid.repeats}. {sampled}")
    return say(
        f"The {len(names)} UCI data sets played no part in making evifuse's methods, which were "
        f"frozen before they first saw them. Each has {grid.repeats} draws. {sampled}"
    )
