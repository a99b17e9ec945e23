"""A table as one float64 matrix plus the meaning of its columns."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import check_array

from evifuse.arrays import Floats, Indices, Mask
from evifuse.errors import InputError, listing
from evifuse.tabular._matching import as_number, matcher

UNSEEN = -1.0
"""The code of a category that the fitted table does not have."""

Kind = Literal["numeric", "nominal", "ordered"]


@dataclass(frozen=True)
class Attribute:
    """One column: its name, its kind and, for categories, what each code stands for."""

    name: Hashable
    kind: Kind = "numeric"
    levels: tuple[Hashable, ...] = ()


@dataclass(frozen=True)
class Table:
    """Values (n, p) with categories as codes and NaN for missing.

    A table without rows serves as the schema that later queries are conformed to.
    """

    attributes: tuple[Attribute, ...]
    values: Floats
    named: bool = True

    @classmethod
    def of(cls, X: Any) -> Table:
        """Convert a DataFrame or an array; a table passes through."""
        if isinstance(X, Table):
            return X
        named = isinstance(X, pd.DataFrame)
        if not named:
            if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
                X = np.array(X, dtype=object)  # NumPy would turn the numbers into text too
            X = check_array(X, dtype=None, ensure_all_finite=False)
            if X.dtype.kind in "fiub":
                attributes = tuple(Attribute(f"x{j}") for j in range(X.shape[1]))
                return cls(attributes, X.astype(np.float64, copy=False), named)._finite()
            X = pd.DataFrame(X).add_prefix("x")
        if 0 in X.shape:
            raise InputError(f"a table needs rows and columns, but has the shape {X.shape}")
        if X.columns.has_duplicates:
            raise InputError(f"repeated column names: {listing(X.columns[X.columns.duplicated()])}")
        values = np.empty(X.shape, order="F")
        described = []
        for position, (name, column) in enumerate(X.items()):
            attribute, values[:, position] = _encode_column(name, column)
            described.append(attribute)
        return cls(tuple(described), values, named)._finite()

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[Hashable]:
        return [attribute.name for attribute in self.attributes]

    @property
    def is_nominal(self) -> Mask:
        return np.array([attribute.kind == "nominal" for attribute in self.attributes], bool)

    @property
    def schema(self) -> Table:
        return replace(self, values=np.empty((0, len(self.attributes))))

    def take(self, rows: Any) -> Table:
        """The given rows."""
        return replace(self, values=self.values[rows])

    def select(self, columns: Sequence[int] | Indices) -> Table:
        """The columns at the given positions."""
        attributes = tuple(self.attributes[position] for position in columns)
        return replace(self, attributes=attributes, values=self.values[:, columns])

    def locate(self, schema: Table) -> list[int | None]:
        """For each column of the schema, its position here, or None."""
        if not (self.named and schema.named):
            return list(range(len(schema.attributes)))
        if (names := self.names) == schema.names:
            return list(range(len(names)))
        find_here, find_there = matcher(names), matcher(schema.names)
        found = [find_here(name) for name in schema.names]
        return [
            position if position is not None and find_there(names[position]) == j else None
            for j, position in enumerate(found)
        ]

    def conform(self, schema: Table, *, lenient: bool = False) -> Table:
        """Express these rows in a schema's columns and codes; absent columns are missing.

        Text in a numeric column is an error or, if ``lenient``, missing.
        """
        if self.attributes == schema.attributes:
            return self
        values = np.full((len(self), len(schema.attributes)), np.nan, order="F")
        for j, position in enumerate(self.locate(schema)):
            if position is not None:
                source = self.attributes[position]
                values[:, j] = _recode(
                    self.values[:, position], source, schema.attributes[j], lenient
                )
        return replace(schema, values=values)

    def to_frame(self) -> pd.DataFrame:
        """A typed DataFrame; unseen categories become missing."""
        return pd.DataFrame(
            {
                attribute.name: column
                if attribute.kind == "numeric"
                else pd.Categorical.from_codes(
                    np.nan_to_num(column, nan=-1).astype(np.intp),
                    list(attribute.levels),
                    ordered=attribute.kind == "ordered",
                )
                for attribute, column in zip(self.attributes, self.values.T, strict=True)
            }
        )

    def _finite(self) -> Table:
        if (infinite := np.isinf(self.values)).any():
            name = self.names[infinite.any(axis=0).argmax()]
            raise InputError(f"column {name!r} contains infinity; use NaN for a missing value")
        return self


def _encode_column(name: Hashable, column: pd.Series) -> tuple[Attribute, Floats]:
    if column.dtype == object:
        if types.infer_dtype(column) in {"integer", "floating", "mixed-integer-float", "decimal"}:
            column = pd.to_numeric(column)
        else:
            column = column.astype("str")
    if isinstance(column.dtype, pd.CategoricalDtype):
        kind: Kind = "ordered" if column.dtype.ordered else "nominal"
        codes, levels = column.array.codes, column.dtype.categories
    elif column.dtype.kind in "mM":
        origin = pd.Timestamp(0, tz=column.dt.tz) if column.dtype.kind == "M" else pd.Timedelta(0)
        return Attribute(name), (column - origin).dt.total_seconds().to_numpy()
    elif column.dtype.kind in "fiu":
        return Attribute(name), column.to_numpy(np.float64, na_value=np.nan)
    else:
        kind = "nominal"
        codes, levels = pd.factorize(column, sort=True)
    return Attribute(name, kind, tuple(levels.tolist())), np.where(codes < 0, np.nan, codes)


def _recode(column: Floats, source: Attribute, target: Attribute, lenient: bool) -> Floats:
    if source.kind == target.kind and source.levels == target.levels:
        return column
    present = ~np.isnan(column) if source.kind == "numeric" else column >= 0
    distinct, inverse = np.unique(column[present], return_inverse=True)
    labels = distinct.tolist()
    if source.kind != "numeric":
        labels = [source.levels[int(code)] for code in labels]
    if target.kind == "numeric":
        codes = [as_number(label) for label in labels]
        if None in codes and not lenient:
            raise InputError(
                f"column {target.name!r} was fitted on numbers, "
                f"but now holds {labels[codes.index(None)]!r}"
            )
    else:
        # A level that is not on an ordered scale has no rank, so it counts as missing.
        absent = UNSEEN if target.kind == "nominal" else np.nan
        codes = [absent if code is None else code for code in map(matcher(target.levels), labels)]
    recoded = np.full(len(column), np.nan)
    recoded[present] = np.array(codes, dtype=np.float64)[inverse]
    return recoded
