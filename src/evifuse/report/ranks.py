"""The critical-difference diagram."""

from collections.abc import Callable
from itertools import combinations
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.claims import LEVEL
from evifuse.report.style import new_figure, styled
from evifuse.report.wording import BLACK, PLAIN, Vocabulary
from evifuse.stats import Comparison, compare

CAPTION = (
    "Critical-difference diagram. The methods are ranked by their error in each case, and placed "
    "here by their mean rank. A black bar joins methods that do not differ significantly."
)


def bars(result: Comparison) -> list[list[Any]]:
    """The longest runs of methods, by rank, in which no two differ.

    A bar covers every method between its ends, so a run takes all the methods of a rank or none.
    """
    ranks, runs = result.ranks.sort_values(kind="stable"), list[list[Any]]()
    for low in ranks.unique():
        for high in ranks.unique()[::-1]:
            run = list(ranks.index[ranks.between(low, high)])
            if len(run) > 1 and (result.holm.loc[run, run] >= LEVEL).all(axis=None):
                runs += [] if runs and set(run) <= set(runs[-1]) else [run]
                break
    return runs


@styled
def critical_difference(
    errors: pd.DataFrame,
    test: Callable[..., float] | None = None,
    words: Vocabulary = PLAIN,
    ax: Any = None,
) -> Figure:
    """Mean ranks; a bar joins methods that the Holm-corrected ``test``s cannot tell apart.

    Such a pair gets no bar if that would cross a method that differs, and is named instead.
    """
    result = compare(errors, test)
    ranks, runs = result.ranks.sort_values(kind="stable"), bars(result)
    half, top = (len(ranks) + 1) // 2, 0.5 * len(runs) + 1
    axes: Any = ax or new_figure(7.0, 1.1 + 0.22 * (half + top)).subplots()
    left, right = 0.8, len(ranks) + 0.2
    for place, (method, rank) in enumerate(ranks.items()):
        is_left = place < half
        edge, depth = (left, top + place) if is_left else (right, top + len(ranks) - 1 - place)
        axes.plot([rank, rank, edge], [0, depth, depth], color=words.colour(method), clip_on=False)
        text = f"{words(method)} ({rank:.1f}) " if is_left else f" ({rank:.1f}) {words(method)}"
        axes.text(edge, depth, text, ha="right" if is_left else "left", va="center")
    for row, run in enumerate(runs, start=1):
        axes.plot(
            ranks[run], [0.5 * row] * len(run), "o-", color=BLACK, linewidth=2.5, markersize=3
        )
    unjoined = [
        f"{words(a)} and {words(b)}"
        for a, b in combinations(ranks.index, 2)
        if result.holm.loc[a, b] >= LEVEL and not any({a, b} <= set(run) for run in runs)
    ]
    if unjoined:
        axes.set_xlabel(
            fill(f"These do not differ significantly either: {'; '.join(unjoined)}.", 80),
            fontsize=8,
        )
    axes.set(xlim=(left, right), ylim=(top + half - 0.5, 0), yticks=[])
    axes.set_xticks(range(1, len(ranks) + 1))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    axes.set_title("mean rank (1 is best)", fontsize=9)
    figure = axes.get_figure(root=True)
    if ax is None:
        figure.set_label(f"The best mean rank is that of {words(ranks.index[0])}.")
    return figure
