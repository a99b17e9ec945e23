import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from evifuse.datasets import load_dataset
from evifuse.dispersed import DispersedClassifier, disperse
from evifuse.errors import InputError
from evifuse.fusion import RULES, TEMPLATE_RULES
from evifuse.neighbors import GowerKNN


def objects(seed, n=90, classes="pqr"):
    rng = np.random.default_rng(seed)
    label = rng.choice(list(classes), n)
    centre = np.searchsorted(list("pqr"), label)
    colour = np.where(rng.random(n) < 0.8, np.array(["red", "green", "blue"])[centre], "grey")
    numbers = {name: rng.normal(centre, 0.3) for name in "abc"}
    return pd.DataFrame({**numbers, "colour": colour, "class": label})


@pytest.fixture
def tables():
    return [objects(1)[["a", "colour", "class"]], objects(2, 50, "pq")[["class", "c", "b", "a"]]]


@given(st.integers(1, 40), st.integers(1, 12), st.integers(0, 99))
def test_dispersal_covers_every_attribute(p, n_tables, seed):
    columns = disperse(p, n_tables, np.random.default_rng(seed))
    assert len(columns) == n_tables
    assert set(np.concatenate(columns)) == set(range(p))
    assert all(len(set(own)) == len(own) >= min(2, p) for own in columns)


def test_profiles_are_each_tables_own_scores(tables):
    query = objects(3, 10)
    model = DispersedClassifier(GowerKNN(3), fuser="sum").fit_tables(tables, "class")
    profiles = model.decision_profiles(query)
    alone = GowerKNN(3).fit(tables[1][["c", "b", "a"]], tables[1]["class"]).class_scores(query)
    assert_allclose(profiles[:, 1, :2], alone)
    assert np.isnan(profiles[:, 1, 2]).all()


@pytest.mark.parametrize("fuser", [None, *RULES, *TEMPLATE_RULES, lambda p: np.nanmax(p, axis=1)])
def test_order_of_tables_columns_and_rows_does_not_matter(tables, fuser):
    query = objects(3)
    options = {"estimator": GowerKNN(), "fuser": fuser} if fuser else {}
    model = DispersedClassifier(**options).fit_tables(tables, "class")
    turned = [table.iloc[::-1, ::-1] for table in tables[::-1]]
    other = DispersedClassifier(**options).fit_tables(turned, "class")
    expected = model.predict_proba(query)
    assert_allclose(other.predict_proba(query.iloc[:, ::-1]), expected, atol=1e-6)
    assert_allclose(model.predict_proba(query[4:5]), expected[4:5], atol=1e-12)
    assert model.score(query, query["class"]) > 0.75


def test_a_table_without_evidence_abstains(tables):
    model = DispersedClassifier().fit_tables(tables, "class")
    query = pd.DataFrame({"colour": ["blue", "purple", None]})
    silent = np.isnan(model.decision_profiles(query)).all(axis=2)
    assert silent.tolist() == [[False, True], [True, True], [True, True]]
    assert model.predict_set(query).tolist() == [[False, False, True], [True] * 3, [True] * 3]
    commonest = pd.concat(tables)["class"].mode()[0]
    assert model.predict(query).tolist() == ["r", commonest, commonest]


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        DecisionTreeClassifier(),
        LinearSVC(),
        make_pipeline(
            make_column_transformer((OneHotEncoder(), lambda X: X.columns[X.dtypes == "str"])),
            LogisticRegression(),
        ),
    ],
)
def test_any_classifier_serves_as_the_local_model(estimator):
    train, query = objects(0), objects(1)
    train.loc[::7, "a"] = np.nan
    model = DispersedClassifier(estimator, n_tables=2, table_size=4, random_state=0)
    assert model.fit(train.drop(columns="class"), train["class"]).score(query, query["class"]) > 0.8


@pytest.mark.parametrize("fuser", ["network", LogisticRegression()])
def test_a_learning_fuser_needs_calibration_which_a_refit_discards(tables, fuser):
    labelled, query = objects(3), objects(4)
    model = DispersedClassifier(fuser=fuser, random_state=0).fit_tables(tables, "class")
    restored = pickle.loads(pickle.dumps(model.calibrate(labelled, labelled["class"])))
    assert restored.score(query, query["class"]) > 0.85
    with pytest.raises(NotFittedError, match="calibrate"):
        model.fit_tables(tables, "class").predict(query)


def test_ties_are_kept_as_sets():
    data = load_dataset("lymphography")
    model = DispersedClassifier(GowerKNN(1), fuser="vote", n_tables=9, random_state=0)
    sets = model.fit(data.X[:100], data.y[:100]).predict_set(data.X[100:])
    assert sets.sum(axis=1).max() > 1
    chosen = np.searchsorted(model.classes_, model.predict(data.X[100:]))
    assert_array_equal(sets[np.arange(48), chosen], True)


def test_bad_input_is_named(tables):
    with pytest.raises(InputError, match=r"table_1.*class column 'klass'"):
        DispersedClassifier().fit_tables(tables, "klass")
    with pytest.raises(InputError, match="unknown fuser 'bord'"):
        DispersedClassifier(fuser="bord").fit_tables(tables, "class")
    with pytest.raises(InputError, match="shares no column"):
        DispersedClassifier().fit_tables(tables, "class").predict(pd.DataFrame({"z": [1]}))
