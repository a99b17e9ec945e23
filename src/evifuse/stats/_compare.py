"""Friedman's and Wilcoxon's tests, for methods measured on independent cases."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from evifuse.arrays import Floats
from evifuse.errors import InputError

_DECIMALS = 12  # 0.3 - 0.1 and 0.4 - 0.2 must tie, or ranks depend on rounding
_MOST_EXACT = 100  # differences; the time is cubic in them, and the normal approximation then close


class TestResult(NamedTuple):
    statistic: float
    pvalue: float


@dataclass(frozen=True)
class Comparison:
    """Friedman's test, mean ranks (1 is best), and pairwise p-values as square tables."""

    friedman: TestResult
    ranks: pd.Series
    wilcoxon: pd.DataFrame
    holm: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """A row for Friedman's test, and one for each pair."""
        names = {m: f"{m:g}" if isinstance(m, float) else str(m) for m in self.holm.columns}
        rows = [("Friedman", "all", "", *self.friedman, self.friedman.pvalue)] + [
            ("Wilcoxon", names[a], names[b], np.nan, self.wilcoxon[a][b], self.holm[a][b])
            for a, b in combinations(names, 2)
        ]
        return pd.DataFrame(rows, columns=["test", "first", "second", "statistic", "p", "holm"])

    def significant(self, level: float = 0.05, *, corrected: bool = False) -> list[tuple[Any, Any]]:
        """The pairs of methods that differ."""
        p = self.holm if corrected else self.wilcoxon
        return [(a, b) for a, b in combinations(p.columns, 2) if p.loc[a, b] < level]


def compare(errors: pd.DataFrame, test: Callable[[Floats], float] | None = None) -> Comparison:
    """Compare methods (columns) over cases (rows); lower is better.

    Wilcoxon's test is two-sided and drops zero differences. It is exact for up to 100 others,
    and beyond that asymptotic without a continuity correction. ``test`` replaces it, and gives
    the p-value of a pair's differences. Resplits of one data set are not independent cases.

    >>> errors = pd.DataFrame({"a": range(8), "b": range(1, 9), "c": range(2, 10)})
    >>> compare(errors).ranks.tolist()
    [1.0, 2.0, 3.0]
    """
    errors = checked(errors)
    ranks = errors.round(_DECIMALS).rank(axis=1)
    k = ranks.shape[1]
    centred = ranks.to_numpy() - (k + 1) / 2
    # Friedman's statistic with the tie correction, in a form that also holds for two methods.
    variance = (centred**2).sum()
    statistic = (k - 1) * (centred.sum(axis=0) ** 2).sum() / variance if variance else 0.0
    friedman = TestResult(float(statistic), float(stats.chi2.sf(statistic, k - 1)))
    return Comparison(friedman, ranks.mean(), *pairwise(errors, test or wilcoxon))


def checked(errors: pd.DataFrame) -> pd.DataFrame:
    errors = pd.DataFrame(errors).astype(float)
    if min(errors.shape) < 1 or errors.shape[1] < 2 or not np.isfinite(errors.to_numpy()).all():
        raise InputError("a comparison needs at least two methods, each with a value in every case")
    return errors


def pairwise(
    errors: pd.DataFrame, test: Callable[[Floats], float]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each pair's p-value from its differences: uncorrected, and with Holm's correction."""
    values = errors.to_numpy()
    first, second = np.triu_indices(values.shape[1], 1)
    differences = (values[:, first] - values[:, second]).round(_DECIMALS).T
    raw = np.array([test(pair) if pair.any() else 1.0 for pair in differences])
    tables = np.ones((2, values.shape[1], values.shape[1]))
    tables[:, first, second] = tables[:, second, first] = raw, holm(raw)
    plain, corrected = (pd.DataFrame(p, errors.columns, errors.columns) for p in tables)
    return plain, corrected


def holm(p: Floats) -> Floats:
    """The p-values of a family of tests, with Holm's correction."""
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1)[np.argsort(order)]


def holm_level(corrected: Floats, level: float) -> float:
    """The level at which Holm's procedure stops, given its corrected p-values.

    An interval at this level leaves out 0 exactly if its corrected p is below ``level``.

    >>> holm_level(holm(np.array([0.001, 0.03, 0.4])), 0.05)
    0.025
    """
    return level / max(int((corrected >= level).sum()), 1)


def wilcoxon(differences: Floats, *, most_exact: int = _MOST_EXACT) -> float:
    """The two-sided p-value of the differences that are not zero; tied ones share their ranks.

    >>> wilcoxon(np.array([-1, 1, 1, 2, 2, 2, 2])) * 128
    8.0
    """
    differences = differences[differences != 0]
    if len(differences) > most_exact:
        return float(stats.wilcoxon(differences, correction=False, method="asymptotic").pvalue)
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(np.intp)  # doubled, so whole
    chances = np.zeros(ranks.sum() + 1)  # of each sum of ranks, under random signs
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return float(min(2 * chances[: smaller + 1].sum(), 1))
