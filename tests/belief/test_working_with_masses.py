import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from evifuse.belief import Mass, combine
from evifuse.errors import InputError

WITNESS = Mass.from_dict({"a": 0.5, "ab": 0.3, ...: 0.2}, "abc")
CAMERA = Mass.from_dict({"bc": 0.6, ...: 0.4}, "abc")


def test_lookup_by_set_and_by_position():
    assert [
        WITNESS[key][0] for key in ("a", {"b", "a"}, ["a", "b"], "c", ..., ())
    ] == pytest.approx([0.5, 0.3, 0.3, 0, 0.2, 0])
    numbered = Mass.from_dense([[0, 0.1, 0.9, 0], [0.2, 0.8, 0, 0]])
    assert numbered[{0}] == pytest.approx([0.1, 0.8])
    assert numbered[1] == Mass.from_dict({(): 0.2, 0: 0.8}, [0, 1])


def test_operators_and_equality():
    by_hand = {"a": 0.2 / 0.7, "b": 0.18 / 0.7, "ab": 0.12 / 0.7, "bc": 0.12 / 0.7, ...: 0.08 / 0.7}
    assert WITNESS & CAMERA == Mass.from_dict(by_hand, "abc") != WITNESS
    assert Mass.from_dict({...: 1}, "abc") == WITNESS | CAMERA
    assert Mass.from_dense(WITNESS.to_dense(), "xyz") != WITNESS


def test_table_and_plot():
    table = combine([WITNESS, CAMERA], "conjunctive").to_frame()
    assert list(table.index) == ["{}", "{a}", "{b}", "{c}", "{a, b}", "{b, c}", "{a, b, c}"]
    assert table.loc["{a, b}"].tolist() == pytest.approx([0.12, 0.5, 0.7])
    bars = WITNESS.plot(Figure().subplots()).patches
    assert [bar.get_width() for bar in bars] == pytest.approx([0.5, 0, 0, 0.3, 0.2])
    assert WITNESS[[0, 0]].to_frame().loc[(1, "{a}"), "mass"] == 0.5


def test_decisions():
    assert WITNESS.decisions() == [("a",)]
    assert WITNESS.decisions("interval_dominance") == [("a", "b")]  # pl(b) = 0.5 = bel(a) > pl(c)


def test_contextual_discounting_follows_its_formula():
    """A focal set B gives A ⊇ B the share Π (1 - β) over A less B, times Π β outside A."""
    beta, mass = (
        np.array([0.6, 0.9, 0.3]),
        Mass.from_dense(np.random.default_rng(0).dirichlet([1] * 8)),
    )
    expected = np.zeros(8)
    for a, b in np.ndindex(8, 8):
        factors = [1 if b >> k & 1 else 1 - beta[k] if a >> k & 1 else beta[k] for k in range(3)]
        expected[a] += (a & b == b) * mass.to_dense()[0, b] * np.prod(factors)
    assert mass.discount_contextually(dict(enumerate(beta))) == Mass.from_dense(expected)
    assert WITNESS.discount_contextually({...: 0.8}) == WITNESS.discount(0.8)


def test_rates_for_the_classes_are_not_taken_for_objects():
    with pytest.raises(InputError, match="discount_contextually"):
        WITNESS.discount([0.9, 0.8, 0.7])


def test_the_kernels_logarithm_and_exponential_keep_the_last_digits():
    tiny = 10 ** np.random.default_rng(0).uniform(-300, -0.5, 2000)
    mass = Mass.from_dense(np.column_stack([0 * tiny, 1 - tiny, tiny, 0 * tiny]))
    same = combine([mass, Mass.from_dense([0, 0, 0, 1])], "conjunctive")
    assert (np.abs(same[{1}] / tiny - 1) < 3e-16 * (2 - np.log(tiny))).all()
    assert_allclose(same.conflict(), 0, atol=1e-15)
