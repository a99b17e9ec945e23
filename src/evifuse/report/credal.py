"""The 2017 paper's layouts, figures and claims."""

from __future__ import annotations

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.claims import Claim, verdict
from evifuse.report.figures import box_plots, legend_below, panels
from evifuse.report.output import Shown, p_value, say
from evifuse.report.style import GREY, colour
from evifuse.report.tables import View, as_text, pivot, wide
from evifuse.stats import compare
from evifuse.studies.credal_tables import CELL

NOT_IN_COPY = "not in our copy"


def rates(table: pd.DataFrame) -> View:
    """Accuracy ± its standard deviation, with any printed rate in brackets."""
    rows = [key for key in CELL[:3] if table[key].nunique() > 1] + ["classifier"]
    ours = pivot(
        table.filter(regex="^(?!printed)"),
        rows,
        "clusterer",
        "accuracy",
        best="max",
        digits=1,
        mean_row=False,
    )
    spread = as_text(wide(table, rows, "clusterer", "sd"), 1)
    cells = ours.cells + (" ± " + spread).where(spread != "", "")
    if "printed_accuracy" in table:
        printed = as_text(wide(table, rows, "clusterer", "printed_accuracy"), 1)
        cells += (" (" + printed + ")").where(printed != "", "")
    assert ours.bold is not None
    ours.bold.loc[ours.bold.all(axis=1)] = False
    return View(cells, ours.bold)


def paper_layout(table: pd.DataFrame) -> View:
    """Our rates alone, as the paper sets them: each classifier, then its fusions."""
    columns = [key for key in CELL[:3] if table[key].nunique() > 1] or ["dataset"]
    accuracy = wide(table, ["classifier", "clusterer"], columns, "accuracy").round(2)
    groups = accuracy.groupby("classifier", sort=False)
    best = (accuracy == groups.transform("max")) & (accuracy > groups.transform("min"))
    return View(as_text(accuracy, 2), best)


def by_case(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Cases × clusterers tables of accuracy: ours, and the printed one if there is any."""
    names = {"ours": "accuracy", "printed": "printed_accuracy"}
    return {
        k: wide(table, CELL[:4], "clusterer", name) for k, name in names.items() if name in table
    }


def boxes(table: pd.DataFrame) -> Figure:
    """Accuracy before and after fusion: beside the printed, or for each corruption."""
    sources = by_case(table)
    if len(sources) == 1:
        parts = sources["ours"].groupby("corruption", sort=False)
        sources = {str(name).replace("_", " "): part for name, part in parts}
    return box_plots(sources, "clusterer", "accuracy (%)")


def gains(accuracy: pd.DataFrame) -> pd.Series:
    """Each case's mean gain from fusion, in points."""
    return accuracy.drop(columns="none").mean(axis=1) - accuracy["none"]


def summary(table: pd.DataFrame) -> Shown:
    gain = gains(by_case(table)["ours"])
    changed = table.loc[table["clusterer"] != "none", "changed"].mean()
    return say(
        f"Fusion changes accuracy by {gain.mean():+.2f} points on average, between "
        f"{gain.min():+.1f} and {gain.max():+.1f}. It stays within 0.2 points in "
        f"{(gain.abs() <= 0.2).sum()} of {len(gain)} cases, "
        f"and relabels {changed:.1f}% of the objects."
    )


def improvement_claim(claim: str, table: pd.DataFrame) -> Claim:
    accuracy = by_case(table)
    gain = gains(accuracy["ours"])
    p = compare(pd.DataFrame({"fused": gain, "alone": 0.0})).wilcoxon["fused"]["alone"]
    printed = (
        f"gain {gains(accuracy['printed']).mean():+.1f} points"
        if len(accuracy) > 1
        else NOT_IN_COPY
    )
    gained = gain.mean() > 0 and p < 0.05
    found = f"gain {gain.mean():+.1f} points (p = {p_value(p)})"
    return Claim(claim, printed, found, verdict(gained and gain.mean() >= 1, gained))


def table_1_claims(table: pd.DataFrame) -> list[Claim]:
    values = ["n_attributes", "n_classes"]
    equal = table[values].to_numpy() == table[[f"printed_{name}" for name in values]].to_numpy()
    found = f"{equal.sum()} of {equal.size} cells are equal"
    judged = verdict(equal.all(), equal.mean() > 0.5)
    return [Claim("The data sets have the stated sizes", f"{equal.size} cells", found, judged)]


def table_2_claims(table: pd.DataFrame) -> list[Claim]:
    unfused = table.query("clusterer == 'none'")
    close = (unfused["accuracy"] - unfused["printed_accuracy"]).abs() <= 5
    knn = close[unfused["classifier"] == "knn"]
    return [
        Claim(
            "The unfused rates can be reproduced",
            f"{len(close)} rates",
            f"{close.sum()} within 5 points; {knn.sum()} of {len(knn)} for k-NN",
            verdict(close.mean() >= 0.85, knn.all()),
        ),
        improvement_claim("Fusion raises accuracy on clean data", table),
    ]


def audit_claims(cells: pd.DataFrame) -> list[Claim]:
    perfect = (cells[["printed", "usable", "real_class"]] > 99.995).sum()
    cases = cells.groupby(["dataset", "classifier"])[["usable", "mechanism_2012"]].mean()
    lead = (cases["usable"] - cases["mechanism_2012"]).mean()
    p = compare(cases).wilcoxon["usable"]["mechanism_2012"]
    same = cells["as_without_clusters"].mean()
    return [
        Claim(
            "Fusion often reaches 100%",
            f"{perfect['printed']} of {len(cells)} cells",
            f"{perfect['usable']} cells; {perfect['real_class']} if the test labels are fed in",
            verdict(perfect["usable"] >= perfect["printed"] / 2, perfect["usable"] > 0),
        ),
        Claim(
            "The clustering contributes to the decision",
            "stated in the text",
            f"{same:.1f}% of decisions are the same without it",
            verdict(same < 95, same < 99),
        ),
        Claim(
            "The 2017 mechanism improves on the 2012 one",
            "stated in the text",
            f"lead {lead:+.1f} points (p = {p_value(p)})",
            verdict(lead >= 1 and p < 0.05, lead > 0 and p < 0.05),
        ),
    ]


def before_and_after(cells: pd.DataFrame) -> Figure:
    """Fused against unfused accuracy: printed, and under the two readings."""
    shown = {
        "printed": ("printed_unfused", "printed"),
        "ours, the usable reading": ("unfused", "usable"),
        "ours, fed the test labels": ("unfused", "real_class"),
    }
    figure, axes_list = panels(list(shown), 3.1)
    for axes, (before, after) in zip(axes_list, shown.values(), strict=True):
        axes.plot([20, 100], [20, 100], color=GREY, linewidth=0.8)
        for marker, (name, rows) in zip(
            "os^", cells.groupby("clusterer", sort=False), strict=False
        ):
            style = {"color": colour(name), "label": name, "gid": "entry", "fillstyle": "none"}
            axes.plot(rows[before], rows[after], marker, **style)
        axes.set_xlabel("unfused accuracy (%)")
    axes_list[0].set_ylabel("fused accuracy (%)")
    legend_below(figure)
    return figure
