import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from evifuse.errors import InputError
from evifuse.fusion import RULES, TEMPLATE_RULES, fuse, learn_templates, top_set

NAMES = [*RULES, *TEMPLATE_RULES]
TEMPLATES = np.array([[[0.6, 0.4], [0.8, 0.2], [0.5, 0.5]], [[0.3, 0.7], [0.4, 0.6], [0.1, 0.9]]])
PROFILE = [[[0.3, 0.7], [0.6, 0.4], [0.5, 0.5]]]


def random_case(seed):
    rng = np.random.default_rng(seed)
    return rng.integers(5, size=(6, 4, 3)) / 4, rng.random((3, 4, 3))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("sum", [1.4, 1.6]),
        ("borda", [1, 1]),
        ("vote", [2, 2]),
        ("templates", [0.8333, 0.8]),
        ("templates_euclidean", [0.9567, 0.9333]),
        ("templates_jaccard", [2.5 / 3.5, 2.4 / 3.6]),
        ("templates_symmetric", [1 - 3 / 6, 1 - 2.8 / 6]),
        ("evidence", [0.5558, 0.4442]),
    ],
)
def test_worked_example(rule, expected):
    assert_allclose(fuse(PROFILE, rule, TEMPLATES)[0], expected, atol=5e-5)


@given(st.integers(0, 9999))
def test_rules_match_their_definitions(seed):
    profiles, templates = random_case(seed)
    for n, profile in enumerate(profiles):
        borda = [sum((row < row[j]).sum() for row in profile) for j in range(3)]
        vote = [sum(row[j] == row.max() for row in profile) for j in range(3)]
        belief = np.ones(3)
        for i, row in enumerate(profile):
            phi = 1 / (1 + ((templates[:, i] - row) ** 2).sum(axis=1))
            phi /= phi.sum()
            rest = np.array([np.prod(1 - np.delete(phi, j)) for j in range(3)])
            belief *= phi * rest / (1 - phi * (1 - rest))
        assert fuse(profiles, "borda")[n].tolist() == borda
        assert fuse(profiles, "vote")[n].tolist() == vote
        assert_allclose(fuse(profiles, "evidence", templates)[n], belief / belief.sum())


@given(st.integers(0, 9999), st.sampled_from(NAMES))
def test_an_abstaining_table_is_an_absent_table(seed, rule):
    profiles, templates = random_case(seed)
    without = fuse(profiles[:, 1:], rule, templates[:, 1:])
    profiles[:, 0] = np.nan
    assert_allclose(fuse(profiles, rule, templates), without)


@pytest.mark.parametrize("rule", NAMES)
def test_tables_do_not_vote_against_a_class_that_they_never_saw(rule):
    blind, seeing = [0.2, 0.2, np.nan], [0.1, 0.1, 0.9]
    templates = np.repeat(np.eye(3)[:, None] * 0.8 + 0.1, 3, axis=1)
    templates[2, :2] = templates[:, :2, 2] = np.nan
    profiles = [[[0.2, 0.3, np.nan], blind if rule != "vote" else [0.3, 0.2, np.nan], seeing]]
    assert top_set(fuse(profiles, rule, templates)).tolist() == [[False, False, True]]


@pytest.mark.parametrize("rule", [*NAMES, lambda p: np.nansum(-p, axis=1)])
def test_a_class_that_nobody_scores_is_never_chosen(rule):
    profiles, _ = random_case(0)
    profiles[:, :, 1] = np.nan
    supports = fuse(profiles, rule, learn_templates(profiles, [0, 2] * 3))
    assert not top_set(supports)[:, 1].any()
    assert top_set(supports).any(axis=1).all()


def test_the_order_of_a_sum_makes_no_tie_and_breaks_none():
    profile = np.array([[[0.1, 0.3], [0.2, 0.2], [0.3, 0.1]]])
    assert_array_equal(top_set(fuse(profile, "sum")), [[True, True]])
    assert_array_equal(top_set([[1e-16, 1.1e-16]]), [[False, True]])


@pytest.mark.parametrize(
    ("rule", "message"),
    [("brda", "did you mean 'borda'"), (np.sum, "shape"), (lambda p: p.sum(axis=1), "abstains")],
)
def test_bad_rules_are_named(rule, message):
    with pytest.raises(InputError, match=message):
        fuse([[[0.1, np.nan], [0.2, 0.3]]], rule)
