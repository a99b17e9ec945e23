"""The 2017 paper's claims."""

from __future__ import annotations

import pandas as pd

from evifuse.compendium.credal_2017.views import by_case, gains
from evifuse.report.claims import Claim, verdict
from evifuse.report.output import p_value
from evifuse.stats import compare

NOT_IN_COPY = "not in our copy"


def improvement(claim: str, table: pd.DataFrame) -> Claim:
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


def table_1(table: pd.DataFrame) -> list[Claim]:
    values = ["n_attributes", "n_classes"]
    equal = table[values].to_numpy() == table[[f"printed_{name}" for name in values]].to_numpy()
    found = f"{equal.sum()} of {equal.size} cells are equal"
    judged = verdict(equal.all(), equal.mean() > 0.5)
    return [Claim("The data sets have the stated sizes", f"{equal.size} cells", found, judged)]


def table_2(table: pd.DataFrame) -> list[Claim]:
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
        improvement("Fusion raises accuracy on clean data", table),
    ]


def audit(cells: pd.DataFrame) -> list[Claim]:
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
