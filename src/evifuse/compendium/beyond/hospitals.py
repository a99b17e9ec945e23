"""Four hospitals' own tables, compared as a user's would be."""

from __future__ import annotations

import pandas as pd

from evifuse.compendium.own_data.resplits import ResplitGrid, Sources
from evifuse.report.tables import View, as_text, wide
from evifuse.running.parameters import Several, SeveralRepeats


class HospitalGrid(ResplitGrid):
    files: Several[str] = ("heart",)
    repeats: SeveralRepeats = 10


def table_profiles(sources: Sources) -> pd.DataFrame:
    """Each table's size, gaps and class shares."""
    return pd.DataFrame(
        {"table": name, "rows": len(table)}
        | {"missing": table.drop(columns=sources.target).isna().mean(axis=None)}
        | table[sources.target].value_counts(normalize=True).sort_index().to_dict()
        for name, table in sources.tables.items()
    )


def errors_by_origin(counts: pd.DataFrame) -> pd.DataFrame:
    """Each method's error on the test objects of each table."""
    wrong = counts.assign(wrong=counts["count"] * (counts["true"] != counts["predicted"]))
    totals = wrong.groupby(["method", "origin"], sort=False)[["wrong", "count"]].sum()
    return (totals["wrong"] / totals["count"]).rename("error").reset_index()


def origin_view(errors: pd.DataFrame) -> View:
    table = wide(errors, ["method"], "origin", "error")
    return View(as_text(table), table.round(3) == table.round(3).min())
