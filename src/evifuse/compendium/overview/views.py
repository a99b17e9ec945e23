"""The headline and the figure of the first page."""

from __future__ import annotations

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.beyond.benchmark import label_rivals, table_rivals, views
from evifuse.report.figures import panels
from evifuse.report.output import Shown, say
from evifuse.report.scorecard import Results

_NOT_OWN = "This run did not judge every claim, so this page shows the committed results."


def _benchmarks(results: Results) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Data sets × methods: the errors on independent tables, and with few clean labels."""
    return (
        views.by_layout(results.read("beyond/benchmark")).by_dataset(),
        views.by_corruption(results.read("beyond/few_labels")).by_dataset(),
    )


def headline(results: Results) -> Shown:
    tables, labels = (errors.mean() for errors in _benchmarks(results))
    apart = tables[[table_rivals.VOTE, table_rivals.BEST_TABLE, "sum"]].idxmin()
    pooled = tables[[table_rivals.POOLED, table_rivals.POOLED_LOGISTIC]].idxmin()
    rival = labels[list(label_rivals.RIVALS)].idxmin()
    table_4 = results.read("dispersed/table_4").groupby("method").mean(numeric_only=True)
    rates = results.read("credal/table_2")
    by_fusion = rates.groupby(rates["clusterer"] != "none").mean(numeric_only=True)
    gain = by_fusion.loc[True] - by_fusion.loc[False]
    return say(
        "" if results.own else _NOT_OWN,
        f"On 20 untouched data sets, cut into independent tables, DispersedClassifier() errs on "
        f"{tables['default']:.1%} of the objects. The strongest rival that also shares no row, the "
        f"{apart}, errs on {tables[apart]:.1%}, and {pooled} on {tables[pooled]:.1%}.",
        f"With a tenth of the labels, CredalFusion() errs on {labels[label_rivals.FUSED]:.1%}, and "
        f"the strongest rival ({rival}) on {labels[rival]:.1%}.",
        f"2021, Table 4. The paper's network errs on {table_4['printed_e_one']['network']:.1%} of "
        f"the objects in print, and on {table_4['e_one']['network']:.1%} here; the sum rule errs "
        f"on {table_4['e_one']['sum']:.1%}. The network needs labelled, linked objects.",
        f"2017, Table 2. Fusion changes accuracy by {gain['printed_accuracy']:+.1f} points in "
        f"print, and by {gain['accuracy']:+.1f} here. The printed rates are consistent with the "
        "test labels having entered the method, though we cannot show what the authors did.",
    )


def overview(results: Results) -> Figure:
    """How much more each rival errs than our default: on each data set, and on average."""
    titles = ["DispersedClassifier()\non independent tables", "CredalFusion()\nwith few labels"]
    figure, axes_list = panels(titles, 3.2, share=False)
    for axes, errors in zip(axes_list, _benchmarks(results), strict=True):
        views.draw_differences(axes, errors, errors.columns[0])
    return figure
