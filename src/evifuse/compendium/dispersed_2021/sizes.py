"""Table 1 of the 2021 paper: the data sets and their splits."""

import numpy as np
import pandas as pd

from evifuse.compendium.dispersed_2021.protocol import Cases


def characteristics(grid: Cases) -> pd.DataFrame:
    rows = []
    for data in grid.load():
        draw = grid.case(data, grid.n_tables[0], 0).draw()
        rows.append(
            {
                "dataset": data.name,
                "n_train": len(draw.train),
                "n_test": len(draw.test),
                "n_attributes": data.X.shape[1],
                "n_classes": draw.n_classes,
                "smallest_class": np.bincount(draw.train_labels, minlength=draw.n_classes).min(),
                "missing_cells": data.X.isna().sum().sum(),
            }
        )
    return pd.DataFrame(rows)


def table_sizes(grid: Cases) -> pd.DataFrame:
    """The attributes of a local table, and how many attributes are in several tables."""
    rows = []
    for case in grid.cases():
        columns = case.draw().columns
        shared = (np.bincount(np.concatenate(columns)) > 1).sum()
        rows.append(case.key | {"attributes": max(map(len, columns)), "shared": shared})
    return pd.DataFrame(rows)
