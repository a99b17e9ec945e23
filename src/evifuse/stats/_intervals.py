"""95% intervals."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats


def mean_interval(values: pd.Series, test_share: float = 0.0) -> tuple[float, float, float]:
    """The mean, and its 95% t-interval; NaN for the interval of a single value.

    Give the ``test_share`` if the values are of resplits, for Nadeau and Bengio's correction.
    """
    half = mean_error(values, test_share) * stats.t.ppf(0.975, max(values.count() - 1, 1))
    return values.mean(), values.mean() - half, values.mean() + half


def mean_test(values: pd.Series, test_share: float = 0.0) -> float:
    """The two-sided p-value, by the same t, that their mean is 0."""
    if values.count() < 2 or not values.any():
        return 1.0
    error = max(mean_error(values, test_share), 1e-150)
    return float(2 * stats.t.sf(abs(values.mean()) / error, values.count() - 1))


def mean_error(values: pd.Series, test_share: float) -> float:
    """Resplits share objects, so the variance of a mean is taken as s² (1/n + n_test/n_train)."""
    return float(values.std() * np.sqrt(1 / max(values.count(), 1) + test_share / (1 - test_share)))


def share_interval(share: Any, n: Any) -> tuple[Any, Any]:
    """Wilson's, for a share of n objects.

    >>> np.round(share_interval(0.0, 20), 3).tolist()
    [0.0, 0.161]
    """
    doubt = stats.norm.ppf(0.975) ** 2 / n
    centre = (share + doubt / 2) / (1 + doubt)
    half = np.sqrt(doubt * share * (1 - share) + doubt**2 / 4) / (1 + doubt)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def at_least_wilson(share: Any, low: Any, high: Any, n: float) -> tuple[Any, Any]:
    """The union of an interval and Wilson's: objects that are all right show no spread.

    >>> np.round(at_least_wilson(0.0, 0.0, 0.0, 30), 3).tolist()
    [0.0, 0.114]
    """
    least, most = share_interval(np.clip(share, 0, 1), n)
    return np.minimum(low, least), np.maximum(high, most)
