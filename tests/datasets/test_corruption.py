import numpy as np
import pytest

from evifuse.datasets import load_dataset
from evifuse.datasets.corruption import randomise_cells, redraw_labels, remove_cells


def test_corruption_hits_the_stated_share_and_keeps_types():
    X = load_dataset("cmc").X
    assert remove_cells(X, 0.3, np.random.default_rng(0)).isna().mean(axis=None) == pytest.approx(
        0.3, abs=1e-3
    )
    noisy = randomise_cells(X, 0.55, np.random.default_rng(0))
    assert noisy.equals(randomise_cells(X, 0.55, np.random.default_rng(0)))
    assert (noisy["wife_age"] != X["wife_age"]).mean() == pytest.approx(0.55, abs=0.04)
    assert noisy["wife_education"].dtype == X["wife_education"].dtype
    labels = redraw_labels(np.zeros(9000, int), 3, 0.6, np.random.default_rng(0))
    assert labels.astype(bool).mean() == pytest.approx(0.4, abs=0.02)
