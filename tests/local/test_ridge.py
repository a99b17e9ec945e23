import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from evifuse.dispersed import RidgeBayes
from evifuse.local._ridge import _PENALTIES, KernelRidge


def test_kernel_ridge_matches_refitting_without_each_row():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(25, 2))
    Y = np.sin(X) + rng.normal(0, 0.3, X.shape)
    squared = cdist(X, X, "sqeuclidean")
    K = 1 + np.exp(-np.sqrt(squared / squared.mean() + 1e-4))

    def left_out(penalty):
        rows = (np.delete(np.arange(25), i) for i in range(25))
        return np.array(
            [
                K[i, r] @ np.linalg.solve(K[np.ix_(r, r)] + penalty * np.eye(24), Y[r])
                for i, r in enumerate(rows)
            ]
        )

    best = min(_PENALTIES, key=lambda penalty: ((left_out(penalty) - Y) ** 2).sum())
    ridge = KernelRidge(X, Y)
    assert_allclose(ridge.held_out, left_out(best), atol=1e-4)
    assert_allclose(ridge.predict(X), K @ np.linalg.solve(K + best * np.eye(25), Y), atol=1e-4)


def test_a_large_table_loses_nothing_to_the_landmarks():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (8000, 2))
    y = np.sin(6 * X[:, 0]) > 1.5 * X[:, 1]
    assert RidgeBayes().fit(X[:6000], y[:6000]).score(X[6000:], y[6000:]) > 0.96
