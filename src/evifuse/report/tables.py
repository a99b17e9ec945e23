"""One table as HTML, LaTeX and CSV."""

import html
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any, Literal

import pandas as pd

from evifuse.report.latex import captioned, escaped, tabulars
from evifuse.report.output import Shown, p_value
from evifuse.report.wording import PLAIN, Vocabulary

_PROSE = 32  # characters; a column with longer cells may wrap them
_ASIDE = re.compile(r"[(\[][-\d., /]+[)\]]$")  # a printed value or an interval

INTERVALS = "Square brackets hold 95% intervals."
PRINTED_VALUES = "Parentheses hold the values that the paper prints."
HOLM = "Holm's p is corrected for the number of comparisons, and below 0.05 it is significant."


@dataclass(frozen=True)
class View:
    """A table laid out for reading: the text of its cells, and which of them are bold.

    The ``key`` explains its bold type, brackets and headings, and follows every caption.
    """

    cells: pd.DataFrame
    bold: pd.DataFrame | None = None
    key: str = ""

    def html(self, caption: str = "", words: Vocabulary = PLAIN) -> Shown:
        """Each row has one label, whole, which can then stay in view while the table scrolls."""
        cells = self._marked(words, _breakable, "<b>{}</b>")
        heads = [_joined(cells.index.names)] if self._has_index else []
        kinds = [
            ' class="prose"' if own.str.len().max() > _PROSE else ""
            for _, own in self.cells.items()
        ]
        header = []
        for level in range(cells.columns.nlevels):
            spans = groupby(cells.columns.get_level_values(level))
            is_last = level == cells.columns.nlevels - 1
            row = [f"<th>{head * is_last}</th>" for head in heads]
            if is_last:
                names = cells.columns.get_level_values(level)
                row += [f"<th{kind}>{name}</th>" for name, kind in zip(names, kinds, strict=True)]
            else:
                row += [_spanning(name, len(list(same))) for name, same in spans]
            header.append(row)
        if title := _joined(cells.columns.names):
            header.insert(0, ["<th></th>" * len(heads), _spanning(title, cells.shape[1])])
        body = [
            [f"<th>{_joined(label)}</th>" * len(heads)]
            + [f"<td{kind}>{cell}</td>" for cell, kind in zip(row, kinds, strict=True)]
            for label, *row in cells.itertuples(name=None)
        ]
        head, rest = (
            "".join(f"<tr>{''.join(row)}</tr>" for row in part) for part in (header, body)
        )
        style = ' class="labelled"' * len(heads)
        table = f"<table{style}><thead>{head}</thead><tbody>{rest}</tbody></table>"
        heading = f'<p class="heading"><b>{html.escape(caption)}</b> {html.escape(self.key)}</p>'
        scrolling = f'<div class="scrolls" tabindex="0">{table}</div>'
        return Shown(heading * bool(caption or self.key) + scrolling, caption or "table")

    def latex(self, caption: str = "", words: Vocabulary = PLAIN, label: str = "results") -> str:
        """With its caption and the label ``tab:LABEL``. A comment at its top gives the preamble."""
        cells = self._marked(words, escaped, r"\textbf{{{}}}")
        return captioned(tabulars(cells, self._has_index), f"{caption} {self.key}".strip(), label)

    @property
    def _has_index(self) -> bool:
        return not isinstance(self.cells.index, pd.RangeIndex) or self.cells.index.name is not None

    def _marked(self, words: Vocabulary, escape: Callable[[str], str], bold: str) -> pd.DataFrame:
        def worded(axis: pd.Index) -> pd.Index:
            levels = [
                [
                    escape(words(v, kind) if kind else words.headings.get(v, words(v, None)))
                    for v in axis.get_level_values(i)
                ]
                for i, kind in enumerate(axis.names)
            ]
            names = [name and escape(words.headings.get(name, name)) for name in axis.names]
            return (
                pd.MultiIndex.from_arrays(levels, names=names)
                if axis.nlevels > 1
                else pd.Index(levels[0], name=names[0])
            )

        cells = self.cells
        if cells.columns.nlevels == 1 and cells.columns.name is None:
            cells = cells.apply(lambda column: column.map(partial(words, kind=column.name)))
        cells = cells.map(escape)
        if self.bold is not None:
            cells = cells.mask(self.bold, cells.map(bold.format))
        return cells.set_axis(worded(cells.index)).set_axis(worded(cells.columns), axis=1)


def _joined(labels: Any) -> str:
    return labels if isinstance(labels, str) else " · ".join(filter(None, labels))


def _breakable(text: str) -> str:
    """On a narrow page, an interval or a printed value moves below its number, in one piece."""
    text = re.sub(r"(?<=[a-z])(?=Classifier)", "<wbr>", html.escape(text))  # our longest names
    return _ASIDE.sub(r"<span>\g<0></span>", text)


def _spanning(heading: str, n_columns: int) -> str:
    return f'<th colspan="{n_columns}"><span>{heading}</span></th>'


def plain(frame: pd.DataFrame, digits: int = 3) -> View:
    """A frame as it is, with rounded numbers."""
    text = as_text(frame, digits)
    for name in frame.columns.intersection(["p", "holm"]) if text.columns.name is None else ():
        text[name] = frame[name].map(p_value, na_action="ignore").fillna("")
    return View(text, key=HOLM if "holm" in frame else "")


def with_interval(
    table: pd.DataFrame, value: str, low: str, high: str, digits: int = 3
) -> pd.Series:
    """``0.12 [0.10, 0.15]``."""
    text = as_text(table[[value, low, high]], digits)
    return text[value] + (" [" + text[low] + ", " + text[high] + "]").where(text[high] != "", "")


def interval_cells(table: pd.DataFrame, measures: Sequence[str], digits: int = 3) -> pd.DataFrame:
    """A column for each measure, whose interval stands in ``MEASURE_low`` and ``MEASURE_high``."""
    return pd.DataFrame(
        {m: with_interval(table, m, f"{m}_low", f"{m}_high", digits) for m in measures}
    )


def cell(tidy: pd.DataFrame, value: str, **keys: object) -> Any:
    """The value in the one row that has these keys."""
    return tidy.loc[tidy[list(keys)].eq(pd.Series(keys)).all(axis=1), value].item()


def described(tidy: pd.DataFrame) -> View:
    """A frame of counts, with each ``printed_…`` column in parentheses after ours."""
    text = as_text(tidy.set_index("dataset"), digits=0)
    key = PRINTED_VALUES * bool(tidy.filter(like="printed").notna().any(axis=None))
    for name in [name for name in text if name.startswith("printed_")]:
        printed = text.pop(name)
        text[name.removeprefix("printed_")] += (" (" + printed + ")").where(printed != "", "")
    cells = text.rename(columns=lambda name: name.removeprefix("n_").replace("_", " "))
    return View(cells, key=key)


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

    A ``printed_…`` column of ``tidy`` appears in parentheses after our value.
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

    cells, key = joined(""), []
    if f"printed_{names[0]}" in tidy and tidy[f"printed_{names[0]}"].notna().any():
        printed = joined("printed_")
        cells = cells + (" (" + printed + ")").where(printed != "", "")
        key.append(PRINTED_VALUES)
    if best is None:
        return View(cells, key=" ".join(key))
    rounded = numbers(names[0]).round(digits)
    extreme = "lowest" if best == "min" else "highest"
    key.insert(0, f"Bold marks each row's {extreme} {'first ' * (len(names) > 1)}value.")
    return View(cells, rounded.eq(rounded.agg(best, axis=1), axis=0), " ".join(key))


def to_csv(tidy: pd.DataFrame) -> str:
    """Rounded past any real precision, and with no text that a spreadsheet would evaluate."""

    def inert(value: object) -> object:
        formula = isinstance(value, str) and re.match(r"\s*(=|@|[+-](?![\d.]*$))|[\t\r]", value)
        return f"'{value}" if formula else value

    text = {name: tidy[name].map(inert) for name in tidy.select_dtypes(exclude=["number", "bool"])}
    safe = tidy.assign(**text).rename(columns=inert)
    return safe.to_csv(index=False, float_format="%.10g", lineterminator="\n")
