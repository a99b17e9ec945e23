"""The article's tables and figures of results."""

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.beyond.benchmark.views import draw_differences
from evifuse.compendium.overview.results import Results
from evifuse.compendium.wording import words
from evifuse.evaluation import Result, label_rivals
from evifuse.report.figures import forest, panels
from evifuse.report.tables import View, pivot


def errors_2021(results: Results) -> View:
    """Table 4, averaged over the numbers of local tables."""
    table = results.read("dispersed/table_4")
    table[["e_one", "printed_e_one"]] *= 100
    return pivot(table, ["dataset"], "method", "e_one", digits=1)


def network_leads(results: Results) -> Figure:
    leads = results.read("dispersed/table_4_leads").set_index("dataset")
    by_ties = {str(ties): own for ties, own in leads.groupby("ties", sort=False)}
    figure = forest(by_ties, "the network's lead over the sum rule (points)")
    figure.set_label("")  # the text beside it says more
    return figure


def accuracies_2017(results: Results) -> View:
    """Table 2, averaged over the classifiers and the clusterers, and the audit's reading."""
    cells = results.read("credal/audit")
    columns = {
        "classifier alone": ("unfused", "printed_unfused"),
        "fused": ("usable", "printed"),
        "fused, given the test labels": ("real_class", None),
    }
    tidy = pd.concat(
        cells[["dataset"]].assign(way=name, rate=cells[ours], printed_rate=cells.get(printed))
        for name, (ours, printed) in columns.items()
    ).astype({"printed_rate": float})
    view = pivot(tidy, ["dataset"], "way", "rate", best=None, digits=1)
    return View(view.cells.rename_axis(columns=None), key=view.key)


def benchmarks(results: Results) -> list[Result]:
    """On local tables, and with few labels."""
    scores = (results.read(f"beyond/{name}") for name in ("benchmark", "few_labels"))
    ours = "federated", label_rivals.FUSED
    return [Result(own, control, words=words) for own, control in zip(scores, ours, strict=True)]


def overview(results: Results) -> Figure:
    """Our lead over each rival: on each data set, and on average."""
    figure, axes_list = panels(["Tables held apart", "Few labels"], 3.4, share=False)
    for axes, result in zip(axes_list, benchmarks(results), strict=True):
        draw_differences(axes, result)
    return figure
