"""The comparison on a user's tables as sentences, tables and figures."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.own_data.findings import MEASURES, Findings
from evifuse.compendium.own_data.outcomes import BALANCED
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.compendium.own_data.wording import words
from evifuse.errors import listing
from evifuse.evaluation.table_rivals import POOLED
from evifuse.report import figures
from evifuse.report.claims import LEVEL, UNCLEAR
from evifuse.report.output import Shown, in_words, p_value, say
from evifuse.report.tables import INTERVALS, View, interval_cells, with_interval
from evifuse.stats import bands, share_interval
from evifuse.tabular import fold

HELPS, HARMS, UNRELATED = "yes", "no, it harms", "no column in common"
_CHANCE = (
    "The p-value tells whether a difference could be chance: below 0.05, that is unlikely. It "
    "allows for the number of comparisons (Holm's correction), as do the differences' intervals."
)
_ROLES = {"feature": "attribute", "target": "class", "id": "identifier"}
_MOST_COLUMNS = 60  # that the table of what was read shows; its file has them all
_MOST_CLASSES = 12  # likewise, of the table of sensitivities


def protocol(sources: Sources, grid: ResplitGrid) -> Shown:
    """What was decided in reading, and how the methods are tested."""
    lines = [f"{data.name}: {'; '.join(_decisions(data.report()))}." for data in sources.datasets]
    if (test := sources.test) is not None:
        notes = "".join(f"; {note}" for note in test.notes)
        lines.append(f"{test.name}, the test file: {len(test.y):,} rows with a class{notes}.")
    lines += sources.alignment
    n_used, n_rows = len(sources.data.y), sum(len(data.y) for data in sources.datasets)
    if n_used < n_rows:
        lines.append(f"A stratified sample of {n_used:,} of the {n_rows:,} rows is used.")
    if sources.is_one_table:
        lines.append(
            "To try the ways of combining tables, its columns are shared out among "
            f"{in_words(grid.n_tables)} tables."
        )
    if sources.with_test is not None:
        lines.append(
            "The methods are fitted on the whole tables, and tested on "
            f"{sources.class_sizes.sum():,} cases of the test file. The intervals and tests come "
            "from a bootstrap of those cases."
        )
        if (n_people := sources.people["person"].nunique()) < sources.class_sizes.sum():
            lines.append(f"They are of {n_people:,} people, and the intervals count those.")
    if sources.with_test is None or not sources.is_one_table:
        lines.append(
            f"We set aside a random {grid.test_share:.0%} of each table's rows as test cases, and "
            f"fit the methods on the rest. This is repeated {grid.repeats} times. The repetitions "
            "share cases, which the intervals and tests allow for (Nadeau and Bengio's correction)."
        )
        if sources.data.groups is not None:
            lines += _grouping(sources)
        elif not sources.is_one_table:
            lines.append(
                "No identifier links the tables. If they describe the same cases, "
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
    """Each column of each file: its role, its type, its missing share and its values."""
    rows, kinds = [], {}
    for data in sources.datasets:
        for column in data.columns:
            values = data.y if column.role == "target" else data.X.get(column.label)
            role = _ROLES.get(column.role, "left out")
            kind = {"numeric": "number", "date": "date"}.get(column.type, f"{column.type} category")
            kinds[fold(column.label)] = role, kind.removeprefix("nominal ")
            rows.append((data.name, column.label, *kinds[fold(column.label)], *_facts(values)))
    if (test := sources.test) is not None:  # its columns are read as those of the tables
        for name, values in pd.concat([test.X, test.y], axis=1).items():
            rows.append(
                (test.name, name, *kinds.get(fold(name), ("left out", "")), *_facts(values))
            )
    return pd.DataFrame(rows, columns=["file", "column", "role", "read as", "missing", "values"])


def _facts(values: pd.Series | None) -> tuple[str, str]:
    return ("", "") if values is None else (f"{values.isna().mean():.0%}", _values(values.dropna()))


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
    cells, criterion = _percentages(table, MEASURES[:2]), findings.criterion
    cells["auc"] = interval_cells(table, ["auc"])["auc"]
    # Whether two methods' own intervals overlap is not what the paired test asks.
    others = cells.index != findings.best
    cells.loc[others, criterion] = table[criterion].map(lambda share: f"{100 * share:.1f}")
    paired = _percentages(table[others], ["difference"])["difference"]
    cells["difference"] = paired.reindex(cells.index, fill_value="")
    cells["p-value"] = table["p_against_best"].map(p_value, na_action="ignore").fillna("")
    bold = pd.DataFrame(False, cells.index, cells.columns)
    bold.loc[findings.best, criterion] = True
    key = (
        "Bold marks the recommended method. The error and the balanced accuracy are in per cent. "
        f"The difference is a method's {words(criterion)} minus that of the recommended one. "
        f"{INTERVALS} {_CHANCE}"
    )
    return View(cells, bold, key)


def _percentages(table: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    return interval_cells(100 * table.select_dtypes("number"), measures, 1)


def tests_view(tests: pd.DataFrame) -> View:
    table = tests.set_index(["first", "second"])
    cells = {
        "difference (points)": with_interval(100 * table, "difference", "low", "high", 1),
        "p-value": table["holm"].map(p_value),
    }
    return View(pd.DataFrame(cells), key=f"{INTERVALS} {_CHANCE}")


def differences_figure(findings: Findings) -> Figure:
    order = [name for name in findings.summary()["method"] if name != findings.best]
    table = 100 * findings.differences(findings.best).loc[order].rename(
        columns={"mean": "estimate"}
    )
    return figures.forest(
        {"": table},
        f"{words(findings.criterion)} minus that of the recommended method (points)",
        words,
    )


def sensitivity_view(found: pd.DataFrame, methods: pd.Series) -> View:
    """The rarest classes first."""
    shares = 100 * found[["sensitivity", "low", "high"]]
    text = found.assign(text=with_interval(shares, "sensitivity", "low", "high", 0))
    cells = text.pivot(index="method", columns="class", values="text").fillna("")
    return View(cells.loc[methods, found["class"].unique()[:_MOST_CLASSES]], key=INTERVALS)


def reliability_figure(findings: Findings) -> Figure:
    """Of two classes, for the rarer one; of more, for all of them together."""
    sizes, classes = findings.sources.class_sizes, findings.data.classes
    chosen = classes == sizes.idxmin() if len(classes) == 2 else slice(None)
    frames = []
    for method in (findings.best.removesuffix(BALANCED), *[POOLED] * findings.sources.can_rank):
        predicted = np.vstack(
            [own.answer.probabilities for own in findings.judged[method].values()]
        )
        is_true = findings.decisions(method)["true"].to_numpy(object)[:, None] == classes
        n, claimed, right = bands(predicted[:, chosen].ravel(), is_true[:, chosen].ravel())
        repeats = len(predicted) / len(findings.sources.people)  # tests of each person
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
        np.select(answers, [UNRELATED, HELPS, HARMS], UNCLEAR),
        sites.index,
    )


def sites_view(sites: pd.DataFrame) -> View:
    points = 100 * sites[["alone", "fused", "gain", "low", "high"]]
    cells = {
        "does combining help?": site_answers(sites),
        "alone (%)": points["alone"].map("{:.1f}".format),
        "combined (%)": points["fused"].map("{:.1f}".format),
        "gain (points)": with_interval(points, "gain", "low", "high", 1),
        "p-value": sites["holm"].map(p_value),
        "rows": sites["rows"].astype(str),
        "columns that others have": sites["shared_columns"].astype(str),
    }
    key = f"{INTERVALS} {_CHANCE}"
    return View(pd.DataFrame(cells).set_axis(pd.Index(sites["table"], name="table")), key=key)


def sites_figure(sites: pd.DataFrame, criterion: str) -> Figure:
    gains = 100 * sites.set_index("table")[["gain", "low", "high"]].rename(
        columns={"gain": "estimate"}
    )
    return figures.forest(
        {"": gains.rename(index="{} ".format)},
        f"gain from combining the tables (points of {words(criterion)})",
    )
