"""Target encoding (Micci-Barreca 2001), for a column with too many categories to one-hot encode."""

from dataclasses import replace

import numpy as np
import pandas as pd

from evifuse.arrays import Floats, Indices, Labels
from evifuse.tabular._encoder import FEW_LEVELS
from evifuse.tabular._table import Attribute, Table

_FOLDS = 10  # so that a training row's shares rest on nearly as many rows as a query's
_PRIOR_ROWS = 1.0  # of the table's own class shares, added to each category


class ClassShares:
    """Adds each category's class shares as columns, and merges the rare categories into one.

    Only a column with over 100 categories in use is changed. ``training`` is for the fitted
    table: a row's shares come from the other folds, so that they do not give its class away.
    """

    def __init__(self, table: Table, labels: Labels) -> None:
        self.labels = (np.cumsum(np.bincount(labels) > 0) - 1)[labels]  # without absent classes
        self.prior = np.bincount(self.labels) / len(labels)
        self.counts: dict[int, Floats] = {}
        for j in np.flatnonzero(table.is_nominal).tolist():
            if len(np.unique(table.values[table.values[:, j] >= 0, j])) > FEW_LEVELS:
                self.counts[j] = self._count(table, j, slice(None))

    def transform(self, table: Table) -> Table:
        shares = {j: self._shares(counts, _codes(table, j)) for j, counts in self.counts.items()}
        return self._with(table, shares)

    def training(self, table: Table) -> Table:
        folds = _folds(table, self.labels) if self.counts else np.empty(0)
        shares = {j: np.empty((len(table), len(self.prior))) for j in self.counts}
        for held in (folds == fold for fold in np.unique(folds)):
            for j, own in shares.items():
                own[held] = self._shares(self._count(table, j, ~held), _codes(table, j)[held])
        return self._with(table, shares)

    def _count(self, table: Table, j: int, rows: slice | Indices) -> Floats:
        """(categories + 1, c). The last row, for a missing or unseen category, is 0."""
        counts = np.zeros((len(table.attributes[j].levels) + 1, len(self.prior)))
        np.add.at(counts, (_codes(table, j)[rows], self.labels[rows]), 1)
        counts[-1] = 0
        return counts

    def _shares(self, counts: Floats, codes: Indices) -> Floats:
        own = counts[codes] + _PRIOR_ROWS * self.prior
        return own / own.sum(axis=1, keepdims=True)

    def _with(self, table: Table, shares: dict[int, Floats]) -> Table:
        if not shares:
            return table
        attributes, values = list(table.attributes), np.hstack([table.values, *shares.values()])
        for j, counts in self.counts.items():
            column, sizes = attributes[j], counts.sum(axis=1)
            common = np.flatnonzero(sizes * FEW_LEVELS >= sizes.sum())
            merged = np.full(len(sizes), len(common), np.float64)
            merged[common], merged[-1] = np.arange(len(common)), np.nan
            values[:, j] = merged[_codes(table, j)]
            attributes[j] = replace(column, levels=(*(column.levels[k] for k in common), "(rare)"))
            attributes += [Attribute(f"{column.name}_share_{k}") for k in range(len(self.prior))]
        return replace(table, attributes=tuple(attributes), values=values)


def _codes(table: Table, j: int) -> Indices:
    return np.nan_to_num(table.values[:, j], nan=-1).astype(np.intp)


def _folds(table: Table, labels: Labels) -> Indices:
    """Not stratified, or a row's fold would tell of its class; and the same in any row order."""
    drawn = np.random.default_rng(0).integers(_FOLDS, size=len(table))
    order = np.lexsort((*table.values.T, labels))
    people = order if table.groups is None else table.groups[order]
    return drawn[pd.factorize(people)[0][np.argsort(order)]]
