import numpy as np
import pytest

from evifuse.datasets.generators import random_rbf


def test_random_rbf_has_gaussian_distances_from_its_centre():
    data = random_rbf(np.random.default_rng(0), n_objects=20_000, n_classes=1, n_centres=1)
    distance = np.linalg.norm(data.X - data.X.mean(), axis=1)
    assert distance.mean() / np.sqrt((distance**2).mean()) == pytest.approx(
        np.sqrt(2 / np.pi), abs=0.01
    )
