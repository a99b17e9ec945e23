"""Read numbers and dates as people spell them."""

from __future__ import annotations

from typing import Literal

import pandas as pd

from evifuse.errors import InputError

Decimal = Literal[".", ","]

NO_NUMBER = ("-", "--", "–", "—", ".", "na", "n.a.", "n/a", "nan", "null", "#div/0!", "#value!")
"""Further marks of a missing value, in a column that otherwise holds numbers."""

_BLANKS = " '’\u00a0\u202f"
_PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?"
_SPELLINGS = {
    mark: rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}{_BLANKS}]\d{{3}})+(?:[{mark}]\d*)?"
    rf"|\d+[{mark}]?\d*|[{mark}]\d+)(?:[eE][+-]?\d{{1,3}})?"
    for mark, group in (".,", ",.")
}
_DATE = (
    r"(?:\d{1,4}[-/. ]+(?:\d{1,2}|[A-Za-z]{3,9})[-/. ]+|[A-Za-z]{3,9} \d{1,2},? )"
    r"\d{1,4}(?:[ T]\d.*)?"
)
_DAYS = [
    *(f"%Y{s}%m{s}%d" for s in "/."),
    *(f"%{a}{s}%{b}{s}%{y}" for s in "/.-" for a, b in ("dm", "md") for y in "Yy"),
    *(f"%d{s}{month}{s}{y}" for s in " -" for month in ("%b", "%B") for y in ("%Y", "%y")),
    *(f"{month} %d{comma} %Y" for month in ("%b", "%B") for comma in (",", "")),
]  # fmt: skip
_DATE_FORMATS = [
    day + time
    for day in _DAYS
    if not day.startswith("%m.")  # dots come with the day first
    for time in ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
]


def is_number(cells: pd.Series, decimal: Decimal | None = None) -> pd.Series:
    """Which cells are numbers, with the given decimal mark or with either."""
    pattern = _SPELLINGS[decimal] if decimal else "|".join(_SPELLINGS.values())
    return _bare(cells).str.fullmatch(f"(?:{pattern})")


def find_decimal(text: pd.DataFrame) -> Decimal | None:
    """The decimal mark that some number in the file proves, if any."""
    proofs = {".": 0, ",": 0}
    for _, cells in text.iloc[:: max(len(text) // 2000, 1)].items():
        point, comma = is_number(cells, "."), is_number(cells, ",")
        if (point | comma).sum() > (cells != "").sum() / 2:
            proofs["."] += (point & ~comma).sum()
            proofs[","] += (comma & ~point).sum()
    if not any(proofs.values()):
        return None
    return "," if proofs[","] > proofs["."] else "."


def to_numbers(cells: pd.Series, decimal: Decimal | None) -> pd.Series:
    """Parse a column whose missing cells are NaN; whole numbers without gaps stay integers."""
    if decimal == "," or not cells.dropna().str.fullmatch(_PLAIN).all():
        cells = _respelled(cells.mask(cells.str.lower().isin(NO_NUMBER)), decimal)
    numbers = cells.astype("float64[pyarrow]").astype("float64")
    if (infinite := numbers.abs() == float("inf")).any():
        raise _at(cells, infinite, "is too large a number")
    whole = (numbers % 1 == 0).all() and numbers.abs().max() < 2**53
    return numbers.astype("int64") if whole else numbers


def is_date(cells: pd.Series) -> bool:
    return bool(cells.head(200).str.fullmatch(_DATE).all())


def find_date_format(cells: pd.Series) -> str | None:
    """The one format that reads every cell; None if none does."""
    distinct = cells.drop_duplicates()
    readings = {
        spelling: dates
        for spelling in ("ISO8601", *_DATE_FORMATS)
        if _dates(distinct.head(3), spelling).notna().all()
        and (dates := _dates(distinct, spelling)).notna().all()
    }
    if not readings or "ISO8601" in readings:
        return next(iter(readings), None)
    first, *others = readings
    for other in others:
        if (differ := readings[first] != readings[other]).any():
            raise _at(
                distinct, differ, f"can be read as {first} or {other}; choose (--date-format)"
            )
    return first


def to_dates(cells: pd.Series, spelling: str) -> pd.Series:
    dates = _dates(cells, spelling)
    if (unread := dates.isna() & cells.notna()).any():
        raise _at(cells, unread, f"is not a date in the format {spelling}")
    return dates


def _dates(cells: pd.Series, spelling: str) -> pd.Series:
    return pd.to_datetime(cells, format=spelling, errors="coerce", utc=True).dt.tz_localize(None)


def _bare(cells: pd.Series) -> pd.Series:
    """Without a percent or currency sign, and with plain digits and a plain minus."""
    if not cells.str.contains(r"[^0-9.,eE+-]|-$").any():
        return cells
    cells = cells.str.normalize("NFKC").str.replace("−", "-")
    cells = cells.str.replace(r"^\((.+)\)$|^([^-]+)-$", r"-\1\2", regex=True)  # as in accounts
    return cells.str.replace(r"^(-?)[$€£] ?|\s?[%$€£]$", r"\1", regex=True)


def _respelled(cells: pd.Series, decimal: Decimal | None) -> pd.Series:
    fits = {mark: is_number(cells, mark) | cells.isna() for mark in (".", ",")}
    usable = [mark for mark in fits if fits[mark].all()]
    if not usable:
        unread = ~(fits["."] | fits[","])
        if not unread.any():
            raise _at(cells, ~fits[decimal or "."], "has another decimal mark than the rest")
        raise _at(
            cells,
            unread,
            "is not a number; mend it, count it as missing (--missing), "
            "or read the column as categories (--nominal)",
        )
    commas = cells.str.contains(",", regex=False)
    if len(usable) == 2 and decimal is None and commas.any():
        raise _at(cells, commas, "may have a decimal comma or thousands; choose (--decimal)")
    mark = decimal if decimal in usable else usable[0]
    grouping = "." if mark == "," else ","
    bare = _bare(cells).str.replace(f"[{grouping}{_BLANKS}]", "", regex=True)
    return bare.str.replace(",", ".")


def _at(cells: pd.Series, wrong: pd.Series, problem: str) -> InputError:
    line = wrong.idxmax()
    return InputError(f"line {line}, column {cells.name!r}: {cells[line]!r} {problem}")
