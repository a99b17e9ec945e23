"""The papers' printed tables, misprints included."""

from __future__ import annotations

import pandas as pd

from evifuse.workspace import COMPENDIUM

_KEYS = ("dataset", "n_tables", "hidden_ratio", "method", "classifier", "clusterer")

DISPERSED_ERRATA = pd.DataFrame(
    [
        ("vehicle", 3, 4.75, 0.280, "repeats Soybean's cell; the column mean implies this"),
        ("vehicle", 3, 5.0, 0.274, "repeats Soybean's cell; Table 4 implies this"),
        ("artificial", 5, 5.0, 0.023, "a slipped decimal, judging by its neighbours"),
        ("artificial", 7, 4.75, 0.023, "a slipped decimal, judging by its neighbours"),
        ("artificial", 7, 5.0, 0.023, "a slipped decimal, judging by its neighbours"),
    ],
    columns=["dataset", "n_tables", "hidden_ratio", "mended", "reason"],
)


def printed(paper: str, table: int) -> pd.DataFrame:
    """Table ``table`` of the "dispersed" (2021) or the "credal" (2017) paper."""
    return pd.read_csv(COMPENDIUM / "data" / "published" / f"{paper}_table_{table}.csv")


def errata() -> pd.DataFrame:
    """The misprinted cells of the 2021 paper's Table 2, with their likely values."""
    cells = printed("dispersed", 2).merge(DISPERSED_ERRATA)
    return cells.rename(columns={"e": "printed"})


def mended_table_2() -> pd.DataFrame:
    cells = printed("dispersed", 2).merge(DISPERSED_ERRATA, how="left")
    return cells.assign(e=cells["mended"].fillna(cells["e"])).drop(columns=["mended", "reason"])


def beside(ours: pd.DataFrame, theirs: pd.DataFrame, values: list[str]) -> pd.DataFrame:
    """Our rows, with a ``printed_…`` column for each value; NaN where nothing is printed."""
    keys = [column for column in _KEYS if column in ours and column in theirs]
    named = theirs[keys + values].rename(columns={value: f"printed_{value}" for value in values})
    return ours.merge(named, on=keys, how="left")
