"""The comparison on a user's tables as sentences, tables and figures."""

import re

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.own_data.findings import MEASURES, Findings
from evifuse.compendium.own_data.outcomes import BALANCED
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.compendium.wording import words
from evifuse.errors import listing
from evifuse.evaluation.table_rivals import POOLED
from evifuse.report import figures
from evifuse.report.claims import LEVEL
from evifuse.report.output import Shown, in_words, p_value, say
from evifuse.report.tables import View, interval_cells, with_interval
from evifuse.stats import bands, share_interval

_MOST_COLUMNS = 60  # that the table of what was read shows; its file has them all
_MOST_CLASSES = 12  # likewise, of the table of sensitivities


def protocol(sources: Sources, grid: ResplitGrid) -> Shown:
    """What was decided in reading, and how the methods are tested."""
    lines = [f"{data.name}: {'; '.join(_decisions(data.report()))}." for data in sources.datasets]
    lines += sources.alignment
    n_used, n_rows = len(sources.data.y), sum(len(data.y) for data in sources.datasets)
    if n_used < n_rows:
        lines.append(f"A stratified sample of {n_used:,} of the {n_rows:,} rows is used.")
    if sources.is_one_table:
        lines.append(
            f"For the rules, its columns are dispersed over {in_words(grid.n_tables)} tables."
        )
    if sources.with_test is not None:
        lines.append(
            "The methods are fitted on the whole tables, and tested on "
            f"{sources.class_sizes.sum():,} complete objects. Intervals and tests come from a "
            "bootstrap of those objects."
        )
        if (n_people := sources.people["person"].nunique()) < sources.class_sizes.sum():
            lines.append(f"They are of {n_people:,} people, and the intervals count those.")
    if sources.with_test is None or not sources.is_one_table:
        lines.append(
            f"Each of {grid.repeats} random splits holds out {grid.test_share:.0%} of each table's "
            "rows. Splits share objects, so their intervals and tests have Nadeau and Bengio's "
            "correction."
        )
        if sources.data.groups is not None:
            lines += _grouping(sources)
        elif not sources.is_one_table:
            lines.append(
                "No identifier links the tables. If they describe the same objects, "
                "the errors are too low."
            )
    return say(*lines)


def _grouping(sources: Sources) -> list[str]:
    shown = (data.visits for data in (*sources.datasets, sources.data))
    names = dict.fromkeys(str(column.name) for column in shown if column is not None)
    lines = [
        f"Rows with the same {name!r} are nearly equal in the other columns, so they are taken "
        "as one person's, and stay on one side of each split."
        for name in names
    ]
    ids = [name for data in sources.datasets if data.ids is not None for name in data.ids]
    named = f" ({listing(dict.fromkeys(ids))})" if ids else ""
    return lines or [f"Rows with the same identifier{named} stay on one side of each split."]


def _decisions(notes: list[str]) -> list[str]:
    """Without the lists of columns, which stand in a table."""
    return [note for note in notes if not re.match(r"\d+ (numeric|date|nominal|ordered):", note)]


def columns_read(sources: Sources) -> pd.DataFrame:
    """Each column of each file: its role, its type, its gaps and its values."""
    rows = []
    for data in sources.datasets:
        for column in data.columns:
            values = data.y if column.role == "target" else data.X.get(column.label)
            role = {"feature": "attribute", "target": "class", "id": "identifier"}.get(
                column.role, "left out"
            )
            kind = {"numeric": "number", "date": "date"}.get(column.type, f"{column.type} category")
            facts = (
                ("", "")
                if values is None
                else (f"{values.isna().mean():.0%}", _values(values.dropna()))
            )
            rows.append((data.name, column.label, role, kind.removeprefix("nominal "), *facts))
    return pd.DataFrame(rows, columns=["file", "column", "role", "read as", "missing", "values"])


def _values(values: pd.Series) -> str:
    if values.empty:
        return ""
    if values.dtype.kind == "M":
        return f"{values.min():%Y-%m-%d} to {values.max():%Y-%m-%d}"
    if values.dtype.kind in "fiu":
        return f"{values.min():.4g} to {values.max():.4g}"
    return listing(values.value_counts().index, 4)


def columns_view(columns: pd.DataFrame) -> View:
    return View(
        columns.groupby("file", sort=False).head(_MOST_COLUMNS).set_index(["file", "column"])
    )


def summary_view(findings: Findings) -> View:
    table = findings.summary().set_index("method")
    cells = interval_cells(table, MEASURES)
    # Whether two methods' own intervals overlap is not what the paired test asks.
    others = cells.index != findings.best
    cells.loc[others, findings.criterion] = table[findings.criterion].map("{:.3f}".format)
    paired = interval_cells(table[others], ["difference"])["difference"]
    cells[f"{words(findings.criterion)} less the bold"] = paired.reindex(cells.index, fill_value="")
    cells["Holm's p against the bold"] = (
        table["p_against_best"].map(p_value, na_action="ignore").fillna("")
    )
    bold = pd.DataFrame(False, cells.index, cells.columns)
    bold.loc[findings.best, findings.criterion] = True
    return View(cells, bold)


def differences_figure(findings: Findings) -> Figure:
    order = [name for name in findings.summary()["method"] if name != findings.best]
    table = 100 * findings.differences(findings.best).loc[order].rename(
        columns={"mean": "estimate"}
    )
    return figures.forest(
        {"": table},
        f"its {words(findings.criterion)} less that of {words(findings.best)} (points)",
        words,
    )


def sensitivity_view(found: pd.DataFrame, methods: pd.Series) -> View:
    """The rarest classes first."""
    text = found.assign(text=with_interval(found, "sensitivity", "low", "high", 2))
    cells = text.pivot(index="method", columns="class", values="text").fillna("")
    return View(cells.loc[methods, found["class"].unique()[:_MOST_CLASSES]])


def reliability_figure(findings: Findings) -> Figure:
    """Of two classes, for the rarer one; of more, for all of them together."""
    sizes, classes = findings.sources.class_sizes, findings.data.classes
    chosen = classes == sizes.idxmin() if len(classes) == 2 else slice(None)
    frames = []
    for method in (findings.best.removesuffix(BALANCED), *[POOLED] * findings.sources.can_rank):
        said = np.vstack([own.answer.probabilities for own in findings.judged[method].values()])
        is_true = findings.decisions(method)["true"].to_numpy(object)[:, None] == classes
        n, claimed, right = bands(said[:, chosen].ravel(), is_true[:, chosen].ravel())
        repeats = len(said) / len(findings.sources.people)  # tests of each person
        share = right[n > 0] / n[n > 0]
        low, high = share_interval(share, n[n > 0] / max(repeats, 1))
        band = {"confidence": claimed[n > 0] / n[n > 0], "right": share, "low": low, "high": high}
        frames.append(pd.DataFrame({"method": method, **band}))
    which = repr(str(sizes.idxmin())) if len(classes) == 2 else "a class"
    return figures.reliability(
        pd.concat(frames), f"probability given to {which}", "share truly of that class", words
    )


def confusion_matrix(findings: Findings) -> pd.DataFrame:
    counts = findings.confusion()
    classes = sorted({*counts["true"], *counts["predicted"]})
    matrix = counts.pivot_table("count", "true", "predicted", "sum", 0)
    return matrix.reindex(index=classes, columns=classes, fill_value=0)


def site_answers(sites: pd.DataFrame) -> pd.Series:
    clear = sites["holm"] < LEVEL
    answers = [sites["shared_columns"] == 0, clear & (sites["gain"] > 0), clear]
    return pd.Series(
        np.select(answers, ["no column in common", "yes", "no, it harms"], "no clear difference"),
        sites.index,
    )


def sites_view(sites: pd.DataFrame) -> View:
    cells = {
        "rows": sites["rows"].astype(str),
        "columns that others have": sites["shared_columns"].astype(str),
        "alone": sites["alone"].map("{:.3f}".format),
        "fused": sites["fused"].map("{:.3f}".format),
        "gain": with_interval(sites, "gain", "low", "high"),
        "holm": sites["holm"].map(p_value),
        "does fusing help?": site_answers(sites),
    }
    return View(pd.DataFrame(cells).set_axis(pd.Index(sites["table"], name="table")))


def sites_figure(sites: pd.DataFrame, criterion: str) -> Figure:
    gains = 100 * sites.set_index("table")[["gain", "low", "high"]].rename(
        columns={"gain": "estimate"}
    )
    return figures.forest(
        {"": gains.rename(index="{} ".format)},
        f"improvement by fusing (points of {words(criterion)})",
    )
