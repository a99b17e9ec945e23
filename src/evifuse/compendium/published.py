"""A paper's printed tables, misprints included."""

from dataclasses import dataclass, replace

import pandas as pd

from evifuse.running.parameters import Parameters
from evifuse.workspace import COMPENDIUM


@dataclass(frozen=True)
class Published:
    """The files ``data/published/NAME_table_N.csv``. The columns ``keys`` identify a row."""

    name: str
    keys: tuple[str, ...]
    without: frozenset[str] = frozenset()

    def on(self, grid: Parameters) -> Published:
        """Without the rows whose names this run gives to the user's own data or methods."""
        return replace(self, without=frozenset(grid.own_labels()))

    def table(self, number: int) -> pd.DataFrame:
        rows = pd.read_csv(COMPENDIUM / "data" / "published" / f"{self.name}_table_{number}.csv")
        return rows[~rows.filter(self.keys).isin(self.without).any(axis=1)]

    def beside(self, ours: pd.DataFrame, number: int, values: list[str]) -> pd.DataFrame:
        """Our rows, with a ``printed_…`` column for each value; NaN where nothing is printed."""
        theirs = self.table(number)
        keys = [column for column in self.keys if column in ours and column in theirs]
        names = {value: f"printed_{value}" for value in values}
        return ours.merge(theirs[keys + values].rename(columns=names), on=keys, how="left")
