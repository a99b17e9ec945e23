"""What a table tells the others: aggregates, query scores, and what else the fuser asks for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from evifuse.arrays import Floats, Labels, Mask
from evifuse.tabular import Attribute, Table
from evifuse.ties import top_set

_MOST_ROWS = 2**40  # a larger count in a score file is damage


class ColumnSummary(BaseModel):
    """``span`` is the 5th to 95th percentile of a number; ``levels`` are those in use."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    kind: Literal["numeric", "categorical"]
    n_present: int = Field(ge=0, le=_MOST_ROWS)
    span: tuple[float, float] | None = None
    levels: list[str] = []


class HeldOut(BaseModel):
    """Some rows' classes, and their scores from models that did not see them; None abstains."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    labels: list[NonNegativeInt]
    scores: list[list[float | None]]


class TableSummary(BaseModel):
    """``templates[j][k]`` is the mean score for class k of the table's class-j objects."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    name: str
    classes: list[Any]
    class_counts: list[Annotated[int, Field(ge=1, le=_MOST_ROWS)]] = Field(min_length=1)
    columns: list[ColumnSummary]
    probabilistic: bool = True
    templates: list[list[float]] | None = None
    held_out: HeldOut | None = None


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
    asked: Mask
    """(p,): the columns that the query has at all."""
    strangeness: Floats | None = None
    """(n,), for the product: a query's distance to the table's rows, over theirs to each other."""
    present: Mask | None = None
    """(n, p), for the product: the query's values that the table can use."""


@dataclass(frozen=True)
class LocalTable:
    """What a rule with the parameter ``tables`` is told of each table, over all c classes.

    Attributes
    ----------
    name : str
    class_counts : ndarray of shape (c,)
        Its rows of each class.
    scores : ndarray of shape (m, c)
        The scores of a sample of its rows, each from a model that did not see it. NaN
        abstains, as in a profile.
    labels : ndarray of shape (m,)
        Those rows' classes, as positions among the c.

    Examples
    --------
    >>> LocalTable("north", np.array([1, 1]), np.array([[0.9, 0.1], [0.6, 0.4]]), [0, 1]).accuracy
    0.5
    """

    name: str
    class_counts: Floats
    scores: Floats
    labels: Labels

    @property
    def accuracy(self) -> float:
        """The share of those rows whose class has the highest score; ties share a row."""
        best = top_set(self.scores)
        hits = best[np.arange(len(best)), self.labels] / best.sum(axis=1).clip(1)
        return float(hits.mean())
