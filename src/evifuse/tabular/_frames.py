"""The one door for every kind of data frame, and the one rule for its columns' types."""

from contextlib import suppress
from datetime import time, timedelta
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd
from pandas.api import types

from evifuse.errors import InputError
from evifuse.tabular._text import numbers_in, spelt

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}


def as_frame(X: Any) -> pd.DataFrame | None:
    """A pandas, polars, Arrow or other frame as pandas'; None for anything else."""
    if isinstance(X, pd.DataFrame):
        return X
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    return frame.to_pandas() if isinstance(frame, nw.DataFrame) else None


def plain_column(column: pd.Series) -> pd.Series:
    """As NumPy numbers, as dates in UTC, or as a categorical.

    Decimals are numbers, and so are durations and times of day, in seconds. A period is the date
    on which it starts. Booleans are two categories, which match 0 and 1.
    """
    kind = column.dtype
    if isinstance(kind, np.dtype) and kind.kind in "fiu":
        return column
    if isinstance(kind, pd.ArrowDtype):
        return plain_column(column.array.__arrow_array__().to_pandas())
    if isinstance(kind, pd.CategoricalDtype):
        return column
    holds = types.infer_dtype(column)
    if holds in _NUMBERS:
        return pd.Series(column.to_numpy(np.float64, na_value=np.nan))
    if holds == "period":
        return plain_column(pd.Series(pd.PeriodIndex(column).to_timestamp()))
    if holds in ("date", "datetime", "datetime64"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).dt.as_unit("us")
    if holds in ("timedelta", "timedelta64"):
        return pd.to_timedelta(column) / pd.Timedelta(seconds=1)
    if holds == "time":
        return column.map(seconds, na_action="ignore").astype(np.float64)
    codes, levels = pd.factorize(column.astype("str") if kind == "object" else column, sort=True)
    return pd.Series(pd.Categorical.from_codes(codes, levels))


def with_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """With numbers for the text columns that a table reads as numbers."""
    frame = frame.copy(deep=False)
    for j, (name, column) in enumerate(frame.items()):
        if types.is_string_dtype(column.dtype):
            codes, levels = pd.factorize(column.astype("str"))
            with suppress(InputError):  # a table refuses it later, if it is used
                if (numbers := numbers_in(name, levels.tolist(), codes)) is not None:
                    frame.isetitem(j, numbers)
    return frame


class Origin(NamedTuple):
    """A column's dtype, and what it held: "date", "text" for numbers, or pandas' inferred type."""

    dtype: Any
    holds: str

    def restore(self, plain: pd.Series) -> pd.Series:
        """Undo ``plain_column``, as far as the dtype can hold the values, such as NaN."""
        if self.holds == "date":
            dates = pd.to_datetime((plain * 1e6).round(), unit="us")
            if isinstance(self.dtype, pd.PeriodDtype):
                return dates.dt.to_period(self.dtype.freq)
            plain = dates.dt.tz_localize("UTC") if getattr(self.dtype, "tz", None) else dates
        elif self.holds.startswith("timedelta"):
            plain = pd.to_timedelta(plain, unit="s")
        elif self.holds == "time":
            plain = pd.to_datetime(plain, unit="s").dt.time
        elif self.holds == "text":
            plain = plain.map(spelt, na_action="ignore")
        elif (
            self.holds == "boolean"
        ):  # beside a missing value, they were objects, and so became text
            plain = plain.astype(object).map(lambda v: str(v) == "True", na_action="ignore")
        elif self.holds == "integer" and self.dtype.kind in "iu":
            limits = np.iinfo(getattr(self.dtype, "numpy_dtype", self.dtype))
            if ((plain % 1 > 0) | (plain < limits.min) | (plain > limits.max)).any():
                return plain
        takes_missing = not isinstance(self.dtype, np.dtype) or self.dtype.kind not in "iub"
        return plain.astype(self.dtype) if takes_missing or plain.notna().all() else plain


def seconds(value: time | timedelta) -> float:
    """Of a duration, or since midnight."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    return 3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6
