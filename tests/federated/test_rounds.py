"""The three rounds against slow and obvious versions, and the floors on what they tell."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare
from sklearn.linear_model import Ridge as PooledRidge

from evifuse.errors import InputError
from evifuse.federated import _ridges
from evifuse.federated._audit import audit
from evifuse.federated._description import describe
from evifuse.federated._features import Features
from evifuse.federated._imputation import conditional
from evifuse.federated._masks import masked, new_private_key, public_key, unmasked
from evifuse.federated._moments import gaussians, moment_sums
from evifuse.federated._records import added
from evifuse.federated._ridges import Ridge, gram_sums
from evifuse.sites import local_parts


def table(n, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    frame = pd.DataFrame(rng.normal(size=(n, 3)) + y[:, None], columns=["a", "b", "c"])
    return frame.assign(kind=rng.choice(["p", "q"], n), y=np.where(y, "ill", "well"))


def planned(*frames, groups=None):
    parts = list(local_parts(frames, "y", groups).values())
    encoding, _ = audit([describe(f"s{i}", part) for i, part in enumerate(parts)], "y", True)
    moments = added(moment_sums(part, encoding) for part in parts)
    return parts, encoding, Features.drawn(gaussians(moments, encoding), encoding, 0)


@given(st.integers(0, 99), st.floats(0, 1))
def test_missing_values_get_the_conditional_mean_and_variance(seed, share):
    rng = np.random.default_rng(seed)
    covariance = np.cov(rng.normal(size=(6, 12)))
    points = np.where(rng.random((8, 6)) < share, np.nan, rng.normal(size=(8, 6)))
    points[:, seed % 6] = np.nan
    for row, mean, variance in zip(points, *conditional(points, covariance), strict=True):
        known = ~np.isnan(row)
        slopes = np.linalg.solve(covariance[known][:, known], covariance[known])
        assert_allclose(mean, row[known] @ slopes, atol=1e-9)
        assert_allclose(variance, np.diag(covariance - covariance[:, known] @ slopes), atol=1e-9)


def test_the_sites_sums_add_up_to_those_of_the_pooled_rows():
    frames = table(1500), table(90, 1).drop(columns="b"), table(40, 2).drop(columns="kind")
    parts, encoding, features = planned(*frames)
    totals = added(gram_sums(part, encoding, features) for part in parts)
    (pooled,) = local_parts([pd.concat(frames, ignore_index=True)], "y").values()
    for name, whole in gram_sums(pooled, encoding, features).items():
        assert_allclose(totals[name], whole, atol=1e-7)


def test_a_ridge_from_sums_is_scikit_learns_and_knows_its_held_out_error(monkeypatch):
    monkeypatch.setattr(_ridges, "_PENALTIES", np.array([3.0]))
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 40))
    Y = np.eye(2)[(X[:, 0] + rng.normal(size=300) > 0) * 1]
    ours = Ridge.fitted(X.T @ X, X.T @ Y, Y.sum(axis=0), np.eye(40))
    assert_allclose(
        X @ ours.weights + ours.intercept, PooledRidge(3).fit(X, Y).predict(X), atol=1e-4
    )
    rest = ~np.eye(300, dtype=bool)
    held_out = np.vstack([PooledRidge(3).fit(X[r], Y[r]).predict(X[~r]) for r in rest])
    assert ours.explained == pytest.approx(
        1 - ((Y - held_out) ** 2).mean() / Y[:, 0].var(), abs=0.01
    )


def test_the_moments_are_the_pooled_class_means_and_covariance():
    frames = table(3000), table(2000, 1)
    parts, encoding, _ = planned(*frames)
    found = gaussians(added(moment_sums(part, encoding) for part in parts), encoding)
    points = pd.DataFrame(np.vstack([encoding.points(encoding.conformed(p.table)) for p in parts]))
    classes = points.groupby(pd.concat(frames)["y"].to_numpy())
    assert_allclose(found.mean + found.offsets, classes.mean(), atol=1e-3)
    assert_allclose(found.within, (points - classes.transform("mean")).cov(), atol=2e-3)


@pytest.mark.parametrize(
    "secret",
    [
        lambda rows, value: rows.assign(
            y=["rare"] * 2 + [*rows["y"][2:]], a=[value, *rows["a"][1:]]
        ),
        lambda rows, value: rows.assign(lone=[value, 1, 2, 3] + [np.nan] * 96),
        lambda rows, value: rows.assign(lone=[value] + [0] * 99),
        lambda rows, value: rows.assign(kind=["p" if value > 0 else "r"] + ["q"] * 99),
    ],
    ids=["a small class", "a nearly empty column", "one odd value", "a rare category"],
)
def test_round_2_does_not_depend_on_what_few_people_hold(secret):
    others = table(100, 1).assign(lone=np.arange(100.0) % 7)
    (part, _), encoding, _ = planned(secret(table(100), 0.5), others)
    (changed,) = local_parts([secret(table(100), -0.7)], "y").values()
    for name, told in moment_sums(part, encoding).items():
        assert_allclose(moment_sums(changed, encoding)[name], told, atol=1e-9)


def test_round_3_leaves_out_a_small_class_and_a_nearly_empty_column():
    rows = table(100).assign(lone=[1, 2, 3] + [np.nan] * 97)
    rows.loc[98:, "y"] = "rare"
    (part, _), encoding, features = planned(rows, table(100, 1).assign(lone=np.arange(100.0) % 7))
    rows.loc[98:, "a"], rows.loc[0, "lone"] = 3.0, 5
    (changed,) = local_parts([rows], "y").values()
    for name, told in gram_sums(part, encoding, features).items():
        assert_allclose(gram_sums(changed, encoding, features)[name], told, atol=1e-9)


def test_floors_count_people_whatever_the_plan_says():
    _, encoding, features = planned(table(100), table(100, 1))
    (four_people,) = local_parts([table(100)], "y", [np.arange(100) % 4]).values()
    told = describe("small", four_people)
    assert not any(told.class_counts)
    assert not any(one.n_present or one.moments or one.levels for one in told.columns)
    for sums in (moment_sums(four_people, encoding), gram_sums(four_people, encoding, features)):
        assert not any(array.any() for array in sums.values())


def test_no_difference_of_counts_in_a_description_is_one_person():
    rows = table(101).assign(a=[np.nan, *range(100)])
    rows.loc[0, ["kind", "y"]] = "her note", "rare"
    told = describe("site", local_parts([rows], "y")["table_1"])
    counts = [
        *told.class_counts,
        *(n for c in told.columns for n in (c.n_present, *c.levels.values())),
    ]
    assert not np.any(np.array(counts) % 5)
    assert "her note" not in told.model_dump_json()


@given(st.integers(2, 5), st.integers(0, 99))
def test_masks_cancel(n_sites, seed):
    rng, keys = np.random.default_rng(seed), [new_private_key() for _ in range(n_sites)]
    sums = [{"a": rng.normal(size=(3, 2)) * 1e6, "b": rng.normal(size=4)} for _ in keys]
    public = list(map(public_key, keys))
    answers = [masked(own, key, public, "plan") for own, key in zip(sums, keys, strict=True)]
    for name, total in unmasked(answers).items():
        assert_allclose(total, added(sums)[name], rtol=0, atol=1e-8)
    with pytest.raises(InputError, match="do not cancel"):
        unmasked(answers[1:])


def test_one_sites_answer_looks_like_noise_and_no_stream_is_used_twice():
    keys = ["11" * 32, "22" * 32]
    zeros, public = {"a": np.zeros(20_000), "b": np.zeros(20_000)}, list(map(public_key, keys))
    one, again, other = (masked(zeros, keys[0], public, plan) for plan in ("1", "1", "2"))
    assert_array_equal(one["a"], again["a"])
    for noise in (one["a"], one["a"] - one["b"], one["a"] - other["a"]):
        assert chisquare(np.bincount(noise.view(np.uint8), minlength=256)).pvalue > 1e-3


def test_masks_refuse_a_weak_key_and_sums_that_would_wrap_round():
    key = new_private_key()
    with pytest.raises(InputError, match="would mask nothing"):
        masked({"a": np.ones(1)}, key, [public_key(key), "00" * 32], "plan")
    for value in (5e9, np.nan):
        with pytest.raises(InputError, match="too large"):
            masked({"a": np.array([value])}, key, [public_key(key), "11" * 32], "plan")


def test_one_persons_many_visits_do_not_become_the_mean():
    rows = table(100).assign(dose=[137.25] * 9 + [20, 45.5, 60, 310] + [np.nan] * 87)
    (part,) = local_parts([rows], "y", [np.r_[[0] * 9, 1:92]]).values()
    assert "137.25" not in describe("site", part).model_dump_json()
