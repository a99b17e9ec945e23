"""What a table tells the others: aggregates and query scores, and nothing for each row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from evifuse.arrays import Floats, Labels, Mask
from evifuse.tabular import Attribute, Table


class ColumnSummary(BaseModel):
    """``span`` is the 5th to 95th percentile of a number; ``levels`` are those in use."""

    model_config = ConfigDict(extra="forbid")

    name: str
    kind: Literal["numeric", "categorical"]
    n_present: int
    span: tuple[float, float] | None = None
    levels: list[str] = []


class TableSummary(BaseModel):
    """``templates[j][k]`` is the mean score for class k of the table's class-j objects."""

    model_config = ConfigDict(extra="forbid")

    name: str
    classes: list[Any]
    class_counts: list[int]
    columns: list[ColumnSummary]
    probabilistic: bool = True
    templates: list[list[float]] | None = None


def summarise(name: str, table: Table, classes: NDArray[Any], labels: Labels) -> TableSummary:
    return TableSummary(
        name=name,
        classes=classes.tolist(),
        class_counts=np.bincount(labels).tolist(),
        columns=list(map(_summarise_column, table.attributes, table.values.T)),
    )


def _summarise_column(attribute: Attribute, column: Floats) -> ColumnSummary:
    name, present = str(attribute.name), column[~np.isnan(column)]
    if attribute.kind == "numeric" and len(present):
        low, high = np.quantile(present, [0.05, 0.95])
        return ColumnSummary(name=name, kind="numeric", n_present=len(present), span=(low, high))
    levels = [str(attribute.levels[int(code)]) for code in np.unique(present)]
    return ColumnSummary(name=name, kind="categorical", n_present=len(present), levels=levels)


@dataclass(frozen=True)
class Evidence:
    """What one table, with p columns and c classes of its own, says about n queries."""

    scores: Floats
    """(n, c); NaN where the table abstains."""
    strangeness: Floats
    """(n,): how far each query lies from the table's rows; 1 is as far as they from each other."""
    present: Mask
    """(n, p): the query's values that the table can use."""
    asked: Mask
    """(p,): the columns that the query has at all."""
