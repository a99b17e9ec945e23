from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from evifuse.cluster._lloyd import assign
from evifuse.credal import CredalFusion
from evifuse.datasets import load_dataset
from evifuse.datasets.corruption import remove_cells
from evifuse.datasets.generators import random_rbf
from evifuse.dispersed import DispersedClassifier, RidgeBayes
from evifuse.dispersed._ridge import _PENALTIES, KernelRidge
from evifuse.neighbors import GowerKNN
from evifuse.studies import beyond_credal, beyond_dispersed
from evifuse.studies.dispersed_protocol import Cases


def blobs(seed, sizes, spread=1.0):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.random.default_rng(99).normal(0, 2, (40, 4))
    return pd.DataFrame(rng.normal(centres[y], spread), columns=list("abcd")).assign(y=y)


def fit(*tables, **options):
    return DispersedClassifier(**options).fit_tables(tables, "y", accept=True)


def test_kernel_ridge_matches_refitting_without_each_row():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(25, 2))
    Y = np.sin(X) + rng.normal(0, 0.3, X.shape)
    squared = cdist(X, X, "sqeuclidean")
    K = 1 + 1 / (1 + squared / squared.mean())

    def left_out(penalty):
        rows = (np.delete(np.arange(25), i) for i in range(25))
        return np.array(
            [
                K[i, r] @ np.linalg.solve(K[np.ix_(r, r)] + penalty * np.eye(24), Y[r])
                for i, r in enumerate(rows)
            ]
        )

    best = min(_PENALTIES, key=lambda penalty: ((left_out(penalty) - Y) ** 2).sum())
    ridge = KernelRidge(X, Y)
    assert_allclose(ridge.held_out, left_out(best)[ridge.checked], atol=1e-5)
    assert_allclose(ridge.predict(X), K @ np.linalg.solve(K + best * np.eye(25), Y), atol=1e-5)


def test_a_large_table_loses_nothing_to_the_landmarks():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (8000, 2))
    y = np.sin(6 * X[:, 0]) > 1.5 * X[:, 1]
    assert RidgeBayes().fit(X[:6000], y[:6000]).score(X[6000:], y[6000:]) > 0.96


def test_shared_evidence_counts_once():
    table, query = blobs(0, [30, 20, 10], 2), blobs(1, [5, 5, 5], 2)
    alone = RidgeBayes().fit(table[list("abcd")], table["y"]).predict_proba(query)
    assert_allclose(fit(table).predict_proba(query), alone, atol=1e-9)
    assert_allclose(fit(table, table, table).predict_proba(query), alone, atol=1e-9)


@pytest.mark.parametrize("estimator", [None, LogisticRegression()])
def test_large_tables_do_not_outvote_a_class_that_they_never_saw(estimator):
    tables = [*(blobs(seed, [200, 200, 0]) for seed in range(4)), blobs(4, [15, 15, 15])]
    query = blobs(5, [100, 100, 100])
    right = fit(*tables, estimator=estimator).predict(query) == query["y"]
    assert right.groupby(query["y"]).mean().min() > 0.8


def test_classes_that_no_table_has_together():
    query = blobs(5, [50, 50, 50])
    assert fit(blobs(0, [40, 40, 0]), blobs(1, [0, 40, 40])).score(query, query["y"]) > 0.85
    assert (
        fit(blobs(0, [40, 0, 0]), blobs(1, [0, 40, 0]), blobs(2, [0, 0, 40])).score(
            query, query["y"]
        )
        > 0.85
    )


def test_the_default_beats_the_sum_rule():
    draw = Cases(datasets="vehicle", n_tables=7).cases()[0].draw()
    default, summed = (draw.fit(DispersedClassifier(local), 0) for local in (None, GowerKNN()))
    truth = draw.test_labels
    assert default.score(draw.test, truth) > summed.score(draw.test, truth) + 0.05


def test_calibration_learns_what_no_table_can_and_a_refit_discards_it():
    X = np.random.default_rng(0).normal(size=(700, 2))
    y = X[:, 0] * X[:, 1] > 0
    model, new = DispersedClassifier().fit(X[:200], y[:200], columns=[[0], [1]]), X[400:]
    before = model.predict_proba(new)
    assert model.score(new, y[400:]) < 0.6
    assert_array_equal(model.calibrate(X[200:208], y[200:208]).predict_proba(new), before)
    assert model.calibrate(X[200:400], y[200:400]).score(new, y[400:]) > 0.9
    assert_allclose(model.predict_proba(new[3:4]), model.predict_proba(new)[3:4])
    assert_array_equal(model.fit(X[:200], y[:200], columns=[[0], [1]]).predict_proba(new), before)


def test_the_study_calibrates_as_the_estimator_does():
    grid = beyond_dispersed.ImprovementGrid(datasets="vehicle", n_tables=3, folds=2, repeats=1)
    (case,) = grid.cases()
    draw, wrong = case.draw(), 0
    (folds,) = grid.test_folds(case, draw)
    model = draw.fit(DispersedClassifier(), 0)
    for held in (folds == 0, folds == 1):
        model.calibrate(draw.test.take(~held), draw.test_labels[~held])
        wrong += (model.predict(draw.test.take(held)) != draw.test_labels[held]).sum()
    found = {row["method"]: row["e_one"] for row in beyond_dispersed.score_draw(case, folds, ())}
    assert found["calibrated"] == pytest.approx(wrong / len(folds))


def test_assignment_skips_missing_cells():
    rng = np.random.default_rng(0)
    points = np.where(rng.random((5, 600)) < 0.4, np.nan, rng.normal(size=(5, 600)))
    columns, centres = np.array([3, 1]), rng.normal(size=(7, 2))
    nearest = np.nansum((points[columns].T[:, None] - centres) ** 2, axis=2).argmin(axis=1)
    assert_array_equal(
        assign(points, columns, centres), np.where(np.isnan(points[columns]).all(0), -1, nearest)
    )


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
    train, test = blobs(0, [4] * 39 + [1], 0.1), blobs(1, [3] * 39, 0.1)
    model = CredalFusion(DummyClassifier(), n_partitions=100, random_state=0)
    assert model.fit(train[list("abcd")], train["y"]).score(test, test["y"]) > 0.9


def test_the_study_sees_no_test_label_and_discounts_shuffled_clusters(monkeypatch):
    (trial,) = beyond_credal.RepairGrid(datasets="wine", corruptions="none", repeats=1).trials()
    train, test = trial.rows()
    y = trial.data.y.copy()
    y[test] = np.random.default_rng(0).permutation(y[test])
    honest, blind = (
        beyond_credal.predictions(one, one.problem(train, test), ("svm",), ablate=True)
        for one in (trial, replace(trial, data=replace(trial.data, y=y)))
    )
    assert all(np.array_equal(honest[method], blind[method]) for method in honest)
    assert (honest["with shuffled clusters", "svm"] == honest["alone", "svm"]).mean() > 0.98


def test_random_rbf_has_gaussian_distances_from_its_centre():
    data = random_rbf(np.random.default_rng(0), n_objects=20_000, n_classes=1, n_centres=1)
    distance = np.linalg.norm(data.X - data.X.mean(), axis=1)
    assert distance.mean() / np.sqrt((distance**2).mean()) == pytest.approx(
        np.sqrt(2 / np.pi), abs=0.01
    )
