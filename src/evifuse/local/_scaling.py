"""A mixed table as points on one scale, which no odd column or cell can dominate."""

import numpy as np

from evifuse.arrays import Floats
from evifuse.local._ranges import evident_codes
from evifuse.tabular import NumericEncoder, Table

_SAMPLE_ROWS = 4000  # enough for a median and a spread
_CONSTANT = 1e-13  # a range this small, relative to the values, is rounding
_SAME = 1e-9  # and so is this share of a range
_SKEWED = 0.3 + _SAME  # (mean - median) / mean deviation; a log-normal with σ = 1/2 has 0.3
_LEAST_SPREAD = 1 / 8  # of the range, or a column that is mostly 0 would have huge values
_FARTHEST = 6.0  # standard deviations
_STEPS = 2.0**20  # in one: exact in single precision, and free of the bits that processors vary
_MARGIN = 0.1  # of the range; a kernel or a density would say less and less beyond it


class Scaling:
    """Numbers with unit spread, on a log-like scale if they are skewed; categories one-hot.

    Constant columns are dropped. An evident code, such as 9999, counts as missing.
    """

    def __init__(self, table: Table) -> None:
        self.encoder = NumericEncoder(impute=False).fit(table)
        values = self.encoder.transform(table)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        self.kept = high - low > _CONSTANT * np.maximum(np.abs(low), np.abs(high))
        self.numeric = np.isnan(self.encoder.level_[self.kept])
        self.source = self.encoder.source_[self.kept]
        low, high = low[self.kept], high[self.kept]
        self.low, self.range = low, high - low
        shares = (values[:, self.kept] - low) / self.range
        # Sorted, so that the sample does not depend on the rows' order and has every column.
        sample = np.sort(shares, axis=0)[:: -(-len(shares) // _SAMPLE_ROWS)]
        self._find_skewed(sample)
        sample = self._straightened(sample)
        extent = np.ptp(self._straightened(np.outer([0, 1], np.ones(len(low)))), axis=0)
        self.mean = np.nanmean(sample, axis=0)
        spread = np.maximum(np.nanstd(sample, axis=0), _LEAST_SPREAD * extent)
        self.spread = np.where(self.numeric, spread, 1.0)

    def transform(self, table: Table, *, clip: bool = True) -> Floats:
        """(n, columns), with NaN for what is missing. ``clip`` holds numbers near their range."""
        values = self.encoder.transform(table)[:, self.kept]
        values[evident_codes(values, self.low, self.low + self.range)] = np.nan
        with np.errstate(over="ignore"):
            shares = (values - self.low) / self.range
        if clip:
            shares.clip(-_MARGIN, 1 + _MARGIN, out=shares)
        points = (self._straightened(shares) - self.mean) / self.spread
        return (points.clip(-_FARTHEST, _FARTHEST) * _STEPS).round() / _STEPS

    def _find_skewed(self, sample: Floats) -> None:
        offsets = sample - _median(sample)
        skew = np.nanmean(offsets, axis=0) / (np.nanmean(np.abs(offsets), axis=0) + _SAME)
        self.skewed = (np.abs(skew) > _SKEWED) & self.numeric
        self.origin = np.where(skew > 0, 0.0, 1.0)[self.skewed]  # the end without the tail
        distances = np.abs(sample[:, self.skewed] - self.origin)
        distances[distances < _SAME] = np.nan
        self.knee = _median(distances) / 2  # linear below half a typical value, then a logarithm

    def _straightened(self, shares: Floats) -> Floats:
        result = shares.copy()
        result[:, self.skewed] = np.arcsinh((shares[:, self.skewed] - self.origin) / self.knee)
        return result


def _median(values: Floats) -> Floats:
    """Of each column, without NaN; ``np.nanmedian`` loops over the columns in Python."""
    middle = (np.count_nonzero(~np.isnan(values), axis=0) - 1) // 2
    return np.take_along_axis(np.sort(values, axis=0), middle[None], axis=0)[0]
