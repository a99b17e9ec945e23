import numpy as np
from numpy.testing import assert_allclose

from evifuse.neighbors import EuclideanIndex


def test_of_equally_near_points_the_first_wins():
    rng = np.random.default_rng(0)
    points, queries = rng.integers(4, size=(2, 200, 3))
    exact = ((queries[:, None] - points) ** 2).sum(axis=2)
    squared, rows = EuclideanIndex(0.1 * points).nearest(0.1 * queries, 5)
    assert rows.tolist() == np.argsort(exact, axis=1, kind="stable")[:, :5].tolist()
    assert_allclose(squared, 0.01 * np.sort(exact, axis=1)[:, :5], atol=1e-15)
