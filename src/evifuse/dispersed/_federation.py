"""The tables side by side, known only through their summaries."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evifuse.arrays import Floats
from evifuse.dispersed._summary import ColumnSummary, Evidence, LocalTable, TableSummary
from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.tabular import unify


class Federation:
    """Aligns the tables' classes and columns, and lays their scores into one profile."""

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
        for i, summary in enumerate(summaries):
            self.counts[i, self.class_positions[i]] = summary.class_counts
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

    def shared_columns(self) -> dict[str, dict[int, ColumnSummary]]:
        """For each column, the tables that hold values of it, by their position."""
        holders: dict[str, dict[int, ColumnSummary]] = {}
        for i, (summary, names) in enumerate(zip(self.summaries, self.column_names, strict=True)):
            for name, column in zip(names, summary.columns, strict=True):
                holders.setdefault(name, {}).update({i: column} if column.n_present else {})
        return holders

    def alignment(self) -> list[str]:
        """How the tables fit together, in a sentence for each."""
        holders, lines = self.shared_columns(), []
        for i, summary in enumerate(self.summaries):
            names, classes = self.column_names[i], self.classes[self.class_positions[i]]
            shared = sum(len(holders[name]) > 1 for name in names)
            parts = [f"{sum(summary.class_counts)} rows; {len(names)} columns, {shared} shared"]
            if empty := [column.name for column in summary.columns if not column.n_present]:
                parts.append(f"no values in {listing(empty)}")
            if unseen := self.classes[self.counts[i] == 0].tolist():
                parts.append(f"abstains on the classes {listing(unseen)}")
            own = [*(column.name for column in summary.columns), *map(str, summary.classes)]
            pairs = zip(own, [*names, *map(str, classes)], strict=True)
            parts += [f"{old!r} is matched to {new!r}" for old, new in pairs if old != new]
            lines.append(f"{summary.name}: {'; '.join(parts)}.")
        return lines

    def profiles(self, evidence: Sequence[Evidence]) -> Floats:
        """(n, L, c), with NaN where a table never saw a class."""
        profiles = np.full((len(evidence[0].scores), *self.counts.shape), np.nan)
        for i, (own, positions) in enumerate(zip(evidence, self.class_positions, strict=True)):
            # With a single class, a probability of 1 says nothing about the object.
            if len(positions) > 1 or not self.summaries[i].probabilistic:
                profiles[:, i, positions] = own.scores
        return profiles

    def local_tables(self) -> list[LocalTable]:
        """If every table has held out some of its rows."""
        tables = []
        for summary, positions, counts in zip(
            self.summaries, self.class_positions, self.counts, strict=True
        ):
            assert summary.held_out is not None
            scores = np.full((len(summary.held_out.labels), len(self.classes)), np.nan)
            scores[:, positions] = np.array(summary.held_out.scores, dtype=np.float64)
            labels = np.array(positions)[summary.held_out.labels]
            tables.append(LocalTable(summary.name, counts.copy(), scores, labels))
        return tables

    def templates(self) -> Floats | None:
        """(c, L, c), if every table has learnt its rows of them."""
        templates = np.full((len(self.classes), *self.counts.shape), np.nan)
        for i, positions in enumerate(self.class_positions):
            if self.summaries[i].templates is None:
                return None
            templates[:, i][np.ix_(positions, positions)] = self.summaries[i].templates
        return templates
