from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import friedmanchisquare

from evifuse.errors import InputError
from evifuse.stats import compare
from evifuse.studies.published import mended_table_2, printed


def cases(tidy, columns, value):
    return tidy.pivot_table(value, ["dataset", "n_tables"], columns, sort=False)


def test_table_2_gives_the_papers_pairs():
    result = compare(cases(printed("dispersed", 2), "hidden_ratio", "e"))
    assert result.friedman.statistic == pytest.approx(19.90, abs=0.005)
    assert result.friedman.pvalue == pytest.approx(0.0029, abs=5e-5)
    assert result.significant() == [
        *[(1, 3), (1, 4), (1, 4.25), (1, 4.5)],
        *[(3, 4), (3, 4.25), (3, 4.5), (4, 5), (4.25, 5)],
    ]


def test_mending_the_errata_changes_the_pairs():
    pairs = compare(cases(mended_table_2(), "hidden_ratio", "e")).significant()
    assert (4, 5) not in pairs
    assert {(1, 4.75), (1, 5)} <= set(pairs)


def test_table_4_gives_the_papers_pairs():
    errors = cases(printed("dispersed", 4), "method", "e_one")
    result = compare(errors)
    assert result.friedman.statistic == pytest.approx(52.86, abs=0.005)
    assert set(combinations(errors, 2)) - set(result.significant()) == {
        *((a, b) for a in ("borda", "vote") for b in ("templates", "evidence")),
        ("templates", "evidence"),
    }
    assert result.wilcoxon["borda"]["vote"] == pytest.approx(0.0492, abs=5e-5)
    assert result.holm["borda"]["vote"] == pytest.approx(6 * 0.0492, abs=5e-4)  # sixth largest


def test_friedman_matches_scipy_with_ties():
    errors = pd.DataFrame(np.random.default_rng(0).integers(4, size=(12, 5)))
    assert compare(errors).friedman == pytest.approx(tuple(friedmanchisquare(*errors.T.to_numpy())))


def test_few_cases_and_equal_methods_are_not_significant():
    errors = pd.DataFrame({"a": range(5), "b": range(0, 10, 2), "same": range(5)}) + np.r_[0, 1, 0]
    assert compare(errors).wilcoxon["a"].tolist() == [1, 0.0625, 1]
    assert compare(errors[["a", "same"]]).friedman.pvalue == 1
    with pytest.raises(InputError, match="every case"):
        compare(errors.mask(errors == 3))
