import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from evifuse.cluster import FuzzyCMeans, assign
from evifuse.datasets import load_dataset


def test_assignment_skips_missing_cells():
    rng = np.random.default_rng(0)
    points = np.where(rng.random((5, 600)) < 0.4, np.nan, rng.normal(size=(5, 600)))
    columns, centres = np.array([3, 1]), rng.normal(size=(7, 2))
    nearest = np.nansum((points[columns].T[:, None] - centres) ** 2, axis=2).argmin(axis=1)
    assert_array_equal(
        assign(points.astype("f"), columns, centres.astype("f")),
        np.where(np.isnan(points[columns]).all(0), -1, nearest),
    )


def test_fuzzy_c_means_is_a_fixed_point_of_bezdeks_equations():
    X = load_dataset("iris").X.to_numpy()
    for m in (2, 1.5):
        model = FuzzyCMeans(3, fuzziness=m, tol=1e-12, random_state=0).fit(X)
        distance = cdist(X, model.cluster_centers_)
        u = 1 / ((distance[:, :, None] / distance[:, None]) ** (2 / (m - 1))).sum(axis=2)
        assert_allclose(model.predict_proba(X), u)
        assert_allclose(model.cluster_centers_, (u**m).T @ X / (u**m).sum(axis=0)[:, None])
        assert model.objective_ == pytest.approx((u**m * distance**2).sum())
    assert_allclose(model.predict_proba(model.cluster_centers_), np.eye(3), atol=1e-12)
