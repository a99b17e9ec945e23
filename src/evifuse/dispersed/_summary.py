"""What a table tells the others: aggregates and query scores, and nothing for each row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from evifuse.arrays import Floats, Labels, Mask
from evifuse.tabular import Attribute, Table

_MOST_ROWS = 2**40  # a larger count in a score file is damage


class ColumnSummary(BaseModel):
    """``span`` is the 5th to 95th percentile of a number; ``levels`` are those in use."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    kind: Literal["numeric", "categorical"]
    n_present: int = Field(ge=0, le=_MOST_ROWS)
    span: tuple[float, float] | None = None
    levels: list[str] = []


class TableSummary(BaseModel):
    """``templates[j][k]`` is the mean score for class k of the table's class-j objects."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    classes: list[Any]
    class_counts: list[Annotated[int, Field(ge=1, le=_MOST_ROWS)]] = Field(min_length=1)
    columns: list[ColumnSummary]
    probabilistic: bool = True
    templates: list[list[float]] | None = None


def summarise(name: str, table: Table, classes: NDArray[Any], labels: Labels) -> TableSummary:
    return TableSummary(
        name=name,
        classes=classes.tolist(),
        class_counts=np.bincount(labels).tolist(),
        columns=list(map(_summarise_column, table.attributes, table.values.T, _spans(table))),
    )


def _spans(table: Table) -> list[list[float]]:
    """Each column's 5th and 95th percentile; ``np.nanquantile`` would loop over the columns."""
    last = np.maximum(np.count_nonzero(~np.isnan(table.values), axis=0) - 1, 0)
    positions, ordered = np.outer([0.05, 0.95], last), np.sort(table.values, axis=0)
    below, above = (
        np.take_along_axis(ordered, end(positions).astype(np.intp), 0)
        for end in (np.floor, np.ceil)
    )
    return (below + (above - below) * (positions % 1)).T.tolist()


def _summarise_column(attribute: Attribute, column: Floats, span: Any) -> ColumnSummary:
    name, present = str(attribute.name), column[~np.isnan(column)]
    if attribute.kind == "numeric" and len(present):
        return ColumnSummary(name=name, kind="numeric", n_present=len(present), span=span)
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
