"""One look for every figure: colour-blind-safe, with one colour for each method."""

from __future__ import annotations

import zlib

import matplotlib as mpl
from matplotlib.figure import Figure

# Okabe and Ito's palette, extended by Tol's muted one.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY, BLACK = "#56B4E9", "#CC79A7", "#888888", "#222222"
INDIGO, OLIVE, WINE, TEAL, SAND = "#332288", "#999933", "#882255", "#44AA99", "#BBAA55"

_COLOURS = {
    "network": VERMILION,
    "sum": BLUE,
    "borda": SKY,
    "vote": GREEN,
    "templates": ORANGE,
    "evidence": PINK,
    "default": INDIGO,
    "whole table": INDIGO,
    "credal": WINE,
    "calibrated": "#8877DD",
    "pooled extra trees": OLIVE,
    "extra trees": OLIVE,
    "vote of extra trees": TEAL,
    "pooled logistic regression": "#CC6677",
    "CredalFusion()": INDIGO,
    "random forest": TEAL,
    "boosting": "#CC6677",
    "tuned SVM": WINE,
    "self-trained extra trees": "#AA7744",
    "label spreading": SAND,
    "raw": VERMILION,
    "scaled": "#773300",
    "none": GREY,
    "fcm": TEAL,
    "kmeans": SAND,
    "mixture": WINE,
}
_SPARE = ("#661100", "#117733", "#AA4499", "#6699CC")

_SETTINGS = {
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


def colour(method: object) -> str:
    """A method's colour; one of the user's own gets a spare colour from its name."""
    name = str(method).partition(" (")[0]
    if name.endswith(" alone"):
        return GREY
    return _COLOURS.get(name, _SPARE[zlib.crc32(name.encode()) % len(_SPARE)])


def new_figure(width: float = 7.0, height: float = 3.2) -> Figure:
    mpl.rcParams.update(_SETTINGS)  # type: ignore[arg-type]
    return Figure(figsize=(width, height))
