from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import friedmanchisquare, rankdata

from evifuse.errors import InputError
from evifuse.stats import compare, compare_resplits


def test_friedman_matches_scipy_with_ties():
    errors = pd.DataFrame(np.random.default_rng(0).integers(4, size=(12, 5)))
    assert compare(errors).friedman == pytest.approx(tuple(friedmanchisquare(*errors.T.to_numpy())))


def test_few_cases_and_equal_methods_are_not_significant():
    errors = pd.DataFrame({"a": range(5), "b": range(0, 10, 2), "same": range(5)}) + np.r_[0, 1, 0]
    assert compare(errors).wilcoxon["a"].tolist() == [1, 0.0625, 1]
    assert compare(errors[["a", "same"]]).friedman.pvalue == 1
    with pytest.raises(InputError, match="every case"):
        compare(errors.mask(errors == 3))


def test_equal_methods_are_rarely_called_different():
    """Two nearest-mean classifiers, on two equally informative attributes."""
    rng, y, different = np.random.default_rng(0), np.arange(200) % 2, 0
    for _ in range(200):
        X, errors = rng.normal(y[:, None], 1, (200, 2)), []
        for _ in range(20):
            test, train = np.split(rng.permutation(200), [60])
            cut = (X[train][y[train] == 0].mean(0) + X[train][y[train] == 1].mean(0)) / 2
            errors.append(((X[test] > cut) != y[test, None]).mean(0))
        different += compare_resplits(pd.DataFrame(errors), 0.3).pvalues[0][1] < 0.05
    assert 2 <= different <= 22


@given(st.lists(st.integers(-4, 4).filter(bool), min_size=1, max_size=14), st.integers(0, 12))
def test_wilcoxon_is_a_full_enumeration_however_many_cases_tie(differences, n_zeros):
    ranks = rankdata(np.abs(differences))
    sums = np.array(list(product((-1, 1), repeat=len(ranks)))) @ ranks
    expected = (np.abs(sums) >= abs(np.sign(differences) @ ranks)).mean()
    errors = pd.DataFrame({"a": differences + [0] * n_zeros, "b": 0})
    assert compare(errors).wilcoxon["a"]["b"] == pytest.approx(expected)
