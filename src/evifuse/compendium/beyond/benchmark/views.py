"""The benchmarks' sentences, tables and figures."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, NullLocator

from evifuse.compendium.beyond.benchmark.grids import SuiteGrid
from evifuse.evaluation import Result
from evifuse.report.figures import box_plots, panels, reliability
from evifuse.report.output import Shown, in_words, labelled_p, p_value, say
from evifuse.report.style import styled
from evifuse.report.tables import View, as_text, plain, with_interval
from evifuse.report.wording import BLACK, GREY

_OPENINGS = {
    "independent": "Mean of the layouts in which no row is in two tables",
    "sites": "At the data's own sites",
}
DIFFERENCES = (
    "How much more each rival errs. A dot is a data set, and a diamond the mean with its 95% "
    "interval. Right of zero, the rival is worse."
)
RELIABILITY = (
    "Reliability diagram. Below the diagonal a method is too sure, and above it too modest. "
    "Vertical lines are 95% intervals over the data sets."
)


def differences_view(result: Result) -> View:
    table = result.differences().query("measure == 'error'")
    table = table.set_index([result.varied, "rival"])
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


def headline(result: Result) -> Shown:
    """Our error beside that of the strongest other method, in each group."""
    errors = result.differences().query("measure == 'error'")
    strongest = errors.loc[errors.groupby(result.varied, sort=False)["theirs"].idxmin()]

    def opening(setting: str) -> str:
        plain = (
            f"With the layout “{setting}”" if result.varied == "layout" else setting.capitalize()
        )
        return _OPENINGS.get(setting, plain)

    words, cases = result.words, "Data sets" if result.cases().index.name == "dataset" else "Draws"
    return say(
        *(
            f"{opening(row[result.varied])}: {words(result.control)} errs on "
            f"{row['ours']:.1%}, and the strongest other method ({words(row['rival'])}) on "
            f"{row['theirs']:.1%}. {cases} won: {row['wins']}; lost: {row['losses']} "
            f"({labelled_p(row['holm'])})."
            for _, row in strongest.iterrows()
        )
    )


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
        xlabel=f"its error less that of\n{words(ours)}\n(points; compressed beyond 5)",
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
    return figure


def reliability_figure(result: Result, bands: pd.DataFrame) -> Figure:
    return reliability(
        bands, "probability given to the predicted class", "share that is right", result.words
    )


def boxes(result: Result) -> Figure:
    """A panel for each measure."""
    sources = {result.words(m): result.cases(measure=m) for m in ("error", "log_loss")}
    return box_plots(sources, "", "in each case", result.words, share=False)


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


def data_used(grid: SuiteGrid, result: Result) -> Shown:
    names = result.scores["dataset"].unique()
    sampled = f"A data set of over {grid.max_rows:,} rows is sampled down to that."
    if grid.datasets is not None:
        return say(f"The data sets are {in_words(names)}. Draws of each: {grid.n_draws}. {sampled}")
    return say(
        f"No setting of evifuse's methods was tuned on these {len(names)} UCI data sets, but they "
        "are not untouched. A prototype of the local model and the product rule was scored on them "
        "once, and both defaults were changed after the results on them had been seen, and then "
        "run on them again. Those changes were chosen on development data. The federated model "
        f"was fixed before its first run here. Draws of each: {grid.n_draws}. {sampled}"
    )
