import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist
from scipy.special import softmax
from scipy.stats import multivariate_t
from sklearn.ensemble import ExtraTreesClassifier

from evifuse.datasets import load_dataset
from evifuse.local import GaussianImputer, OutlierScore, RidgeBayes, Scaling, fit_weights
from evifuse.local._densities import ClassDensities
from evifuse.local._sampling import row_order
from evifuse.local._tree_kernels import add_votes, grow
from evifuse.local._trees import Forest
from evifuse.tabular import Table


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_trees_are_as_good_as_scikit_learns_and_know_their_own_error(rng):
    data = load_dataset("satimage")
    X, y = data.table.values, data.labels
    forest = Forest(X[:1000], y[:1000], np.arange(1000), rng)
    ours = (forest.predict(X[1000:]).argmax(axis=1) == y[1000:]).mean()
    theirs = ExtraTreesClassifier(random_state=0).fit(X[:1000], y[:1000]).score(X[1000:], y[1000:])
    assert ours == pytest.approx(theirs, abs=0.015)
    assert (forest.held_out.argmax(axis=1) == y[:1000]).mean() == pytest.approx(ours, abs=0.03)


def test_the_trees_average_over_a_missing_value_and_over_duplicate_rows(rng):
    X, y = np.repeat([[0.0], [1.0]], [300, 100], axis=0), np.repeat([0, 1, 1], [225, 75, 100])
    shares = Forest(X, y, np.arange(400), rng).predict(np.array([[0], [1], [np.nan]]))[:, 1]
    assert shares[:2] == pytest.approx([0.25, 1], abs=0.005)
    assert shares[2] == pytest.approx(y.mean(), abs=0.1)


def test_missing_values_get_the_conditional_mean(rng):
    X = rng.normal(size=(200, 6)) @ rng.normal(size=(6, 6))
    imputer, row, gap = GaussianImputer(X), X[0], np.array([1, 0, 1, 0, 0, 1], bool)
    covariance = np.linalg.inv(imputer.precision)
    expected = covariance[gap][:, ~gap] @ np.linalg.solve(covariance[~gap][:, ~gap], row[~gap])
    filled = imputer.transform(np.where(gap, np.nan, row)[None])[0]
    assert_allclose(filled[gap], expected, atol=1e-6)
    assert_allclose(filled[~gap], row[~gap])


def test_the_densities_are_students(rng):
    y = np.arange(20_000) % 2
    X = rng.normal(size=(20_000, 2)) @ [[1, 0.5], [0, 1]] * (1 + y[:, None]) + y[:, None]
    found = ClassDensities(X, y, 2).log_densities(X[:9])
    exact = [
        multivariate_t(X[y == k].mean(0), np.cov(X[y == k].T), df=8).logpdf(X[:9]) for k in (0, 1)
    ]
    assert_allclose(found[:, 1] - found[:, 0], exact[1] - exact[0], atol=0.01)


def test_a_weight_maximises_the_likelihood_and_a_useless_source_gets_none(rng):
    sources, prior = rng.normal(size=(2, 3000, 3)), np.array([0.5, 0.3, 0.2])
    y = (np.log(prior) + 2 * sources[0] + rng.gumbel(size=(3000, 3))).argmax(axis=1)

    def loss(weight):
        return -np.log(
            softmax(np.log(prior) + weight * sources[0], axis=1)[np.arange(3000), y]
        ).sum()

    weights = fit_weights(sources, y, prior, [1, 1], prior_strength=1)
    assert weights[0] == pytest.approx(minimize_scalar(loss, (1, 3)).x, abs=0.02)
    assert 0 < weights[1] < 0.06


def test_an_outlier_score_is_a_ratio_of_distances_to_the_nearest_rows(rng):
    rows, queries = rng.normal(size=(50, 4)), rng.normal(0, 3, (5, 4))

    def near(points, ranks):
        return np.sqrt(np.sort(cdist(points, rows, "sqeuclidean"))[:, ranks] / 4 + 0.05**2).mean(
            axis=1
        )

    expected = near(queries, [0, 1, 2]) / near(rows, [1, 2, 3]).mean()
    assert_allclose(OutlierScore(rows)(queries), expected)


def test_scaling_ignores_units_and_straightens_a_long_tail(rng):
    X = pd.DataFrame({"even": rng.normal(size=500), "tail": rng.lognormal(size=500), "same": 3.0})
    first, second = (Scaling(t).transform(t) for t in map(Table.of, (X, 1e6 + 1e3 * X)))
    assert_allclose(first, second, atol=1e-5)
    assert first.shape == (500, 2)
    assert np.corrcoef(first[:, 1], np.log(X["tail"]))[0, 1] > 0.95


@pytest.mark.parametrize("name", ["glass", "zoo", "car"])
def test_rounding_and_order_change_no_probability(rng, name):
    data = load_dataset(name)
    X = data.table.to_frame().apply(lambda c: c.cat.codes if c.dtype == "category" else c)
    other = X * (1 + rng.integers(-2, 3, X.shape) * 2.0**-52)
    rows = np.arange(0, len(X), 2)
    first = RidgeBayes().fit(X.iloc[rows], data.y[rows]).predict_proba(X)
    second = RidgeBayes().fit(other.iloc[rows[::-1], ::-1], data.y[rows[::-1]]).predict_proba(other)
    assert_allclose(first, second, atol=1e-6)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[1], [1], [1]], "aab"),
        ([[0], [1]], "ab"),
        ([[0], [1]], "aa"),
        ([[np.nan, 1], [2, 1]], "ab"),
    ],
)
def test_tiny_and_constant_tables(X, y):
    said = RidgeBayes().fit(X, list(y)).predict_proba(X)
    assert_allclose(said.sum(axis=1), 1)


def test_the_order_of_rows_is_numpys_lexical_one(rng):
    points = rng.choice([-2.5, -1e-9, -0.0, 0.0, 3.0, np.nan], (500, 4))
    assert row_order(points).tolist() == np.lexsort(points.T).tolist()


def test_judging_cuts_on_a_sample_keeps_a_weak_signal(rng):
    X = rng.normal(size=(9000, 6)).astype(np.float32)
    y = (X[:, 0] > 0) + 2 * (X[:, 1] * X[:, 2] > 0)

    def error(n_screening):
        votes = np.zeros((1000, 4))
        trees = grow(X.T.copy(), np.argsort(y[:8000]), y, 100, 1.0, 4, 3, n_screening, rng)
        add_votes(trees, X[8000:], votes)
        return (votes.argmax(axis=1) != y[8000:]).mean()

    assert error(128) == pytest.approx(error(8000), abs=0.01)
