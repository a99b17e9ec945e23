"""One table as HTML, LaTeX and CSV."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pylatexenc.latexencode import unicode_to_latex

from evifuse.report.output import Shown

HEADINGS = {"dataset": "data set", "n_tables": "tables", "hidden_ratio": "hidden units / inputs"}


@dataclass(frozen=True)
class View:
    """A table laid out for reading: the text of its cells, and which of them are bold."""

    cells: pd.DataFrame
    bold: pd.DataFrame | None = None

    def html(self, caption: str = "") -> Shown:
        table = self._marked(html.escape, "<b>{}</b>").to_html(
            escape=False, border=0, index=self._has_index
        )
        heading = f"<p><b>{html.escape(caption)}</b></p>" if caption else ""
        return Shown(heading + re.sub(r">\s+<", "><", table), caption or "table")

    def latex(self) -> str:
        """A ``tabular`` for the booktabs package."""
        marked = self._marked(_latex, r"\textbf{{{}}}")
        columns = [
            "p{0.26\\linewidth}" if cells.str.len().max() > 45 else "r"
            for _, cells in self.cells.items()
        ]
        labels = "l" * marked.index.nlevels if self._has_index else ""
        styler = marked.style if self._has_index else marked.style.hide()
        # The Styler cuts large tables short unless it is told not to.
        with pd.option_context("styler.render.max_elements", 2**30):
            return styler.to_latex(
                hrules=True,
                multicol_align="c",
                multirow_align="naive",
                column_format=labels + "".join(columns),
            )

    @property
    def _has_index(self) -> bool:
        return not isinstance(self.cells.index, pd.RangeIndex) or self.cells.index.name is not None

    def _marked(self, escape: Callable[[str], str], bold: str) -> pd.DataFrame:
        def label(value: object) -> str:
            return escape(f"{value:g}" if isinstance(value, float) else str(value))

        def heading(name: object) -> str | None:
            return None if name is None else label(HEADINGS.get(str(name), name))

        cells = self.cells.map(escape)
        if self.bold is not None:
            cells = cells.mask(self.bold, cells.map(bold.format))
        cells = cells.rename(index=label, columns=label)
        return cells.rename_axis(
            index=list(map(heading, cells.index.names)),
            columns=list(map(heading, cells.columns.names)),
        )


def plain(frame: pd.DataFrame, digits: int = 3) -> View:
    """A frame as it is, with rounded numbers."""
    return View(as_text(frame, digits).rename(columns=HEADINGS))


def described(tidy: pd.DataFrame) -> View:
    """A frame of counts, with each ``printed_…`` column in brackets after ours."""
    text = as_text(tidy.set_index("dataset"), digits=0)
    for name in [name for name in text if name.startswith("printed_")]:
        printed = text.pop(name)
        text[name.removeprefix("printed_")] += (" (" + printed + ")").where(printed != "", "")
    return View(text.rename(columns=lambda name: name.removeprefix("n_").replace("_", " ")))


def as_text(frame: pd.DataFrame, digits: int = 3) -> pd.DataFrame:
    def text(value: object) -> str:
        if pd.isna(value):
            return ""
        if not isinstance(value, float):
            return str(value)
        return f"{round(value, digits) + 0:.{digits}f}"  # adding 0 removes a negative zero

    return frame.astype(object).map(text)


def wide(
    tidy: pd.DataFrame, rows: Sequence[str], columns: str | list[str], value: str
) -> pd.DataFrame:
    """The mean of a value, with rows and columns in their order of appearance."""
    table = tidy.pivot_table(value, list(rows), columns, sort=False, observed=True, dropna=False)
    order = tidy[list(rows)].drop_duplicates().set_index(list(rows)).index
    keys = [columns] if isinstance(columns, str) else columns
    return table.reindex(index=order, columns=tidy[keys].drop_duplicates().set_index(keys).index)


def pivot(
    tidy: pd.DataFrame,
    rows: Sequence[str],
    columns: str | list[str],
    values: str | Sequence[str],
    *,
    best: Literal["min", "max"] | None = "min",
    digits: int = 3,
    mean_row: bool = True,
) -> View:
    """The papers' layout. Several values share a cell, with slashes; the first decides the bold.

    A ``printed_…`` column of ``tidy`` appears in brackets after our value.
    """
    names = [values] if isinstance(values, str) else list(values)

    def numbers(name: str) -> pd.DataFrame:
        table = wide(tidy, rows, columns, name)
        if mean_row and len(table) > 1:
            label = ("mean", *[""] * (len(rows) - 1)) if len(rows) > 1 else "mean"
            mean = pd.DataFrame([table.mean(skipna=False)], index=pd.Index([label]))
            table = pd.concat([table, mean]).rename_axis(list(rows))
        return table

    def joined(prefix: str) -> pd.DataFrame:
        first, *others = (as_text(numbers(prefix + name), digits) for name in names)
        for other in others:
            first = first + ("/" + other).where(other != "", "")
        return first

    cells = joined("")
    if f"printed_{names[0]}" in tidy and tidy[f"printed_{names[0]}"].notna().any():
        printed = joined("printed_")
        cells = cells + (" (" + printed + ")").where(printed != "", "")
    if best is None:
        return View(cells)
    rounded = numbers(names[0]).round(digits)
    return View(cells, rounded.eq(rounded.agg(best, axis=1), axis=0))


def to_csv(tidy: pd.DataFrame) -> str:
    """Rounded past any real precision, and with no text that a spreadsheet would evaluate."""

    def inert(value: object) -> object:
        formula = isinstance(value, str) and re.match(r"\s*(=|@|[+-](?![\d.]*$))|[\t\r]", value)
        return f"'{value}" if formula else value

    text = {name: tidy[name].map(inert) for name in tidy.select_dtypes(exclude=["number", "bool"])}
    safe = tidy.assign(**text).rename(columns=inert)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")


def _latex(text: str) -> str:
    escaped = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    escaped = escaped.replace("|", r"\textbar{}").replace("\n", " ")
    return "{}" + escaped if escaped.startswith(("[", "*")) else escaped  # or `\\` would take it
