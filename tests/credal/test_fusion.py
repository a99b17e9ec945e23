import numpy as np
from numpy.testing import assert_allclose
from sklearn.dummy import DummyClassifier
from sklearn.naive_bayes import GaussianNB

from evifuse.credal import CredalFusion
from evifuse.datasets import load_dataset
from evifuse.datasets.corruption import remove_cells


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
