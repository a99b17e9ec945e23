from dataclasses import replace

import numpy as np
import pytest

from evifuse.compendium.beyond import credal, dispersed
from evifuse.dispersed import DispersedClassifier


def test_the_study_calibrates_as_the_estimator_does():
    grid = dispersed.ImprovementGrid(datasets="vehicle", n_tables=3, folds=2, repeats=1)
    (case,) = grid.cases()
    draw, wrong = case.draw(), 0
    (folds,) = grid.test_folds(case, draw)
    model = draw.fit(DispersedClassifier(), 0)
    for held in (folds == 0, folds == 1):
        model.calibrate(draw.test.take(~held), draw.test_labels[~held])
        wrong += (model.predict(draw.test.take(held)) != draw.test_labels[held]).sum()
    found = {row["method"]: row["e_one"] for row in dispersed.score_draw(case, folds, ())}
    assert found["calibrated"] == pytest.approx(wrong / len(folds))


def test_the_study_sees_no_test_label_and_discounts_shuffled_clusters(monkeypatch):
    (trial,) = credal.RepairGrid(datasets="wine", corruptions="none", repeats=1).trials()
    train, test = trial.rows()
    y = trial.data.y.copy()
    y[test] = np.random.default_rng(0).permutation(y[test])
    honest, blind = (
        credal.predictions(one, one.problem(train, test), ("svm",), ablate=True)
        for one in (trial, replace(trial, data=replace(trial.data, y=y)))
    )
    assert all(np.array_equal(honest[method], blind[method]) for method in honest)
    assert (honest["with shuffled clusters", "svm"] == honest["alone", "svm"]).mean() > 0.98
