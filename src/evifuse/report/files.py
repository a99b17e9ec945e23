"""Write a table as CSV and LaTeX, and a figure as PDF and PNG."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.style import as_bytes
from evifuse.report.tables import to_csv
from evifuse.workspace import write_atomically


def save_table(stem: Path, tidy: pd.DataFrame, latex: str) -> None:
    write_atomically(stem.with_suffix(".csv"), to_csv(tidy))
    write_atomically(stem.with_suffix(".tex"), latex)


def save_figure(stem: Path, figure: Figure) -> bytes:
    """Returns the PNG."""
    write_atomically(stem.with_suffix(".pdf"), as_bytes(figure, "pdf"))
    figure.set_layout_engine("none")  # laid out once, which is half of the time
    write_atomically(stem.with_suffix(".png"), picture := as_bytes(figure, "png"))
    return picture
