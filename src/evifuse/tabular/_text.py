"""Tell numbers that a frame holds as text from codes."""

import re
from collections.abc import Hashable, Sequence
from itertools import islice

import numpy as np

from evifuse.arrays import Floats, Indices
from evifuse.errors import InputError, listing
from evifuse.tabular._matching import as_number

_MOST_CODES, _MOST_MARKS = 10, 3  # more numbers than this, beside so few words, are measurements
_CODE = re.compile(r"0\d+(\.\d+)?|\d{16,}")  # a leading zero, or more digits than a float holds
_DECORATED = re.compile(r"[<>≤≥]?=? ?[+-]?\d+([,.]\d{3})*([,.]\d+)? ?%?")  # 3,1 or <0.5 or 12%


def numbers_in(name: Hashable, levels: Sequence[Hashable], codes: Indices) -> Floats | None:
    """The numbers that a text column spells; None if it holds categories. NaN has the code -1.

    A mark such as "?" among numbers is refused, as it would make categories of them.
    """
    texts = (str(level).strip() for level in levels)
    words = (text for text in texts if as_number(text) is None and not _DECORATED.fullmatch(text))
    n_words = len(list(islice(words, _MOST_MARKS + 1)))
    if n_words > _MOST_MARKS or any(_CODE.fullmatch(str(level).strip()) for level in levels):
        return None
    numbers = np.array([as_number(level) for level in levels], np.float64)
    many = len(levels) - n_words > _MOST_CODES
    if others := [levels[k] for k in np.flatnonzero(np.isnan(numbers)).tolist()]:
        if many:
            raise InputError(
                f"column {name!r} holds numbers, and also {listing(others)}; make that a number or "
                "NaN (pd.to_numeric with errors='coerce'), or give the column the type 'category'"
            )
        return None
    # A small table has few values of any kind, but its codes are whole or repeat.
    varied = 2 * len(levels) > np.count_nonzero(codes >= 0) and (numbers % 1).any()
    return np.append(numbers, np.nan)[codes] if many or varied else None


def spelt(number: float) -> str:
    """As text, and a whole number without its point."""
    return str(number).removesuffix(".0")
