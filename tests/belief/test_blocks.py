"""The rules that work on complements take the objects in blocks."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from evifuse.belief import Mass, combine
from evifuse.threads import one_thread


@pytest.mark.parametrize("rule", ["bold", "disjunctive"])
def test_blocks_give_each_objects_own_result_in_little_more_memory_than_that(rule):
    rng, classes = np.random.default_rng(0), range(14)
    sparse = Mass.from_singletons(rng.dirichlet(np.ones(15), 400), classes)
    dense = combine([sparse[[0]], sparse[[1]]], "bold")  # one object, which serves for all
    tracemalloc.start()
    with one_thread():
        result = combine([sparse, dense], rule)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * result.shares.nbytes
    for row in (0, 200, 399):
        expected = combine([sparse[[row]], dense], rule).to_dense()
        assert_allclose(result[[row]].to_dense(), expected, atol=1e-12)
