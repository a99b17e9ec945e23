"""Turn a mixed table into numbers, for the methods that need them."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from evifuse.tabular._validation import MixedInputMixin

MAX_LEVELS = 100
"""A category gets an indicator column only if it is among this many most frequent ones."""


class NumericEncoder(MixedInputMixin, TransformerMixin, BaseEstimator):
    """Numbers as they are, ordered levels by rank, other categories one-hot.

    Parameters
    ----------
    scale : bool
        Centre everything, give numbers unit variance, and make two different categories
        as far apart as two numbers typically are.
    impute : bool
        Replace a missing number by the median, and a missing or unseen category by the
        categories' shares. Otherwise they are NaN.

    Attributes
    ----------
    source_ : ndarray of shape (n_outputs,)
        The input column behind each output column.
    """

    def __init__(self, *, scale: bool = False, impute: bool = True) -> None:
        self.scale = scale
        self.impute = impute

    def fit(self, X: Any, y: object = None) -> Self:
        table = self._fit_table(X)
        outputs: list[tuple[int, float, float, float, float]] = []
        for j, (column, nominal) in enumerate(zip(table.values.T, table.is_nominal, strict=True)):
            seen = column[column >= 0] if nominal else column[~np.isnan(column)]
            if not seen.size:
                outputs.append((j, np.nan, 0.0, 0.0, np.inf))
            elif nominal:
                shares = np.bincount(seen.astype(np.intp)) / seen.size
                frequent = np.sort(np.argsort(-shares, kind="stable")[:MAX_LEVELS])
                outputs += [(j, k, shares[k], shares[k], 1.0) for k in frequent if shares[k]]
            else:
                spread = seen.std() if np.ptp(seen) else np.inf
                median = np.median(seen) if self.impute else np.nan
                outputs.append((j, np.nan, median, seen.mean(), spread))
        source, self.level_, self.fill_, self.mean_, self.spread_ = np.array(outputs).T
        self.source_ = source.astype(np.intp)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        encoded = self._query_table(X).values[:, self.source_]
        for j in np.flatnonzero(~np.isnan(self.level_)):
            codes = encoded[:, j]
            encoded[:, j] = np.where(codes >= 0, codes == self.level_[j], np.nan)
        if self.impute:
            np.copyto(encoded, self.fill_, where=np.isnan(encoded))
        if self.scale:
            encoded -= self.mean_
            encoded /= self.spread_
        return encoded
