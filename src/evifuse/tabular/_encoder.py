"""Turn a mixed table into numbers, for the methods that need them."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from evifuse.arrays import Floats
from evifuse.tabular._validation import MixedInputMixin

FEW_LEVELS = 100
"""So many of a column's most frequent categories always get an indicator column."""

_MOST_LEVELS, _MOST_CELLS = 500, 2**22  # further ones with two rows do, while memory allows
_FARTHEST = 1e15  # standard deviations; single precision still holds the square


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
        nominal, values = table.is_nominal, table.values
        outputs = np.full((len(nominal), 5), np.nan)  # source, level, fill, mean, spread
        outputs[:, 0] = np.arange(len(nominal))
        outputs[~nominal, 2:] = self._describe_numbers(
            values[:, ~nominal] if nominal.any() else values
        )
        blocks = list(outputs[:, None])
        for j in np.flatnonzero(nominal):
            codes = values[:, j][values[:, j] >= 0].astype(np.intp)
            shares = np.bincount(codes) / max(len(codes), 1)
            repeated = np.count_nonzero(np.bincount(codes) > 1)
            room = max(FEW_LEVELS, min(repeated, _MOST_LEVELS, _MOST_CELLS // max(len(values), 1)))
            frequent = np.sort(np.argsort(-shares, kind="stable")[:room])
            indicators = [(j, k, shares[k], shares[k], 1.0) for k in frequent if shares[k]]
            blocks[j] = np.array(indicators or [(j, np.nan, 0.0, 0.0, np.inf)])
        source, self.level_, self.fill_, self.mean_, self.spread_ = np.concatenate(blocks).T
        self.source_ = source.astype(np.intp)
        return self

    def _describe_numbers(self, values: Floats) -> Floats:
        """Median, mean and spread, (p, 3). A constant or empty column scales to 0."""
        described = np.tile([0.0, 0.0, np.inf], (values.shape[1], 1))
        if not (self.scale or self.impute):
            return described
        missing = np.isnan(values)
        # Complete columns go together, and the others one by one.
        groups = [
            np.flatnonzero(~missing.any(axis=0)),
            *np.flatnonzero(missing.any(axis=0))[:, None],
        ]
        for columns in (group for group in groups if len(group) and not missing[:, group[0]].all()):
            seen = values.T[columns].compress(~missing[:, columns[0]], axis=1)
            if self.scale:
                described[columns, 1] = seen.mean(axis=1)
                # In a unit near their size, since the squares of tiny numbers are 0.
                unit = np.ldexp(1.0, np.frexp(np.abs(seen).max(axis=1))[1])
                spread = (seen / unit[:, None]).std(axis=1) * unit
                described[columns, 2] = np.where(np.ptp(seen, axis=1), spread, np.inf)
            if self.impute:
                seen.sort(axis=1)
                middle = seen[:, [(seen.shape[1] - 1) // 2, seen.shape[1] // 2]]
                described[columns, 0] = middle.mean(axis=1)
        return described

    def output_names(self) -> list[str]:
        """A number keeps its name, and an indicator is ``column_level``."""
        names = []
        for source, level in zip(self.source_, self.level_, strict=True):
            column = self.schema_.attributes[source]
            suffix = "" if np.isnan(level) else f"_{column.levels[int(level)]}"
            names.append(f"{column.name}{suffix}")
        return names

    def transform(self, X: Any) -> Floats:
        encoded = self._query_table(X).values[:, self.source_]
        for j in np.flatnonzero(~np.isnan(self.level_)):
            codes = encoded[:, j]
            encoded[:, j] = np.where(codes >= 0, codes == self.level_[j], np.nan)
        if self.impute:
            np.copyto(encoded, self.fill_, where=np.isnan(encoded))
        if self.scale:
            encoded -= self.mean_
            with np.errstate(over="ignore"):
                encoded /= self.spread_
            encoded.clip(-_FARTHEST, _FARTHEST, out=encoded)
        return encoded
