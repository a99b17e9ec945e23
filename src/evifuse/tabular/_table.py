"""A table as one float64 matrix plus the meaning of its columns."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import check_array

from evifuse.arrays import Floats, Indices, Mask
from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.tabular._frames import Origin, as_frame, plain_column
from evifuse.tabular._matching import as_number, fold, matcher
from evifuse.tabular._text import numbers_in, spelt

UNSEEN = -1.0
"""The code of a category that the fitted table does not have."""

_LARGEST = 1e100  # beyond it stand only codes, such as a float's largest value

Kind = Literal["numeric", "nominal", "ordered"]


@dataclass(frozen=True)
class Attribute:
    """One column: its name, its kind and, for categories, what each code stands for.

    ``origin`` is its type in the user's frame, where that was neither float64 nor a categorical.
    """

    name: Hashable
    kind: Kind = "numeric"
    levels: tuple[Hashable, ...] = ()
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True)
class Table:
    """Values (n, p) with categories as codes and NaN for missing.

    A table without rows serves as the schema that later queries are conformed to. Rows with the
    same number in ``groups`` are of one person, and stay in one fold.
    """

    attributes: tuple[Attribute, ...]
    values: Floats
    named: bool = True
    groups: Indices | None = None

    @classmethod
    def of(cls, X: Any) -> Table:
        """Convert any data frame, or an array; a table passes through."""
        if isinstance(X, Table):
            return X
        frame = None if isinstance(X, np.ndarray) else as_frame(X)
        if named := frame is not None:
            X = frame
        else:
            if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
                X = np.array(X, dtype=object)  # NumPy would turn the numbers into text too
            if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype == np.float64):
                X = check_array(X, dtype=None, ensure_all_finite=False)  # slow beside a small fit
            if X.dtype.kind in "fiub":
                check_limit("columns", X.shape[1])
                attributes = tuple(Attribute(f"x{j}") for j in range(X.shape[1]))
                return cls(attributes, X.astype(np.float64, copy=False), named)._finite()
            X = pd.DataFrame(X).add_prefix("x")
        if 0 in X.shape:
            raise InputError(f"a table needs rows and columns, but has the shape {X.shape}")
        check_limit("columns", X.shape[1])
        if X.columns.nlevels > 1:
            raise InputError("the columns have several levels of names; join them into one")
        if X.columns.has_duplicates:
            raise InputError(f"repeated column names: {listing(X.columns[X.columns.duplicated()])}")
        values, described = np.empty(X.shape, order="F"), list(map(Attribute, X.columns))
        are_floats = X.dtypes.to_numpy() == np.dtype(np.float64)
        values[:, are_floats] = X.loc[:, are_floats]  # at once, as a wide table has thousands
        for j in np.flatnonzero(~are_floats).tolist():
            attribute, values[:, j] = _encode_column(described[j].name, X.iloc[:, j])
            described[j] = attribute if named else replace(attribute, origin=None)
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
        return replace(self, values=np.empty((0, len(self.attributes))), groups=None)

    def take(self, rows: Any) -> Table:
        """The given rows."""
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, values=self.values[rows], groups=groups)

    def select(self, columns: Sequence[int] | Indices) -> Table:
        """The columns at the given positions."""
        attributes = tuple(self.attributes[position] for position in columns)
        return replace(self, attributes=attributes, values=self.values[:, columns])

    def locate(self, schema: Table) -> list[int | None]:
        """For each column of the schema, its position here, or None."""
        if not (self.named and schema.named):
            return list(range(len(schema.attributes)))
        names = self.names
        if list(map(str, names)) == list(map(str, schema.names)):
            return list(range(len(names)))
        find_here, find_there = matcher(names), matcher(schema.names)
        found = [find_here(name) for name in schema.names]
        return [
            position if position is not None and find_there(names[position]) == j else None
            for j, position in enumerate(found)
        ]

    def conform(self, schema: Table, *, lenient: Collection[Hashable] = ()) -> Table:
        """Express these rows in a schema's columns and codes; absent columns are missing.

        Text in a numeric column is an error or, in the ``lenient`` ones, missing.
        """
        if self.attributes == schema.attributes:
            return self
        values = np.full((len(self), len(schema.attributes)), np.nan, order="F")
        for j, position in enumerate(self.locate(schema)):
            if position is not None:
                source, target = self.attributes[position], schema.attributes[j]
                values[:, j] = _recode(
                    self.values[:, position], source, target, target.name in lenient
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

    def to_original(self) -> pd.DataFrame:
        """The same, with the types that the columns had in the user's frame."""
        frame = self.to_frame()
        for j, attribute in enumerate(self.attributes):
            if attribute.origin is not None:
                frame.isetitem(j, attribute.origin.restore(frame.iloc[:, j]))
        return frame

    def _finite(self) -> Table:
        """Methods square their inputs, and a float must hold that."""
        size = np.fmax(np.fmax.reduce(self.values), -np.fmin.reduce(self.values))
        for j in np.flatnonzero(size > _LARGEST):
            problem = "infinity" if np.isinf(size[j]) else f"a value of {size[j]:.0e}, too large"
            raise InputError(
                f"column {self.names[j]!r} contains {problem}; use NaN for a missing value"
            )
        return self


def _encode_column(name: Hashable, original: pd.Series) -> tuple[Attribute, Floats]:
    dtype, column = original.dtype, plain_column(original)
    if isinstance(column.dtype, pd.CategoricalDtype):
        kind: Kind = "ordered" if column.dtype.ordered else "nominal"
        codes, levels = column.array.codes, tuple(column.dtype.categories.tolist())
        if isinstance(dtype, pd.CategoricalDtype) or dtype.name.startswith("dictionary"):
            dtype = None
        elif (numbers := numbers_in(name, levels, codes)) is not None:
            return Attribute(name, origin=Origin(dtype, "text")), numbers
        origin = None if dtype is None else Origin(dtype, types.infer_dtype(original))
        return Attribute(name, kind, levels, origin), np.where(codes < 0, np.nan, codes)
    if column.dtype.kind == "M":
        since = (column.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
        return Attribute(name, origin=Origin(dtype, "date")), since
    origin = Origin(dtype, types.infer_dtype(original))
    return Attribute(name, origin=origin), column.to_numpy(np.float64)


def _recode(column: Floats, source: Attribute, target: Attribute, lenient: bool) -> Floats:
    if source.kind == target.kind and source.levels == target.levels:
        return column
    present = ~np.isnan(column) if source.kind == "numeric" else column >= 0
    distinct, inverse = np.unique(column[present], return_inverse=True)
    labels = distinct.tolist()
    if source.kind != "numeric":
        labels = [source.levels[int(code)] for code in labels]
    elif source.origin is not None and source.origin.holds == "text":
        labels = list(map(spelt, labels))
    if target.kind == "numeric":
        codes = [as_number(fold(label)) for label in labels]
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
