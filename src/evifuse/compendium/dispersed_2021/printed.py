"""The 2021 paper's printed tables, and their misprints."""

from functools import partial

import pandas as pd

from evifuse.compendium.published import Published
from evifuse.stats import wilcoxon

PRINTED = Published("dispersed", keys=("dataset", "n_tables", "hidden_ratio", "method"))

PAPERS_WILCOXON = partial(wilcoxon, most_exact=0)
"""The variant that gives the paper's significant pairs: asymptotic, however many cases tie."""

ERRATA = pd.DataFrame(
    [
        ("vehicle", 3, 4.75, 0.280, "repeats Soybean's cell; the column mean implies this"),
        ("vehicle", 3, 5.0, 0.274, "repeats Soybean's cell; Table 4 implies this"),
        ("artificial", 5, 5.0, 0.023, "a slipped decimal, judging by its neighbours"),
        ("artificial", 7, 4.75, 0.023, "a slipped decimal, judging by its neighbours"),
        ("artificial", 7, 5.0, 0.023, "a slipped decimal, judging by its neighbours"),
    ],
    columns=["dataset", "n_tables", "hidden_ratio", "mended", "reason"],
)


def errata() -> pd.DataFrame:
    """The misprinted cells of the 2021 paper's Table 2, with their likely values."""
    cells = PRINTED.table(2).merge(ERRATA)
    return cells.rename(columns={"e": "printed"})


def mended_table_2() -> pd.DataFrame:
    cells = PRINTED.table(2).merge(ERRATA, how="left")
    return cells.assign(e=cells["mended"].fillna(cells["e"])).drop(columns=["mended", "reason"])
