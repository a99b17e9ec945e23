"""What a Gaussian expects of a row's missing values, given its others."""

import numpy as np

from evifuse.arrays import Floats

_BLOCK_NUMBERS = 2**20  # in the arrays that are held for rows with equally many missing values


def conditional(points: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """The mean and the variance (n, p) of every cell. A known one is itself, without variance.

    The columns that all the rows lack are handled once, so only the other NaNs cost time.
    """
    missing = np.isnan(points)
    if not missing.any():
        return points, np.zeros(points.shape)
    held = ~missing.all(axis=0)
    precision = np.linalg.inv(covariance[np.ix_(held, held)])
    slopes = precision @ covariance[held]
    unexplained = covariance.diagonal() - (slopes * covariance[held]).sum(axis=0)
    variances = np.tile(unexplained, (len(points), 1))
    filled, own_missing = np.nan_to_num(points[:, held]), missing[:, held]
    n_missing = own_missing.sum(axis=1)
    for n in np.unique(n_missing[n_missing > 0]):
        alike, step = np.flatnonzero(n_missing == n), max(_BLOCK_NUMBERS // (n * len(held)), 1)
        for rows in np.split(alike, range(step, len(alike), step)):
            where = own_missing[rows].nonzero()[1].reshape(-1, n)
            uncertain = np.linalg.inv(precision[where[:, :, None], where[:, None]])
            pull = np.take_along_axis(filled[rows] @ precision, where, axis=1)
            filled[rows[:, None], where] = -np.matvec(uncertain, pull)
            variances[rows] += (uncertain @ slopes[where] * slopes[where]).sum(axis=1)
    return filled @ slopes, variances.clip(0) * missing
