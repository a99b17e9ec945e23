import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from evifuse.errors import InputError
from evifuse.neighbors import GowerKNN, gower_distances


def mixed(rng, n, missing):
    frame = pd.DataFrame(
        {
            "a": rng.normal(size=n),
            "b": rng.integers(5, size=n).astype(float),
            "c": rng.choice(list("xyz"), n),
            "d": rng.choice(["u", "v"], n),
            "e": rng.normal(size=n) * 1e6,
        }
    )
    return frame.mask(rng.random(frame.shape) < missing)


def slow_similarity(X, Y):
    total, count = np.zeros((2, len(X), len(Y)))
    for name in Y:
        both = X[name].notna().to_numpy()[:, None] & Y[name].notna().to_numpy()
        x, y = X[name].to_numpy()[:, None], Y[name].to_numpy()
        if Y[name].dtype.kind == "f":
            span = Y[name].max() - Y[name].min()
            alike = 1 - np.minimum(abs(x - y) / span, 1) if span > 0 else 1
        else:
            alike = x == y
        total += np.where(both, alike, 0)
        count += both
    return total / np.where(count, count, np.nan)


@pytest.mark.parametrize("number", range(6))
def test_gower_agrees_with_r(oracle, number):
    data = oracle("gower")
    case = data["cases"][number]
    table = pd.DataFrame(data["table"])
    table["ordinal"] = pd.Categorical(table["ordinal"], data["ordinal_levels"], ordered=True)
    table = table.loc[case["rows"], case["columns"]]
    asymmetric = [name for name in table if data["types"][name] == "asymmetric_binary"]
    ours = gower_distances(table, weights=case["weights"], asymmetric=asymmetric)
    assert_allclose(ours, np.array(case["distance"], dtype=float), rtol=0, atol=1e-12)


def test_rows_that_share_nothing(oracle):
    case = oracle("gower")["no_overlap"]
    table = pd.DataFrame(case["table"])
    assert_allclose(gower_distances(table), np.array(case["distance"], dtype=float))
    scores = GowerKNN(1).fit(table[:2], ["p", "q"]).class_scores(table[:1])
    assert scores.tolist() == [[1, 0]]


@given(st.integers(0, 999), st.integers(8, 700), st.integers(1, 12), st.sampled_from([0, 0.3]))
def test_kernels_match_the_obvious_computation(seed, n, k, missing):
    rng = np.random.default_rng(seed)
    table, queries, y = mixed(rng, n, missing), mixed(rng, 9, missing), rng.integers(4, size=n)
    similarity = slow_similarity(queries, table)
    assert_allclose(gower_distances(queries, table), 1 - similarity, atol=1e-12)
    best = [np.sort(np.nan_to_num(similarity[:, y == c]))[:, -k:].mean(1) for c in np.unique(y)]
    ours = GowerKNN(k, missing="skip").fit(table, y).class_scores(queries)
    assert_allclose(ours, np.transpose(best), atol=1e-12)


def test_shrinking_is_gower_on_complete_rows_and_tames_an_empty_one():
    rng = np.random.default_rng(0)
    table, queries = mixed(rng, 200, 0), mixed(rng, 300, 0)
    y = (table["a"] > 0).astype(int).tolist()
    clean = GowerKNN(1).fit(table, y)
    skipping = GowerKNN(1, missing="skip")
    assert_array_equal(clean.class_scores(queries), skipping.fit(table, y).class_scores(queries))
    table.loc[200, "d"] = "u"
    assert (skipping.fit(table, [*y, 0]).predict(queries) != clean.predict(queries)).mean() > 0.1
    assert_array_equal(GowerKNN(1).fit(table, [*y, 0]).predict(queries), clean.predict(queries))


def test_missing_as_a_category():
    table = pd.DataFrame({"a": [None, None, 1.0, 2.0], "b": ["x", "y", "x", None]})
    assert gower_distances(table, missing="category")[0].tolist() == [0, 0.5, 0.5, 1]


def test_timestamps_keep_their_precision():
    table = pd.DataFrame({"t": pd.Timestamp("2026-01-01") + pd.to_timedelta([0, 1, 4], "s")})
    assert gower_distances(table)[0].tolist() == [0, 0.25, 1]


def test_queries_are_matched_by_name_and_spelling():
    table = pd.DataFrame({"size": [1.0, 5.0], "code": ["1", "2"], "Hue": ["Red", "Blue"]})
    query = pd.DataFrame({"hue": ["red"], "code": [1.0], "size": [1]})
    assert gower_distances(query, table).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1]}, "weights"),
        ({"weights": {"z": 1}}, "unknown column 'z'"),
        ({"asymmetric": ["a"]}, "asymmetric"),
        ({"missing": "drop"}, "'drop'"),
        ({"Y": pd.DataFrame({"a": [1]})}, "same columns"),
        ({"Y": pd.DataFrame({"a": [np.inf], "b": [1]})}, "infinity"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        gower_distances(pd.DataFrame({"a": [1, 5], "b": [2, 3]}), **options)
