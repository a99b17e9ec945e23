"""One look for every figure, which never outlasts the drawing of one."""

import io
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

_SETTINGS: Any = {
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "text.parse_math": False,  # a label such as $x$ is text
    "savefig.dpi": 130,
}
_UNSTABLE = {"pdf": ["CreationDate", "Creator", "Producer"], "png": ["Software"]}

styled = mpl.rc_context(_SETTINGS)
"""Decorates a function that draws."""


class StyledFigure(Figure):
    """It keeps the look when it is saved, and shows itself in a notebook without pyplot."""

    @styled
    def savefig(self, *arguments: Any, **options: Any) -> None:
        super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return as_bytes(self, "png")


@styled
def new_figure(width: float = 7.0, height: float = 3.2) -> Figure:
    return StyledFigure(figsize=(width, height))


def as_bytes(figure: Figure, kind: str) -> bytes:
    """A PNG or PDF without dates or versions, so that an unchanged figure is an unchanged file."""
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=kind, metadata=dict.fromkeys(_UNSTABLE[kind]))
    return content.getvalue()
