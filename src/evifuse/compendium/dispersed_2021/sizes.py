"""Table 1 of the 2021 paper: the data sets and their splits."""

import numpy as np
import pandas as pd

from evifuse.compendium.dispersed_2021.protocol import Cases


def characteristics(grid: Cases) -> pd.DataFrame:
    rows = []
    for data in grid.load():
        split = grid.case(data, grid.n_tables[0], 0).split()
        rows.append(
            {
                "dataset": data.name,
                "n_train": len(split.train),
                "n_test": len(split.test),
                "n_attributes": data.X.shape[1],
                "n_classes": split.n_classes,
                "smallest_class": np.bincount(split.train_labels, minlength=split.n_classes).min(),
                "missing_cells": data.X.isna().sum().sum(),
            }
        )
    return pd.DataFrame(rows)


def table_sizes(grid: Cases) -> pd.DataFrame:
    """The attributes of a local table, and how many attributes are in several tables."""
    rows = []
    for case in grid.cases():
        columns = case.split().columns
        shared = (np.bincount(np.concatenate(columns)) > 1).sum()
        rows.append(case.key | {"attributes": max(map(len, columns)), "shared": shared})
    return pd.DataFrame(rows)
