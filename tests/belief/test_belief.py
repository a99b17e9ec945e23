import tracemalloc
from functools import reduce
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from evifuse.belief import (
    RULES,
    Mass,
    TotalConflictError,
    at_least_as_committed,
    combine,
    conflict,
    jousselme_distance,
)
from evifuse.errors import InputError

seeds, sizes = st.integers(0, 10**6), st.integers(1, 6)


def close(ours, expected):
    assert_allclose(np.squeeze(ours), np.squeeze(expected), rtol=1e-10, atol=1e-10)


def random_masses(seed, c, count=3, n=2):
    """Sparse or dense, with or without conflict, and never dogmatic."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        dense = rng.random((n, 2**c)) * (rng.random(2**c) < rng.choice([0.2, 1]))
        dense[:, -1] += 0.1
        dense /= dense.sum(axis=1, keepdims=True)
        focal = {
            tuple(k for k in range(c) if a >> k & 1): m for a, m in enumerate(dense.T) if m.any()
        }
        yield Mass.from_dict(focal, range(c)) if rng.random() < 0.5 else Mass.from_dense(dense)


def apply_rule(name, sources):
    result = combine(sources, name.removesuffix("_normalised"))
    return (result.normalise() if name.endswith("_normalised") else result).to_dense()


@pytest.mark.parametrize("number", range(24))
def test_pairs_agree_with_ibelief(oracle, number):
    case = oracle("belief")["cases"][number]
    pair = [Mass.from_dense(case[name]) for name in ("m1", "m2")]
    transforms = {
        "commonality": Mass.commonality,
        "implicability": lambda m: m.credibility() + m.conflict(),
        "belief_normalised": lambda m: m.normalise().credibility(),
        "belief_unnormalised": Mass.credibility,
        "plausibility": Mass.plausibility,
        "contour": Mass.contour,
        "pignistic": Mass.pignistic,
        "pignistic_decision": lambda m: m.decide().argmax(),
        "discount_reliability_0.8": lambda m: m.discount(0.8).to_dense(),
        "conjunctive_weights": Mass.weights,
    }
    for mass, expected in zip(pair, (case["of_m1"], case["of_m2"]), strict=True):
        for name in expected.keys() - {"disjunctive_weights"}:
            close(transforms[name](mass), expected[name])
    for name in case["rules"]:
        close(apply_rule(name, pair), case["rules"][name])
    close(jousselme_distance(*pair), case["jousselme"])


@pytest.mark.parametrize("number", range(4))
def test_three_sources_agree_with_ibelief(oracle, number):
    case = oracle("belief")["three_sources"][number]
    for name, expected in case["rules"].items():
        close(apply_rule(name, list(map(Mass.from_dense, case["masses"]))), expected)


def test_denoeux_example():
    first = Mass.from_dict({"ab": 0.3, "bc": 0.5, ...: 0.2}, "abc")
    second = Mass.from_dict({"b": 0.3, "bc": 0.4, ...: 0.3}, "abc")
    expected = {("b",): 0.6, ("a", "b"): 0.12, ("b", "c"): 0.2, ("a", "b", "c"): 0.08}
    assert combine([first, second], "cautious").to_dict() == pytest.approx(expected)
    close(
        [first.credibility("ab"), first.plausibility("a"), first.commonality("c")], [0.3, 0.5, 0.7]
    )


def test_zadeh_example():
    classes = ["meningitis", "concussion", "tumour"]
    doctors = [Mass.from_dict({name: 0.99, "tumour": 0.01}, classes) for name in classes[:2]]
    close(conflict(*doctors), 0.9999)
    assert combine(doctors, "dempster").to_dict() == pytest.approx({("tumour",): 1})


@pytest.mark.parametrize("order", [np.arange(1001), np.random.default_rng(0).permutation(1001)])
def test_a_thousand_and_one_sources(order):
    a, b = Mass.from_dense([0, 0.9, 0, 0.1]), Mass.from_dense([0, 0, 0.9, 0.1])
    close(combine([a if i < 501 else b for i in order], "dempster").pignistic(), [10 / 11, 1 / 11])
    close(combine([b, a], "dempster", repeats=[500, 501]).pignistic(), [10 / 11, 1 / 11])


def test_cautious_rule_on_dogmatic_masses_is_the_limit():
    pair = [Mass.from_dense([0, 0.7, 0.3, 0]), Mass.from_dense([0, 0.4, 0.6, 0])]
    close(combine(pair, "cautious").to_dense(), [0.35, 0.35, 0.3, 0])
    rng = np.random.default_rng(0)
    for _ in range(30):
        dense = rng.random((3, 2, 8)) * (rng.random((3, 2, 8)) < 0.5) + [0, 0.1, *[0] * 6]
        sources = [Mass.from_dense(d / d.sum(axis=1, keepdims=True)) for d in dense]
        nearly = combine([source.discount(1 - 1e-9) for source in sources], "cautious")
        assert_allclose(combine(sources, "cautious").to_dense(), nearly.to_dense(), atol=1e-4)


def test_cautious_rule_below_the_range_of_floats():
    dense = np.random.default_rng(3).dirichlet(np.full(1024, 0.2), size=(2, 400))
    dense[:, :, 0], dense[:, :, -1] = 0, dense[:, :, -1] + dense[:, :, 0]
    result = combine(map(Mass.from_dense, dense), "cautious")
    row = result.log_agreement.argmin()
    assert result.log_agreement[row] < np.log(1e-308)
    assert not result.total_conflict.any()

    def supersets(values, sign):
        values = list(values)
        for bit, a in product(range(10), range(1024)):
            if not a >> bit & 1:
                values[a] += sign * values[a | 1 << bit]
        return values

    with mpmath.workdps(60):
        log_q = [map(mpmath.log, supersets(map(mpmath.mpf, m[row]), 1)) for m in dense]
        log_w = [-max(pair) for pair in zip(*(supersets(q, -1) for q in log_q), strict=True)]
        sums = supersets([*log_w[:-1], 0], 1)
        masses = supersets([mpmath.exp(sums[0] - part) for part in sums], -1)
        bet = [sum(masses[a] / a.bit_count() for a in range(1024) if a >> k & 1) for k in range(10)]
        assert_allclose(result.pignistic()[row], [float(b / sum(bet)) for b in bet], atol=1e-9)


@pytest.mark.parametrize("rule", ["conjunctive", "cautious"])
def test_total_conflict_is_explicit(rule):
    sources = [Mass.from_dense([[0, 1, 0, 0], [0, 0.5, 0, 0.5]]), Mass.from_dense([0, 0, 1, 0])]
    result = combine(sources, rule)
    assert result.total_conflict[0]
    assert result.decide()[0].tolist() == [False, False]
    close(result.to_dense()[0], [1, 0, 0, 0])
    close(combine([result, result], rule).discount(0.5).to_dense()[0], [0.5, 0, 0, 0.5])
    for call in (result.pignistic, lambda: combine(sources, "dempster")):
        with pytest.raises(TotalConflictError, match="rows '0'"):
            call()


@given(seeds, st.integers(1, 4), st.sampled_from(RULES))
def test_every_rule_is_commutative_and_gives_a_mass(seed, c, rule):
    a, b, third = random_masses(seed, c)
    dense = combine([a, b, third], rule).to_dense()
    close(dense, combine([third, a, b], rule).to_dense())
    close(dense.sum(axis=1), 1)
    assert (dense >= 0).all()


@given(seeds, sizes, st.sampled_from(["conjunctive", "dempster", "disjunctive", "cautious"]))
def test_associative_rules(seed, c, rule):
    sources = list(random_masses(seed, c))
    folded = reduce(lambda a, b: combine([a, b], rule), sources[::-1])
    close(folded.to_dense(), combine(sources, rule).to_dense())


@given(seeds, sizes)
def test_rules_match_their_double_sums(seed, c):
    a, b = random_masses(seed, c, count=2)
    meet, join = np.zeros((2, 2**c, 2))
    for (i, x), (j, y) in product(enumerate(a.to_dense().T), enumerate(b.to_dense().T)):
        meet[i & j] += x * y
        join[i | j] += x * y
    close(combine([a, b], "conjunctive").to_dense(), meet.T)
    close(combine([a, b], "disjunctive").to_dense(), join.T)


@given(seeds, sizes)
def test_cautious_rule_is_idempotent_and_more_committed(seed, c):
    a, b = random_masses(seed, c, count=2)
    close(combine([a, a], "cautious").to_dense(), a.to_dense())
    for ordering in "qw":
        assert at_least_as_committed(combine([a, b], "cautious"), a, ordering).all()
    obvious = (a.commonality() <= b.commonality() + 1e-12).all(axis=1)
    assert (at_least_as_committed(a, b) == obvious).all()


@given(seeds, sizes)
def test_transforms_are_inverse_to_each_other(seed, c):
    (mass,) = random_masses(seed, c, count=1)
    close(Mass.from_commonality(mass.commonality()).to_dense(), mass.to_dense())
    close(Mass.from_weights(mass.weights()).to_dense(), mass.to_dense())


def test_the_three_decisions_differ_and_keep_ties():
    mass = Mass.from_dict({"a": 0.3, "b": 0.1, "c": 0.1, "bc": 0.5}, "abc")
    assert mass.decide("credibility").tolist() == [[True, False, False]]
    assert mass.decide("plausibility").tolist() == mass.decide().tolist() == [[False, True, True]]


def test_singletons_work_for_any_number_of_classes():
    values = np.random.default_rng(0).dirichlet(np.ones(301), size=(2, 4))
    sources = list(map(Mass.from_singletons, values))
    singles = np.prod(values[:, :, :-1] + values[:, :, -1:], axis=0) - np.prod(values[:, :, -1:], 0)
    frame = np.prod(values[:, :, -1:], axis=0)
    bet = (singles + frame / 300) / (singles.sum(axis=1, keepdims=True) + frame)
    close(combine(sources, "dempster").pignistic(), bet)
    for rule in set(RULES) - {"bold"}:  # which needs all subsets
        close(combine(sources, rule).pignistic().sum(axis=1), 1)
    with pytest.raises(InputError, match="limit is 20"):
        sources[0].to_dense()


def test_twenty_classes_in_bounded_memory():
    dense = Mass.from_dense(np.random.default_rng(0).dirichlet(np.ones(2**20), size=6))
    tracemalloc.start()
    close(combine([dense, dense], "conjunctive").contour(), dense.contour() ** 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < dense.shares.nbytes + 200e6


def test_jousselme_on_large_frames_matches_the_matrix():
    first, second = np.random.default_rng(0).dirichlet(np.full(2048, 0.01), size=2)
    sets = np.arange(2048)
    jaccard = np.bitwise_count(sets[:, None] & sets) / np.bitwise_count(sets[:, None] | sets).clip(
        1
    )
    jaccard[0, 0] = 1
    expected = np.sqrt((first - second) @ jaccard @ (first - second) / 2)
    close(jousselme_distance(Mass.from_dense(first), Mass.from_dense(second)), expected)


VACUOUS = Mass.from_dense([0, 0, 0, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Mass.from_dense([[0, 0, 0, 1], [0, 0.5, 0.4, 0]]), "row 1 sums to 0.9"),
        (lambda: Mass.from_dense([0, 1.5, -0.5, 0]), "negative"),
        (lambda: Mass.from_dense([0, np.nan, 1, 0]), "nan"),
        (lambda: Mass.from_dense([0, 0.5, 0.5]), "2\\*\\*c columns"),
        (lambda: Mass.from_dict({"d": 1}, "abc"), "unknown class 'd'"),
        (lambda: Mass.from_dense([0, 1, 0, 0]).weights(), "dogmatic"),
        (lambda: VACUOUS.discount(1.2), "reliability"),
        (lambda: combine([VACUOUS, Mass.from_dict({"a": 1}, "ab")]), "frames differ"),
        (lambda: combine([VACUOUS[[0, 0]], VACUOUS[[0, 0, 0]]]), "numbers of objects"),
        (lambda: combine([VACUOUS], "brave"), "unknown rule"),
        (lambda: combine([]), "one or more"),
        (lambda: combine([Mass.from_dense([0, 0.5, 0.2, 0.3])] * 40, "pcr6"), "limit"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
