"""The tables side by side, known only through their summaries."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from evifuse.arrays import Floats
from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.sites._summary import ColumnSummary, TableSummary
from evifuse.tabular import unify


class Federation:
    """Aligns the tables' classes and columns."""

    def __init__(self, summaries: Sequence[TableSummary]) -> None:
        self.summaries = list(summaries)
        self.names = [summary.name for summary in summaries]
        spelled = unify([summary.classes for summary in summaries])
        distinct = list(dict.fromkeys(label for labels in spelled for label in labels))
        if len(distinct) < 2:
            raise InputError(f"there is one class only, {distinct[0]!r}; fusion needs two or more")
        check_limit("classes", len(distinct))
        check_limit("tables", len(summaries))
        self.classes = pd.factorize(pd.Series(distinct).to_numpy(), sort=True)[1]
        position = {label: j for j, label in enumerate(self.classes.tolist())}
        self.class_positions = [[position[label] for label in labels] for labels in spelled]
        self.counts = np.zeros((len(summaries), len(distinct)))
        self.has_class = np.zeros(self.counts.shape, bool)
        for i, summary in enumerate(summaries):
            self.counts[i, self.class_positions[i]] = summary.class_counts
            self.has_class[i, self.class_positions[i]] = True
        self.column_names = unify([[c.name for c in summary.columns] for summary in summaries])
        self.columns = list(dict.fromkeys(name for own in self.column_names for name in own))
        place = {name: j for j, name in enumerate(self.columns)}
        self.column_positions = [[place[name] for name in own] for own in self.column_names]
        self.holdings = np.zeros((len(summaries), len(self.columns)))  # rows with a value
        for i, summary in enumerate(summaries):
            self.holdings[i, self.column_positions[i]] = [c.n_present for c in summary.columns]

    @property
    def prior(self) -> Floats:
        return self.counts.sum(axis=0) / self.counts.sum()

    @cached_property
    def shared_columns(self) -> dict[str, dict[int, ColumnSummary]]:
        """For each column, the tables that hold values of it, by their position."""
        holders: dict[str, dict[int, ColumnSummary]] = {}
        for i, (summary, names) in enumerate(zip(self.summaries, self.column_names, strict=True)):
            for name, column in zip(names, summary.columns, strict=True):
                holders.setdefault(name, {}).update({i: column} if column.n_present else {})
        return holders

    def moments(self, scale: Literal["moments", "root"]) -> Floats:
        """(2, tables, columns): the means and the deviations; NaN where there are none."""
        found = np.full((*self.holdings.shape, 2), np.nan)
        for own, summary, positions in zip(
            found, self.summaries, self.column_positions, strict=True
        ):
            pairs = [getattr(column, scale) or (np.nan, np.nan) for column in summary.columns]
            own[positions] = np.reshape(pairs, (-1, 2))
        return np.moveaxis(found, 2, 0)

    def class_means(self, table: int) -> Floats:
        """(classes, columns): of one table's cube roots; NaN where there are none."""
        found = np.full((len(self.classes), len(self.columns)), np.nan)
        classes, blank = self.class_positions[table], (None,) * len(self.class_positions[table])
        means = [column.class_means or blank for column in self.summaries[table].columns]
        own = np.array(means, float).reshape(-1, len(classes))
        found[np.ix_(classes, self.column_positions[table])] = own.T
        return found

    def alignment(self) -> list[str]:
        """How the tables fit together, in a sentence for each."""
        holders, lines = self.shared_columns, []
        for i, summary in enumerate(self.summaries):
            names, classes = self.column_names[i], self.classes[self.class_positions[i]]
            shared = sum(len(holders[name]) > 1 for name in names)
            parts = [f"{sum(summary.class_counts)} rows; {len(names)} columns, {shared} shared"]
            if empty := [column.name for column in summary.columns if not column.n_present]:
                parts.append(f"no values in {listing(empty)}")
            if unseen := self.classes[~self.has_class[i]].tolist():
                parts.append(f"abstains on the classes {listing(unseen)}")
            own = [*(column.name for column in summary.columns), *map(str, summary.classes)]
            pairs = zip(own, [*names, *map(str, classes)], strict=True)
            parts += [f"{old!r} is matched to {new!r}" for old, new in pairs if old != new]
            lines.append(f"{summary.name}: {'; '.join(parts)}.")
        return lines
