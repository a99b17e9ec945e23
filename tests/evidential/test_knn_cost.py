"""The compiled cost is that of the masses."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from evifuse.evidential._base import squared_error
from evifuse.evidential._knn_cost import leave_one_out


def test_the_cost_and_its_gradient():
    rng, gamma, gradient = np.random.default_rng(0), np.array([0.5, 1, 2]), np.zeros(3)
    squared, neighbours = rng.random((30, 4)), rng.integers(3, size=(30, 4))
    labels = neighbours[:, 0].copy()

    def cost(gamma):
        terms = -np.log1p(-0.95 * np.exp(-(gamma[neighbours] ** 2) * squared))
        evidence = np.array([(terms * (neighbours == q)).sum(axis=1) for q in range(3)])
        return squared_error(evidence, labels)[0]

    found = leave_one_out(gamma, 0.95, squared, neighbours, labels, gradient)
    assert found == pytest.approx(cost(gamma))
    assert_allclose(gradient, approx_fprime(gamma, cost), atol=1e-7)
