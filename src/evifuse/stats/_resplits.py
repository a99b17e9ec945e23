"""Nadeau and Bengio's (2003) corrected t-test, for random resplits of one data set."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from evifuse.errors import InputError
from evifuse.stats._compare import checked, pairwise


@dataclass(frozen=True)
class ResplitComparison:
    """Each method's ``mean``, ``low`` and ``high`` (95%), and pairwise p-values."""

    intervals: pd.DataFrame
    pvalues: pd.DataFrame
    holm: pd.DataFrame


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
    factor = np.sqrt(1 / len(scores) + test_share / (1 - test_share))
    student = stats.t(len(scores) - 1)
    mean, half = scores.mean(), student.ppf(0.975) * factor * scores.std()
    intervals = pd.DataFrame({"mean": mean, "low": mean - half, "high": mean + half})

    def test(differences: np.ndarray) -> float:
        error = max(factor * differences.std(ddof=1), 1e-300)
        return float(2 * student.sf(abs(differences.mean()) / error))

    return ResplitComparison(intervals, *pairwise(scores, test))
