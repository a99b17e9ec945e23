"""Nadeau and Bengio's (2003) corrected t-test, for random resplits of one data set."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from evifuse.errors import InputError
from evifuse.stats._compare import checked, holm_level, pairwise
from evifuse.stats._intervals import mean_error, mean_interval, mean_test

_LEVEL = 0.05  # of the tests that go with 95% intervals


@dataclass(frozen=True)
class ResplitComparison:
    """Each method's ``mean``, ``low`` and ``high`` (95%), and pairwise p-values.

    ``errors`` are the standard errors of the paired differences, with ``freedom`` degrees.
    """

    intervals: pd.DataFrame
    pvalues: pd.DataFrame
    holm: pd.DataFrame
    errors: pd.DataFrame
    freedom: float

    def differences(self, other: str) -> pd.DataFrame:
        """Each method minus the ``other``, paired: the ``mean``, ``low`` and ``high``.

        The intervals have the level at which Holm's procedure stops, so one leaves out 0 exactly
        if Holm's p is below 0.05.
        """
        level = holm_level(self.holm.to_numpy()[np.triu_indices(len(self.holm), 1)], _LEVEL)
        half = self.errors[other] * stats.t.isf(level / 2, self.freedom)
        mean = self.intervals["mean"] - self.intervals["mean"][other]
        return pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half}).drop(other)


def compare_resplits(scores: pd.DataFrame, test_share: float) -> ResplitComparison:
    """Compare methods (columns) over resplits (rows) of one data set.

    Resplits share objects, so the variance of a mean is taken as s² (1/n + n_test/n_train).

    >>> scores = pd.DataFrame({"a": [0.10, 0.12, 0.11], "b": [0.20, 0.23, 0.19]})
    >>> compare_resplits(scores, test_share=0.3).pvalues["a"]["b"].round(2).item()
    0.02
    """
    scores = checked(scores)
    if len(scores) < 2 or not 0 < test_share < 1:
        raise InputError("the corrected test needs two resplits or more, and a share in (0, 1)")
    rows = {name: mean_interval(values, test_share) for name, values in scores.items()}
    intervals = pd.DataFrame.from_dict(rows, "index", columns=["mean", "low", "high"])
    tests = pairwise(scores, lambda differences: mean_test(pd.Series(differences), test_share))
    errors = _errors(scores, lambda differences: mean_error(differences, test_share))
    return ResplitComparison(intervals, *tests, errors, len(scores) - 1)


def compare_bootstrap(scores: pd.DataFrame) -> ResplitComparison:
    """The same for one set of test objects: the first row, and then its bootstrap replicates."""
    scores = checked(scores)
    low, high = (scores[1:].quantile(share) for share in (0.025, 0.975))
    intervals = pd.DataFrame({"mean": scores.iloc[0], "low": low, "high": high})

    def test(differences: np.ndarray) -> float:
        return float(2 * stats.norm.sf(abs(differences[0]) / max(differences[1:].std(), 1e-300)))

    errors = _errors(scores[1:], lambda differences: differences.std(ddof=0))
    return ResplitComparison(intervals, *pairwise(scores, test), errors, np.inf)


def _errors(scores: pd.DataFrame, error: Callable[[pd.Series], float]) -> pd.DataFrame:
    return scores.apply(lambda own: scores.sub(own, axis=0).apply(error))
