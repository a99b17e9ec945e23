"""Read a number as people spell it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal

Decimal = Literal[".", ","]
MARKS: tuple[Decimal, ...] = (".", ",")

NO_NUMBER = ("-", "--", "–", "—", ".", "na", "n.a.", "n/a", "nan", "null", "#div/0!", "#value!")
"""Further marks of a missing value, in any case, among numbers or dates."""

LETTERED_MISSING = re.compile(r"(?i)\.[a-z_]")  # Stata's and SAS's further missing values
EXACT_WHOLE = 2**53  # the largest of the whole numbers that a float holds exactly

_BLANKS = " '’\u00a0\u202f"
_GROUPING = {".": "," + _BLANKS, ",": "." + _BLANKS}
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+(?:[{mark}]\d*)?"
        rf"|\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d{{1,3}})?"
    )
    for mark, group in _GROUPING.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", group) for mark, group in _GROUPING.items()}
_SIGNS = str.maketrans("−－．，", "--.,")
_ACCOUNTING = re.compile(r"^\((.+)\)$|^([^-]+)-$")
_UNIT = re.compile(r"^(-?)[$€£]\s?|\s?[%$€£]$")
_CLOCK = re.compile(r"(\d\d?|\d+(?=:\d\d:)):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")


def number(cell: object, mark: Decimal) -> float | None:
    """What a cell stores, or spells with this decimal mark. A time of day counts in seconds.

    >>> [number(cell, ",") for cell in ("1.234,5", "(3) ", "7 %", "08:30", 1.234)]
    [1234.5, None, 7.0, 30600.0, 1.234]
    """
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) else None
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, seconds = map(float, clock.groups("0"))
        return 3600 * hours + 60 * minutes + seconds
    if not _SPELLINGS[mark].fullmatch(cell):
        cell = _UNIT.sub(r"\1", _ACCOUNTING.sub(r"-\1\2", cell.translate(_SIGNS)))
        if not _SPELLINGS[mark].fullmatch(cell):
            return None
    return float(cell.translate(_PLAIN[mark]))


def is_number(cell: object) -> bool:
    """With either decimal mark."""
    return any(number(cell, mark) is not None for mark in MARKS)


def is_no_number(cell: object) -> bool:
    return isinstance(cell, str) and (
        cell.lower() in NO_NUMBER or bool(LETTERED_MISSING.fullmatch(cell))
    )


def proven_decimal(columns: Iterable[list[object]]) -> Decimal | None:
    """The decimal mark of the numbers that can be read with one mark only, if there are any."""
    proofs: Counter[Decimal] = Counter()
    for cells in columns:
        readings = {c: [m for m in MARKS if number(c, m) is not None] for c in set(cells)}
        fits = [readings[cell] for cell in cells]
        if sum(map(bool, fits)) > len(cells) / 2:
            proofs.update(marks[0] for marks in fits if len(marks) == 1)
    return max(MARKS, key=proofs.__getitem__) if proofs else None
