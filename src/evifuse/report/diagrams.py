"""The papers' methods as flow diagrams."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from matplotlib.figure import Figure

from evifuse.report.style import BLACK, BLUE, GREY, ORANGE, VERMILION, new_figure

Box = tuple[float, float, str, str]


def dispersed_stages() -> Figure:
    """Figure 1 of the 2021 paper."""
    boxes: dict[str, Box] = {
        "x": (0.6, 2, "test\nobject x", GREY),
        "profile": (6.2, 2, "decision\nprofile\nL × c", ORANGE),
        "network": (8.1, 2.7, "network\n(Table 2)", VERMILION),
        "rules": (8.1, 1.3, "five rules\n(Table 3)", BLUE),
        "decision": (9.8, 2, "class, or\ntied set", GREY),
    }
    arrows = [
        ("profile", "network"),
        ("profile", "rules"),
        ("network", "decision"),
        ("rules", "decision"),
    ]
    for name, y in (("1", 3.1), ("2", 2), ("L", 0.9)):
        boxes[f"table {name}"] = (2.6, y, f"local table {name}\nper-class k-NN", GREY)
        boxes[f"scores {name}"] = (4.6, y, "c class\nscores", ORANGE)
        arrows += [
            ("x", f"table {name}"),
            (f"table {name}", f"scores {name}"),
            (f"scores {name}", "profile"),
        ]
    return _flow(boxes, arrows, {3.5: "Stage 1: each table on its own", 8.1: "Stage 2: fusion"})


def credal_mechanism() -> Figure:
    """Figure 1 of the 2017 paper."""
    boxes: dict[str, Box] = {
        "objects": (0.6, 2, "test\nobjects", GREY),
        "classifier": (2.3, 3, "classifier", BLUE),
        "supervised": (4.5, 3, "supervised mass\n(Appriou's model)", BLUE),
        "clustering": (2.3, 1, "clustering", ORANGE),
        "clusters": (4.5, 1, "cluster masses\n(conjunctive rule)", ORANGE),
        "unsupervised": (7.2, 1, "unsupervised mass\n(discounted by\nneatness)", ORANGE),
        "fused": (7.9, 3, "cautious\nrule", VERMILION),
        "decision": (9.7, 3, "pignistic\ndecision", GREY),
    }
    paths = [
        ("objects", "classifier", "supervised", "fused", "decision"),
        ("objects", "clustering", "clusters", "unsupervised", "fused"),
        ("supervised", "clusters"),
    ]
    arrows = [pair for path in paths for pair in pairwise(path)]
    return _flow(boxes, arrows, {3.5: "Two sources", 8.8: "Fusion"})


def _flow(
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
