"""A table's ranges, and what becomes of a query's number that lies outside them."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evifuse.arrays import Floats, Mask
from evifuse.tabular import Table

Places = NDArray[np.int8]
"""Where each value lies: 0 inside the range, ±``OUTSIDE``, ±``FAR``, or ``CODE``."""
OUTSIDE, FAR, CODE = 1, 2, 3

_FAR_MARGIN = 0.5  # of the range's width
_CODES = [*(10.0**n - 1 for n in range(2, 10)), 999.9, 9999.9]
_PLAINLY_A_CODE = 9999  # 99 or 999 may be a severe case,
_IMPOSSIBLE = 5  # unless it is this many times the largest value


class Ranges:
    """The lowest and highest value of each column of numbers. Categories have no range."""

    def __init__(self, table: Table) -> None:
        numeric = np.array([attribute.kind == "numeric" for attribute in table.attributes], bool)
        self.low = np.where(numeric, np.fmin.reduce(table.values), np.nan)
        self.high = np.where(numeric, np.fmax.reduce(table.values), np.nan)

    def places(self, table: Table) -> Places:
        values, margin = table.values, _FAR_MARGIN * (self.high - self.low)
        places = np.zeros(values.shape, np.int8)
        for beyond in (0, margin):
            places += values > self.high + beyond
            places -= values < self.low - beyond
        places[evident_codes(values, self.low, self.high)] = CODE
        return places

    def clipped(self, table: Table, margin: float) -> Table:
        """Evident codes become missing, and other numbers stay within a margin of the range.

        A model knows nothing beyond its rows, and the nearest of them say most about a severe case.
        """
        with np.errstate(invalid="ignore"):  # an infinite margin of a constant
            reach = margin * (self.high - self.low)
        low = np.nan_to_num(self.low - reach, nan=-np.inf)
        high = np.nan_to_num(self.high + reach, nan=np.inf)
        codes = evident_codes(table.values, self.low, self.high)
        return replace(table, values=np.where(codes, np.nan, table.values.clip(low, high)))


def evident_codes(values: Floats, low: Floats, high: Floats) -> Mask:
    """Runs of nines, such as 9999 or -9, that lie further outside the range than it is wide."""
    found = (values > 2 * high - low) | (values < 2 * low - high) | ((values < 0) & (low >= 0))
    rows, columns = np.nonzero(found)
    odd, floor, ceiling = values[rows, columns], low[columns], high[columns]
    largest = np.maximum(ceiling, -floor)
    is_large = (np.abs(odd) >= _PLAINLY_A_CODE) | (np.abs(odd) > _IMPOSSIBLE * largest)
    is_negative = (odd < 0) & (floor >= 0)
    found[rows, columns] = (np.isin(np.abs(odd), _CODES) | (odd == -9)) & (is_large | is_negative)
    return found


def without_codes(table: Table) -> Table:
    """A training table without its own evident codes, judged by the range of its other values."""
    values = table.values
    others = np.where(np.isin(np.abs(values), _CODES) | (values == -9), np.nan, values)
    ranges = Ranges(replace(table, values=others))
    return replace(
        table, values=np.where(evident_codes(values, ranges.low, ranges.high), np.nan, values)
    )
