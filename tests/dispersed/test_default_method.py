import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from evifuse.compendium.dispersed_2021.protocol import Cases
from evifuse.dispersed import DispersedClassifier
from evifuse.neighbors import GowerKNN


def blobs(seed, sizes, spread=1.0):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    centres = np.random.default_rng(99).normal(0, 2, (40, 4))
    return pd.DataFrame(rng.normal(centres[y], spread), columns=list("abcd")).assign(y=y)


def fit(*tables, **options):
    return DispersedClassifier(**options).fit_tables(tables, "y", accept=True)


@pytest.mark.parametrize("estimator", [None, LogisticRegression()])
def test_large_tables_do_not_outvote_a_class_that_they_never_saw(estimator):
    tables = [*(blobs(seed, [200, 200, 0]) for seed in range(4)), blobs(4, [15, 15, 15])]
    query = blobs(5, [100, 100, 100])
    right = fit(*tables, estimator=estimator).predict(query) == query["y"]
    rows = pd.concat(tables)
    pooled = LogisticRegression().fit(rows[list("abcd")], rows["y"]).predict(query[list("abcd")])
    assert right[200:].mean() > (pooled[200:] == 2).mean() - 0.15  # it is 1% of the rows
    assert right[:200].mean() > 0.95


def test_classes_that_no_table_has_together():
    query = blobs(5, [50, 50, 50])
    assert fit(blobs(0, [40, 40, 0]), blobs(1, [0, 40, 40])).score(query, query["y"]) > 0.85
    assert (
        fit(blobs(0, [40, 0, 0]), blobs(1, [0, 40, 0]), blobs(2, [0, 0, 40])).score(
            query, query["y"]
        )
        > 0.85
    )


def on_split(split, local=None):
    return DispersedClassifier(local, random_state=0).fit(
        split.train, split.train_labels, split.columns
    )


def test_the_default_beats_the_sum_rule():
    split = Cases(datasets="vehicle", n_tables=7).cases()[0].split()
    default, summed = (on_split(split, local) for local in (None, GowerKNN()))
    truth = split.test_labels
    assert default.score(split.test, truth) > summed.score(split.test, truth) + 0.03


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


def test_shared_evidence_counts_once():
    table, query = blobs(0, [30, 20, 10], 2), blobs(1, [5, 5, 5], 2)
    assert_allclose(fit(table, table, table).predict_proba(query), fit(table).predict_proba(query))


def test_any_classifier_is_calibrated_on_its_own_table():
    table, query = blobs(0, [100, 100]), blobs(1, [50, 50])
    useless = table.assign(y=np.random.default_rng(0).permutation(table["y"]))
    sure = [
        fit(t, estimator=DecisionTreeClassifier()).predict_proba(query).max()
        for t in (table, useless)
    ]
    assert sure[0] > 0.95
    assert sure[1] < 0.7


@pytest.mark.parametrize("n_objects", [31, 50])
def test_calibrating_on_few_objects_does_no_harm(n_objects):
    changes = []
    for case in Cases(datasets="vehicle,artificial", n_tables=3).cases(2):
        split = case.split()
        model, given = on_split(split), np.arange(len(split.test)) < n_objects
        rest = split.test.take(~given), split.test_labels[~given]
        before = model.score(*rest)
        changes.append(
            model.calibrate(split.test.take(given), split.test_labels[given]).score(*rest) - before
        )
    assert np.mean(changes) > -0.01


def test_a_tiny_table_of_other_columns_and_class_shares_changes_little():
    large, query = blobs(0, [900, 100], 3), blobs(1, [180, 20], 3).assign(e=0.0)
    tiny = pd.DataFrame({"e": [-1.0, 1, 1, -1, 0, 0], "y": [0, 1] * 3})
    before, after = (fit(*tables).predict_proba(query) for tables in ([large], [large, tiny]))
    assert np.abs(before - after).mean() < 0.02
