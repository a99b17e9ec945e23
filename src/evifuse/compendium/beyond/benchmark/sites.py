"""Does joining help a site, and by how much?"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.evaluation import Result
from evifuse.evaluation.table_rivals import ALONE
from evifuse.report.figures import panels
from evifuse.report.output import Shown, in_words, say
from evifuse.report.style import styled
from evifuse.report.tables import INTERVALS, View, as_text, wide, with_interval
from evifuse.report.wording import BLACK, GREY, INDIGO
from evifuse.stats import mean_interval

_SITE = ["dataset", "site"]


def gains(result: Result) -> pd.DataFrame:
    """For each site, its log loss and error alone and with the control, paired by repetition."""
    scores, rows = result.site_scores, []
    assert scores is not None
    for (dataset, site), own in scores.groupby(_SITE, sort=False):
        losses, errors = (wide(own, ["draw"], "method", name) for name in ("log_loss", "error"))
        gain = mean_interval(losses[ALONE] - losses[result.control], result.test_share)
        means = (
            table[method].mean() for table in (losses, errors) for method in (ALONE, result.control)
        )
        rows.append((dataset, site, round(own["objects"].mean()), *means, *gain))
    means_of = ["log_loss_alone", "log_loss_joined", "error_alone", "error_joined"]
    return pd.DataFrame(rows, columns=[*_SITE, "test_objects", *means_of, "gain", "low", "high"])


def by_dataset(result: Result, each: pd.DataFrame) -> pd.DataFrame:
    """How many of its sites gain, and the gain on all their test objects together."""
    rows = []
    for dataset, own in each.groupby("dataset", sort=False):
        losses = wide(result.scores.query("dataset == @dataset"), ["draw"], "method", "log_loss")
        alone, joined = losses[ALONE], losses[result.control]
        counts = len(own), (own["gain"] > 0).sum()
        gain = mean_interval(alone - joined, result.test_share)
        rows.append((dataset, *counts, alone.mean(), joined.mean(), *gain))
    columns = ["dataset", "sites", "helped", "log_loss_alone", "log_loss_joined"]
    return pd.DataFrame(rows, columns=[*columns, "gain", "low", "high"])


def view(table: pd.DataFrame) -> View:
    """Of either table."""
    table = table.set_index([name for name in _SITE if name in table])
    cells = as_text(table.drop(columns=["gain", "low", "high"]))
    cells["gain in log loss"] = with_interval(table, "gain", "low", "high")
    cells = cells.rename(columns=lambda name: name.replace("_", " "))
    is_clear = (table["low"] > 0) | (table["high"] < 0)
    bold = pd.DataFrame({name: is_clear & name.startswith("gain") for name in cells})
    return View(cells, bold, f"{INTERVALS} Bold marks a gain whose interval leaves out zero.")


def answer(each: pd.DataFrame, datasets: pd.DataFrame) -> Shown:
    changes = (datasets["log_loss_joined"] / datasets["log_loss_alone"] - 1).set_axis(
        datasets["dataset"]
    )
    worse = [f"{name} (by {change:.1%})" for name, change in changes[changes > 0].items()]
    helped = each["gain"] > 0
    return say(
        f"Joining lowers the log loss at {helped.sum()} of the {len(each)} sites "
        f"({helped.mean():.0%}). A single site has few test objects, so its own gain is seldom "
        f"certain: the 95% interval lies above zero at {(each['low'] > 0).sum()} sites, and below "
        f"it at {(each['high'] < 0).sum()}.",
        f"Over a whole data set, the log loss changes by {changes.mean():+.1%} on average, and by "
        f"{changes.min():+.1%} at best ({changes.idxmin()}). "
        + (f"It rises on {in_words(worse)}." if worse else "It rises on none."),
    )


@styled
def figure(each: pd.DataFrame, datasets: pd.DataFrame) -> Figure:
    drawn, (axes,) = panels([""], 1.0 + 0.32 * len(datasets))
    for position, row in enumerate(datasets.itertuples()):
        own = each.loc[each["dataset"] == row.dataset, "gain"]
        axes.plot(own, position + np.linspace(-0.2, 0.2, len(own)), ".", color=INDIGO, alpha=0.6)
        reach = np.nan_to_num(row.high - row.gain)
        axes.errorbar(row.gain, position, xerr=reach, fmt="D", color=BLACK, capsize=3)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(len(datasets)), datasets["dataset"])
    axes.set(ylim=(len(datasets) - 0.5, -0.5), xlabel="log loss alone minus log loss after joining")
    axes.grid(False)
    drawn.set_label(f"It helps {(each['gain'] > 0).sum()} of the {len(each)} sites.")
    return drawn
