"""Wilcoxon's test is exact on as many pairs as a benchmark has."""

import numpy as np
import pytest
from scipy import stats

from evifuse.stats import wilcoxon


@pytest.mark.parametrize("n", [15, 50, 100])
def test_all_wins(n):
    assert wilcoxon(np.arange(n + 1.0)) * 2.0**n == pytest.approx(2)


def test_it_is_scipys_exact_test_without_ties_and_the_sign_test_with_nothing_else():
    differences = np.random.default_rng(0).normal(0.4, size=50)
    exact = stats.wilcoxon(differences, method="exact").pvalue
    assert wilcoxon(differences) == pytest.approx(exact)
    signs = stats.binomtest(int((differences > 0).sum()), 50).pvalue
    assert wilcoxon(np.sign(differences)) == pytest.approx(signs)
