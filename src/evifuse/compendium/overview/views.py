"""The headline and the figure of the first page."""

from __future__ import annotations

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.figures import legend_below, panels
from evifuse.report.output import Shown, say
from evifuse.report.scorecard import Results
from evifuse.report.style import BLACK, colour

_NOT_OWN = "This run did not judge every claim, so this page shows the committed results."


def _means(results: Results) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    """Each method's error in Table 4 and in our study, and the gain in 2017's Table 2."""
    table_4 = results.read("dispersed/table_4").groupby("method").mean(numeric_only=True)
    ours = results.read("beyond/dispersed").groupby("method")["e_one"].mean()
    rates = results.read("credal/table_2")
    by_fusion = rates.groupby(rates["clusterer"] != "none").mean(numeric_only=True)
    return table_4, ours, by_fusion.loc[True] - by_fusion.loc[False]


def headline(results: Results) -> Shown:
    table_4, ours, gain = _means(results)
    repaired = results.read("beyond/credal").groupby("corruption")["gain"].mean()
    return say(
        "" if results.own else _NOT_OWN,
        f"2021. The paper's network errs on {table_4['printed_e_one']['network']:.1%} of the "
        f"objects in print, and on {table_4['e_one']['network']:.1%} here; the sum rule errs "
        f"on {table_4['e_one']['sum']:.1%}. But the network learns from labelled test objects. "
        f"DispersedClassifier() needs none and errs on {ours['default']:.1%}, or on "
        f"{ours['calibrated']:.1%} when it gets them.",
        f"2017. Fusion changes accuracy by {gain['printed_accuracy']:+.1f} points in print, "
        f"and by {gain['accuracy']:+.1f} here. The printed rates are consistent with the test "
        "labels having entered the method. CredalFusion(classifier) repairs the idea, for "
        f"{repaired['none']:+.1f} points on clean data and {repaired['label_noise']:+.1f} with "
        "noisy labels.",
    )


def overview(results: Results) -> Figure:
    """Each paper's printed figure, our reproduction, and our own method."""
    figure, (left, right) = panels(
        ["2021: dispersed tables", "2017: classifier and clustering"], 2.7, share=False
    )
    table_4, ours, gain = _means(results)
    repaired = results.read("beyond/credal").query("corruption == 'none'")["gain"].mean()
    errors = {
        "sum rule": (ours["sum"], table_4["printed_e_one"]["sum"], "sum"),
        "the paper's network*": (
            ours["network"],
            table_4["printed_e_one"]["network"],
            "network",
        ),
        "evifuse": (ours["default"], None, "default"),
        "evifuse, calibrated*": (ours["calibrated"], None, "calibrated"),
    }
    gains = {
        "the paper's fusion": (gain["accuracy"], gain["printed_accuracy"], "fcm"),
        "evifuse": (repaired, None, "fused"),
    }
    for axes, rows, digits in ((left, errors, "{:.3f}"), (right, gains, "{:+.1f}")):
        for label, (value, printed, method) in rows.items():
            bar = axes.barh(label, value, 0.62, color=colour(method))
            inside = {"label_type": "center", "color": "white"} if axes is left else {"padding": 3}
            axes.bar_label(bar, [digits.format(value)], **inside)
            if printed is not None:
                axes.plot(
                    printed,
                    label,
                    "x",
                    color=BLACK,
                    ms=7,
                    label="printed in the paper",
                    gid="entry",
                )
        axes.invert_yaxis()
        axes.grid(False)
    left.set_xlabel("error (lower is better)\n* uses labelled test objects")
    right.set(xlabel="gain in accuracy (points)", xlim=(-4.5, None), ylim=(2.2, -1.2))
    legend_below(figure)
    return figure
