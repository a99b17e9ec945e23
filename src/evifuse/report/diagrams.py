"""A method as a flow diagram."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from evifuse.report.style import new_figure, styled
from evifuse.report.wording import BLACK

Box = tuple[float, float, str, str]
"""x, y, text and colour."""


@styled
def flow(
    boxes: Mapping[str, Box], arrows: Sequence[tuple[str, str]], headings: Mapping[float, str]
) -> Figure:
    figure = new_figure(7.4, 2.7)
    axes = figure.subplots()
    axes.set(xlim=(0, 10.5), ylim=(0.4, 4.1))
    axes.set_axis_off()
    drawn = {
        key: axes.text(
            x, y, text, ha="center", va="center", fontsize=8.5,
            bbox={"boxstyle": "round,pad=0.45", "facecolor": (paint, 0.18), "edgecolor": paint},
        )
        for key, (x, y, text, paint) in boxes.items()
    }  # fmt: skip
    for start, end in arrows:
        ends = {"patchA": drawn[start].get_bbox_patch(), "patchB": drawn[end].get_bbox_patch()}
        style = {"arrowstyle": "-|>", "color": BLACK, "linewidth": 0.8, **ends}
        axes.annotate("", boxes[end][:2], boxes[start][:2], arrowprops=style)
    for x, heading in headings.items():
        axes.text(x, 3.9, heading, ha="center", fontweight="bold")
    return figure
