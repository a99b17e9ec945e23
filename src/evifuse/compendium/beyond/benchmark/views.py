"""The benchmarks' tables and figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from evifuse.evaluation import Result
from evifuse.report.figures import box_plots, panels, reliability
from evifuse.report.output import Shown, p_value, say
from evifuse.report.style import styled
from evifuse.report.tables import HOLM, INTERVALS, View, as_text, plain, with_interval
from evifuse.report.wording import BLACK, GREY

DOTS = "A dot is a data set or, if there is only one, a repetition."
LEADS = (
    f"{DOTS} A diamond is their mean, with its 95% interval. Right of zero, the rival makes more "
    "mistakes."
)
RELIABILITY = (
    "Reliability diagram. The test cases are grouped by the probability of their predicted class. "
    "Below the diagonal a method is too confident, and above it too cautious. Vertical lines are "
    "95% intervals."
)


def ranking(result: Result, setting: str | None = None) -> pd.Series:
    """The mean errors, the lowest first. Those that differ only by rounding are equal."""
    return result.cases(setting).mean().round(12).sort_values(kind="stable")


def ranking_view(result: Result) -> View:
    return plain(100 * ranking(result).to_frame("wrong answers (%)"), digits=1)


def leads(result: Result) -> pd.DataFrame:
    """The differences, with the ``lead`` that the table and the figure show: positive is good."""
    return result.differences().eval("lead = theirs - ours")


def leads_view(result: Result) -> View:
    table = leads(result).query("measure == 'error'").set_index([result.varied, "rival"])
    points = 100 * pd.DataFrame(
        {"lead": table["lead"], "low": -table["high"], "high": -table["low"]}
    )
    cells = {
        "lead (points)": with_interval(points, "lead", "low", "high", 1),
        "won": table["wins"].astype(str),
        "lost": table["losses"].astype(str),
        "holm": table["holm"].map(p_value).astype(str),
    }
    key = (
        "The lead is the rival's error minus the control's, so a positive lead favours the "
        f"control. {INTERVALS} They are not corrected, so one may leave out zero although its test "
        f"is not significant. {HOLM}"
    )
    return View(pd.DataFrame(cells), key=key)


def losses_view(losses: pd.DataFrame) -> View:
    names = {"ours": "the control's error", "theirs": "the rival's error", "behind": "difference"}
    return plain(losses.rename(columns=names))


@styled
def draw_differences(axes: Axes, result: Result, setting: str | None = None) -> None:
    """For each rival: a dot a case, and the mean with its interval, in points."""
    errors, ours, words = result.cases(setting), result.control, result.words
    if ours not in errors or errors.shape[1] < 2:
        return
    leads = 100 * errors.drop(columns=ours).sub(errors[ours], axis=0)
    for position, (rival, lead) in enumerate(leads.items()):
        offsets = np.linspace(-0.2, 0.2, len(lead))
        axes.plot(lead, position + offsets, ".", color=words.colour(rival), alpha=0.7)
        mean, low, _ = result.interval(lead)
        axes.errorbar(
            mean, position, xerr=np.nan_to_num(mean - low), fmt="D", color=BLACK, capsize=3
        )
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(leads.shape[1]), list(map(words, leads)))
    axes.set(
        ylim=(leads.shape[1] - 0.5, -0.5),
        xlabel=f"lead of {words(ours)}\n(points; log scale\nbeyond ±5)",
    )
    # Linear near zero, where the close rivals are; a few data sets lie tens of points out.
    axes.set_xscale("symlog", linthresh=5, linscale=1.2)
    axes.xaxis.set_major_locator(FixedLocator([-30, -5, -2, 0, 2, 5, 30]))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.grid(False)


def differences_figure(result: Result) -> Figure:
    """A panel for each single setting."""
    groups = [name for name, settings in result.settings.items() if len(settings) == 1]
    height = 1.0 + 0.26 * result.scores["method"].nunique()
    figure, axes_list = panels(groups, height, share=False, across=2)
    for axes, group in zip(axes_list, groups, strict=True):
        draw_differences(axes, result, group)
    errors = result.differences().query(f"measure == 'error' and {result.varied} in @groups")
    figure.set_label(
        f"The mean lies right of zero in {(errors['difference'] < 0).sum()} of the {len(errors)} "
        "comparisons."
    )
    return figure


def reliability_figure(result: Result, bands: pd.DataFrame) -> Figure:
    labels = "probability given to the predicted class", "share that is right"
    return reliability(bands, *labels, result.words)


def boxes(result: Result) -> Figure:
    """A panel for each measure."""
    sources = {result.words(m): result.cases(measure=m) for m in ("error", "log_loss")}
    return box_plots(sources, "", "lower is better", result.words, share=False)


def coverage_view(table: pd.DataFrame) -> View:
    table = table.set_index("method")
    cells = as_text(table[["least", "set_size"]], 2).set_axis(
        ["the lowest share", "classes in a set"], axis=1
    )
    cells.insert(
        0, "share that holds the true class", with_interval(table, "covered", "low", "high")
    )
    return View(cells, key=INTERVALS)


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
