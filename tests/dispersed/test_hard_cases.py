"""Ordinary tables on which a default can be confidently wrong. All are development data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

from evifuse.datasets import load_dataset
from evifuse.dispersed import DispersedClassifier


def split(X, y):
    return train_test_split(X.assign(y=y), test_size=0.3, stratify=y, random_state=0)


def in_three(rows):
    return [rows[start::3] for start in range(3)]


def error(tables, test, estimator=None):
    model = DispersedClassifier(estimator, random_state=0).fit_tables(tables, "y")
    return 1 - model.score(test, test["y"])


@pytest.fixture(scope="module")
def cancer():
    return split(*load_breast_cancer(return_X_y=True, as_frame=True))


def test_correlated_columns(cancer):
    train, test = cancer
    assert error([train], test) < 0.06
    assert error(in_three(train), test) < 0.06
    dispersed = DispersedClassifier(random_state=0).fit(train.drop(columns="y"), train["y"])
    assert dispersed.score(test, test["y"]) > 0.93


@pytest.mark.parametrize(("name", "most"), [("satimage", 0.14), ("zoo", 0.11)])
def test_three_tables_with_the_same_columns(name, most):
    data = load_dataset(name)
    train, test = split(data.X, data.y)
    assert error(in_three(train), test) < most


@pytest.mark.parametrize("estimator", [None, RandomForestClassifier(30)])
def test_a_table_with_shuffled_or_swapped_labels(cancer, estimator):
    train, test = cancer
    first, second, third = in_three(train)
    shuffled = first.assign(y=np.random.default_rng(0).permutation(first["y"]))
    assert error([first, second, third, shuffled], test, estimator) < 0.08
    assert error([first, second, third.assign(y=1 - third["y"])], test, estimator) < 0.2


@pytest.mark.parametrize("column", ["mean radius", "worst concave points", "mean area"])
def test_a_wild_cell_counts_as_missing(cancer, column):
    train, test = cancer
    model = DispersedClassifier().fit_tables(in_three(train), "y")
    with pytest.warns(UserWarning, match=f"'{column}' were taken as missing"):
        wild, gap = (model.predict_proba(test.assign(**{column: v})) for v in (9999, np.nan))
    assert wild == pytest.approx(gap)
    assert (wild.argmax(axis=1) != test["y"]).mean() < 0.07


def test_sparse_noise_columns_and_log_normal_ones(cancer):
    rng, rows = np.random.default_rng(0), pd.concat(cancer)
    X, y = rows.drop(columns="y"), rows["y"]
    noise = rng.exponential(size=(len(X), 40)) * (rng.random((len(X), 40)) < 0.03)
    with_noise = X.join(pd.DataFrame(noise, X.index).add_prefix("noise"))
    for changed in (with_noise, np.exp(1.5 * (X - X.mean()) / X.std())):
        train, test = split(changed, y)
        assert error(in_three(train), test) < 0.09


def test_far_more_columns_than_rows_with_missing_values():
    rng, y = np.random.default_rng(0), np.arange(300) % 2
    X = rng.normal(size=(300, 5000)) + np.outer(y, np.arange(5000) < 250)
    X[rng.random(X.shape) < 0.01] = np.nan
    train, test = split(pd.DataFrame(X).add_prefix("x"), y)
    assert error([train], test) < 0.05


def test_ten_tables_that_each_know_half_of_a_hundred_classes():
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 2, (100, 8))

    def table(y):
        return pd.DataFrame(rng.normal(centres[y])).add_prefix("x").assign(y=y)

    tables = [table(np.repeat(rng.permutation(100)[:50], 6)) for _ in range(10)]
    test = table(np.repeat(np.arange(100), 5))
    nearest_centre = ((test.to_numpy()[:, None, :8] - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert error(tables, test) < (nearest_centre != test["y"]).mean() + 0.08
