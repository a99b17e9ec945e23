"""The kinds of figure that the notebooks share. A figure's label says what it finds."""

from collections.abc import Mapping, Sequence
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evifuse.report.style import new_figure, styled
from evifuse.report.wording import BLACK, GREY, PLAIN, VERMILION, Vocabulary
from evifuse.stats import mean_interval

_LABEL_WIDTH = 48  # characters in a line
_LEVEL_LABELS = 36  # characters that fit side by side under a panel
_FOREST_TICKS = 7  # at most; they fit the narrowest panel


@styled
def panels(
    titles: Sequence[str], height: float = 3.0, *, share: bool = True, across: int = 4
) -> tuple[Figure, list[Axes]]:
    """A row of titled axes, wrapped after ``across``."""
    n_rows = -(-len(titles) // across)
    figure = new_figure(7.4 if len(titles) > 1 else 6.6, height * n_rows)
    grid = figure.subplots(n_rows, min(len(titles), across), sharey=share, squeeze=False).ravel()
    for spare in grid[len(titles) :]:
        spare.remove()
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(title)
        axes.grid(axis="y")
    return figure, list(grid[: len(titles)])


@styled
def legend_below(figure: Figure, words: Vocabulary, columns: int = 6) -> None:
    entries = {
        str(a.get_label()): a for axes in figure.axes for a in axes.get_children() if a.get_gid()
    }
    # Matplotlib would drop a label that starts with an underscore.
    labels = [f"\u200b{words(label)}" for label in entries]
    figure.legend(list(entries.values()), labels, loc="outside lower center", ncols=columns)


@styled
def box_plots(
    sources: Mapping[str, pd.DataFrame],
    xlabel: str,
    ylabel: str,
    words: Vocabulary = PLAIN,
    *,
    share: bool = True,
) -> Figure:
    """One panel for each source: a box for each column, with its cases as dots."""
    sources = {title: table for title, table in sources.items() if table.notna().any(axis=None)}
    titles = [""] if list(sources) == ["ours"] else list(sources)
    figure, axes_list = panels(titles, 3.4, share=share, across=3)
    for axes, table in zip(axes_list, sources.values(), strict=True):
        draw_boxes(axes, table, words)
        axes.set_xlabel(xlabel)
    axes_list[0].set_ylabel(ylabel)
    if len(means := next(iter(sources.values())).mean()) > 1:
        where = "In the first panel, the" if len(sources) > 1 else "The"
        figure.set_label(
            f"{where} mean is lowest for {words(means.idxmin())} ({means.min():.3f}), and highest "
            f"for {words(means.idxmax())} ({means.max():.3f})."
        )
    return figure


@styled
def draw_boxes(axes: Axes, table: pd.DataFrame, words: Vocabulary) -> None:
    """Columns that are not methods all have the colour of what they are named for."""
    for position, (method, column) in enumerate(table.items()):
        values = column.dropna().to_numpy()
        paint = words.colour(method if isinstance(method, str) else table.columns.name)
        axes.boxplot(
            values,
            positions=[position],
            widths=0.6,
            showfliers=False,
            patch_artist=True,
            boxprops={"facecolor": (paint, 0.55), "linewidth": 0.8},
            medianprops={"color": BLACK},
        )
        offsets = np.linspace(-0.18, 0.18, len(values))
        axes.plot(position + offsets, values, ".", color=BLACK, markersize=2.5, alpha=0.6, zorder=3)
    labels = list(map(words, table.columns))
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = len(labels) * max(map(len, labels)) > _LEVEL_LABELS
    axes.set_xticks(range(len(labels)), labels, **(slant if is_crowded else {}))


@styled
def forest(
    tables: Mapping[str, pd.DataFrame],
    xlabel: str,
    words: Vocabulary = PLAIN,
    *,
    zero: bool = True,
    across: int = 2,
) -> Figure:
    """A panel a table: each row's ``estimate`` from ``low`` to ``high``, and any ``printed``."""
    labels = list(dict.fromkeys(label for table in tables.values() for label in table.index))
    texts = [fill(words(label), _LABEL_WIDTH) for label in labels]
    height = 0.95 + (0.34 if any("\n" in text for text in texts) else 0.24) * len(labels)
    figure, axes_list = panels(list(tables), height, across=across)
    for axes, table in zip(axes_list, tables.values(), strict=True):
        rows = [labels.index(label) for label in table.index]
        reach = np.nan_to_num([table["estimate"] - table["low"], table["high"] - table["estimate"]])
        axes.errorbar(table["estimate"], rows, xerr=reach.clip(0), fmt="o", color=BLACK, capsize=3)
        if "printed" in table and table["printed"].notna().any():
            axes.plot(
                table["printed"],
                rows,
                "x",
                color=VERMILION,
                markersize=7,
                label="printed",
                gid="entry",
            )
        if zero:
            axes.axvline(0, color=GREY, linewidth=0.8)
        axes.set_yticks(range(len(labels)), texts)
        axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=xlabel)
        # Ticks that followed the width would change after the layout, and could stick out.
        axes.locator_params(axis="x", nbins=_FOREST_TICKS, steps=[1, 2, 5, 10])
    for axes in axes_list[1:]:
        axes.sharex(axes_list[0])
    axes_list[0].autoscale(axis="x")
    if any(line.get_gid() for axes in axes_list for line in axes.lines):
        legend_below(figure, words)
    if zero and len(ends := pd.concat(tables.values()).dropna(subset=["low", "high"])) > 1:
        sides = {"right": (ends["low"] > 0).sum(), "left": (ends["high"] < 0).sum()}
        clear = [f"wholly {side} of zero in {n}" for side, n in sides.items() if n]
        figure.set_label(
            f"Of the {len(ends)} rows, the interval lies {' and '.join(clear)}."
            if clear
            else f"All {len(ends)} intervals include zero."
        )
    return figure


def intervals(values: pd.DataFrame, test_share: float = 0.0) -> pd.DataFrame:
    """For ``forest``: the mean of each column with its 95% interval."""
    rows = {name: mean_interval(column, test_share) for name, column in values.items()}
    return pd.DataFrame.from_dict(rows, "index", columns=["estimate", "low", "high"])


@styled
def reliability(bands: pd.DataFrame, xlabel: str, ylabel: str, words: Vocabulary) -> Figure:
    """For each ``method``, the share ``right`` from ``low`` to ``high`` at each ``confidence``."""
    figure, (axes,) = panels([""], 3.8)
    axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    for marker, (method, rows) in zip("os^vD", bands.groupby("method", sort=False), strict=False):
        style = {"marker": marker, "color": words.colour(method), "label": method, "gid": "entry"}
        axes.plot(rows["confidence"], rows["right"], **style)
        axes.vlines(
            rows["confidence"], rows["low"], rows["high"], color=words.colour(method), alpha=0.6
        )
    axes.set(xlabel=xlabel, ylabel=ylabel, ylim=(-0.02, 1.02))
    legend_below(figure, words, 3)
    return figure


def described(figure: Figure) -> str:
    """Its panels and axes in words, for readers who cannot see it."""
    parts = {
        "Panels": [axes.get_title() for axes in figure.axes],
        "Below the plot": [axes.get_xlabel() for axes in figure.axes],
        "Beside it": [axes.get_ylabel() for axes in figure.axes],
    }
    listed = {name: "; ".join(dict.fromkeys(filter(None, texts))) for name, texts in parts.items()}
    return " ".join(
        f"{name}: {text.rstrip('.')}." for name, text in listed.items() if text
    ).replace("\n", " ")
