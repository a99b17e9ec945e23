"""The one door for every kind of data frame, and the one rule for its columns' types."""

from __future__ import annotations

from datetime import time, timedelta
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from pandas.api import types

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


def seconds(value: time | timedelta) -> float:
    """Of a duration, or since midnight."""
    if isinstance(value, timedelta):
        return value.total_seconds()
    return 3600 * value.hour + 60 * value.minute + value.second + value.microsecond / 1e6
