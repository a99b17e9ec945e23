"""Read dates as people spell them."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evifuse.errors import InputError
from evifuse.reading._cells import Cells, spelled
from evifuse.reading._numbers import is_no_number

ISO = "ISO8601"

_DATE = re.compile(
    r"(?:\d{1,4}[-/. ]+(?:\d{1,2}|[A-Za-z]{3,9})[-/. ]+|[A-Za-z]{3,9} \d{1,2},? "
    r"|\d{1,2}[A-Za-z]{3})"
    r"\d{1,4}(?:[ T]\d.*)?"
)
_DAYS = [
    *(f"%Y{s}%m{s}%d" for s in "/."),
    *(f"%{a}{s}%{b}{s}%{y}" for s in "/.-" for a, b in ("dm", "md") for y in "Yy"),
    *(f"%d{s}{month}{s}{y}" for s in " -" for month in ("%b", "%B") for y in ("%Y", "%y")),
    *(f"{month} %d{comma} %Y" for month in ("%b", "%B") for comma in (",", "")),
    "%d%b%Y", "%d%b%y",
]  # fmt: skip
_FORMATS = [ISO] + [
    day + time
    for day in _DAYS
    if not day.startswith("%m.")  # dots come with the day first
    for time in ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
]
_TRIAL = 8  # cells, on which most formats fail
_LAST_YEAR = 2029  # that two digits stand for, as in Excel
_LEAST_GAP = 10  # years; a column that comes closer to both ends of that century runs over one


def looks_like_dates(cells: Cells) -> bool:
    sample = cells.coded[1][:200]
    shaped = sum(isinstance(cell, datetime) or bool(_DATE.fullmatch(str(cell))) for cell in sample)
    return shaped > len(sample) / 2


def find_date_format(cells: Cells, preferred: Sequence[str] = ()) -> str | None:
    """A preferred format that reads every date, or else the one that reads the most.

    None if no format reads half of them. Formats that read them differently are ambiguous.
    """
    texts = _texts(cells)
    if not texts:
        return ISO
    readings = {f: dates for f in preferred if not np.isnat(dates := _parsed(texts, f)).any()}
    is_given = bool(readings)
    if not is_given:
        trial = dict(list(texts.items())[:_TRIAL])
        tried = {f: _parsed(texts, f) for f in _FORMATS if not np.isnat(_parsed(trial, f)).all()}
        fewest = min((np.isnat(dates).sum() for dates in tried.values()), default=len(texts))
        if fewest > len(texts) / 2:
            return None
        readings = {f: dates for f, dates in tried.items() if np.isnat(dates).sum() == fewest}
    (first, dates), *others = readings.items()
    for other, rivals in others if first != ISO else ():
        for at in np.flatnonzero((dates != rivals) & ~np.isnat(dates)):
            problem = f"can be read as {first} or {other}; choose (--date-format)"
            raise cells.error(list(texts)[at], problem)
    years = pd.DatetimeIndex(dates).year
    if "%y" in first and not is_given and years.max() - years.min() >= 100 - _LEAST_GAP:
        raise cells.error(
            list(texts)[years.argmax()],
            f"may be of either century; write the years in full, or count them from "
            f"{_LAST_YEAR - 99} to {_LAST_YEAR} (--date-format {first})",
        )
    return first


def to_dates(cells: Cells, spelling: str) -> NDArray[np.datetime64]:
    """Stored dates as they are, and text in the given format."""
    codes, distinct = cells.coded
    stored = [cell if isinstance(cell, datetime) else None for cell in distinct]
    dates, texts = np.array([*stored, None], "datetime64[us]"), _texts(cells)
    dates[list(texts)] = parsed = _parsed(texts, spelling)
    for at in np.flatnonzero(np.isnat(parsed)):
        problem = f"is not a date in the format {spelling}; mend it, or count it as missing"
        raise cells.error(list(texts)[at], f"{problem} (--missing)")
    return dates[codes]


def _texts(cells: Cells) -> dict[int, str]:
    """The distinct cells that have yet to be read, by their position."""
    return {
        position: spelled(cell)
        for position, cell in enumerate(cells.coded[1])
        if not (isinstance(cell, datetime) or is_no_number(cell))
    }


def _parsed(texts: dict[int, str], spelling: str) -> Any:
    try:
        dates = pd.to_datetime(list(texts.values()), format=spelling, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{spelling!r} is no date format: {error}") from None
    dates = dates.tz_localize(None).as_unit("us")
    if "%y" in spelling:
        dates = dates.where(dates.year <= _LAST_YEAR, dates - pd.DateOffset(years=100))
    return dates.to_numpy()
