import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.dummy import DummyClassifier
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

from evifuse.credal import CredalFusion
from evifuse.datasets import load_dataset
from evifuse.datasets.corruption import remove_cells
from evifuse.local import RidgeBayes


def test_fusion_gains_on_mixed_incomplete_data():
    car = load_dataset("car")
    X = remove_cells(car.X.astype({"boot": "str"}), 0.1, np.random.default_rng(0))
    train = np.random.default_rng(1).random(len(X)) < 0.1
    model = CredalFusion(GaussianNB(), random_state=0).fit(
        X[train], car.y[train], X_unlabelled=X[~train]
    )
    alone = model.classes_[model.classifier_.predict(model._query_table(X))] == car.y
    assert model.score(X[~train], car.y[~train]) > alone[~train].mean() + 0.03
    assert_allclose(model.predict_proba(X[9:10]), model.predict_mass(X).pignistic()[9:10])


def test_fusion_with_many_classes_and_a_useless_classifier():
    rng = np.random.default_rng(0)
    centres, y = rng.normal(0, 2, (40, 4)), np.repeat(np.arange(40), [4] * 39 + [1])
    train, test = rng.normal(centres[y], 0.1), rng.normal(centres[y], 0.1)
    model = CredalFusion(DummyClassifier(), n_partitions=100, random_state=0)
    assert model.fit(train, y).score(test, y) > 0.9


def few_labels(name):
    data = load_dataset(name)
    train, test = data.split(np.random.default_rng(0), 0.1, by_row=True)
    return data.X.iloc[train], data.y[train], data.X.iloc[test], data.y[test]


def test_a_better_classifier_gives_a_better_result():
    X, y, new, truth = few_labels("chess")  # rules, which a tree finds and clusters do not
    weak, strong = (
        CredalFusion(given, random_state=0).fit(X, y, new).score(new, truth)
        for given in (DummyClassifier(), DecisionTreeClassifier())
    )
    codes = X.apply(lambda column: column.cat.codes), new.apply(lambda column: column.cat.codes)
    alone = DecisionTreeClassifier(random_state=0).fit(codes[0], y).score(codes[1], truth)
    assert strong > weak + 0.02
    assert strong > alone - 0.02


def test_useless_clusters_are_discounted():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 60))
    y = X.sum(axis=1) > 0
    summed = FunctionTransformer(lambda X: X.sum(axis=1, keepdims=True))
    model = CredalFusion(make_pipeline(summed, GaussianNB()), random_state=0)
    assert model.fit(X[:100], y[:100], X[100:]).score(X[100:], y[100:]) > 0.93
    assert model.discounts_.classifier > 3 * model.discounts_.clustering


@pytest.mark.parametrize("name", ["wine", "wdbc", "spambase"])
def test_far_from_the_training_rows_the_mass_is_on_the_frame(name):
    X, y, new, _ = few_labels(name)
    model = CredalFusion(random_state=0).fit(X, y, pd.concat([new, 50 * new[:20]]))
    usual, far = (model.predict_mass(rows).shares[:, -1] for rows in (new, 50 * new[:20]))
    assert np.median(usual) < 0.2
    assert far.min() > 0.5


def test_rounding_changes_no_probability_on_a_balanced_grid():
    car = load_dataset("car")
    X = car.table.values
    other = X * (1 + np.random.default_rng(0).integers(-2, 3, X.shape) * 2.0**-52)
    first, second = (
        CredalFusion(random_state=0).fit(A[::11], car.y[::11], A).predict_proba(A)
        for A in (X, other)
    )
    assert_allclose(first, second, atol=1e-6)


def test_classes_that_overlap_are_not_taken_for_wrong_labels():
    losses = []
    for seed in range(6):
        rng = np.random.default_rng(seed)
        y = rng.random(2000) < 0.3
        X = rng.normal(size=(2000, 6)) + np.outer(y, [1, 0.7, 0, 0, 0, 0])
        alone = RidgeBayes(random_state=0).fit(X[:100], y[:100])
        fused = CredalFusion(random_state=0).fit(X[:100], y[:100], X_unlabelled=X[100:1000])
        losses.append([log_loss(y[1000:], m.predict_proba(X[1000:])) for m in (alone, fused)])
    alone, fused = np.mean(losses, axis=0)
    assert fused <= alone
