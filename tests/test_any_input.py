"""What every estimator owes to frames, labels and numbers of any kind."""

import warnings
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from evifuse.cluster import FuzzyCMeans
from evifuse.credal import CredalFusion
from evifuse.dispersed import DispersedClassifier, RidgeBayes
from evifuse.errors import InputError
from evifuse.evidential import EvidentialKNN, EvidentialNetwork
from evifuse.federated import FederatedClassifier
from evifuse.fusion import NetworkFuser
from evifuse.neighbors import GowerKNN
from evifuse.tabular import Table

each_classifier = pytest.mark.parametrize(
    "model",
    [
        GowerKNN(),
        RidgeBayes(),
        FederatedClassifier(),
        EvidentialKNN(),
        EvidentialNetwork(random_state=0),
        NetworkFuser(random_state=0),
        DispersedClassifier(n_tables=2, random_state=0),
        DispersedClassifier(GowerKNN(), n_tables=2, fuser="vote", random_state=0),
        CredalFusion(n_partitions=20, random_state=0),
        CredalFusion(mechanism="2017", random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
each_wrapper = pytest.mark.parametrize(
    "wrap",
    [
        lambda model: DispersedClassifier(model, n_tables=1, fuser="sum"),
        lambda model: CredalFusion(model, n_partitions=5, random_state=0),
    ],
    ids=["dispersed", "credal"],
)
Y = np.arange(60) % 2


@each_classifier
def test_any_frames_columns_go_by_name_and_true_is_one(model):
    fitted = model.fit(pa.table({"flag": Y == 1, "other": Y == 0}), Y)
    assert_array_equal(fitted.predict(pa.table({"other": 1 - Y, "flag": Y})), Y)
    assert_array_equal(fitted.predict(np.column_stack([Y, 1 - Y])), Y)


@each_classifier
@pytest.mark.parametrize("common", ["healthy", "well"])
def test_a_tie_goes_to_the_common_class_whatever_its_name(model, common):
    X, y = pd.DataFrame({"level": ["a", "b"] * 40}), ["ill"] * 20 + [common] * 60
    assert model.fit(X, y).score(X, y) == 0.75


@each_classifier
def test_extreme_magnitudes_give_a_result_or_a_refusal(model):
    X = np.column_stack([Y + np.arange(60) / 600, np.arange(60) % 7]) * [1e-170, 1]
    assert model.fit(X, Y).score(X, Y) > 0.9 or isinstance(model, NetworkFuser)
    assert np.isfinite(model.predict_proba([[1e99, -1e99], [0, 0]])).all()
    with pytest.raises(InputError, match="too large"):
        model.predict([[1.7e308, 0]])


@pytest.mark.parametrize(
    "column",
    [
        [date(1970, 1, 2), None],
        pd.PeriodIndex(["1970-01-02", None], freq="D"),
        pd.array([86400, None], pd.ArrowDtype(pa.timestamp("s", "UTC"))),
        pd.array([date(1970, 1, 2), None], pd.ArrowDtype(pa.date32())),
        pd.array([Decimal(86400), None], pd.ArrowDtype(pa.decimal128(9, 2))),
        pd.array([86400, None], "Int64"),
        pd.to_timedelta([1, None], "D"),
    ],
)
def test_dates_and_decimals_are_numbers(column):
    table = Table.of(pd.DataFrame({"x": column}))
    assert table.attributes[0].kind == "numeric"
    assert_array_equal(table.values[:, 0], [86400, np.nan])


def test_tables_may_be_any_frames_and_only_a_named_column_is_accepted():
    table = pa.table({"u": Y * 1.5, "v": Y * 2.5, "y": Y})
    model = DispersedClassifier().fit_tables([table, table], "y", accept=["v"])
    assert model.predict(pd.DataFrame({"u": [1.5], "v": ["3,1"]})).tolist() == [1]
    with pytest.raises(InputError, match="'u' was fitted on numbers"):
        model.predict(pd.DataFrame({"u": ["3,1"], "v": [2.5]}))


def test_class_weights_land_on_the_real_labels():
    X, weighted = (
        np.random.default_rng(0).normal(Y[:, None]),
        LogisticRegression(class_weight={1: 50}),
    )
    expected = weighted.fit(X, Y + 1).predict_proba(X)
    assert_allclose(
        DispersedClassifier(weighted, n_tables=1, fuser="sum").fit(X, Y + 1).predict_proba(X),
        expected,
    )
    published = CredalFusion(weighted, mechanism="2017").fit(X, Y + 1)
    assert_allclose(published.classifier_.scores(Table.of(X)), expected)


@each_wrapper
@pytest.mark.parametrize(
    "model",
    [
        CategoricalNB(),
        HistGradientBoostingClassifier(
            max_iter=5, min_samples_leaf=2, categorical_features=["colour"]
        ),
        HistGradientBoostingClassifier(max_iter=5, min_samples_leaf=2, monotonic_cst={"n": 1}),
        GridSearchCV(
            make_pipeline(
                make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["colour"])),
                LogisticRegression(),
            ),
            {"logisticregression__C": [1, 10]},
            cv=2,
        ),
    ],
    ids=["codes", "named categories", "named numbers", "search"],
)
def test_a_wrapped_classifier_gets_the_columns_that_it_expects(wrap, model):
    X = pd.DataFrame({"colour": np.array(["red", "blue"])[Y], "n": np.arange(60) % 3})
    query = pd.DataFrame({"colour": ["red", "blue", "green", None], "n": [0, 1, 2, 1]})
    assert wrap(model).fit(X, Y).predict(query)[:2].tolist() == [0, 1]


def test_rows_without_a_label_are_unlabelled():
    X, model = (
        np.random.default_rng(0).normal(6 * Y[:, None]),
        CredalFusion(n_partitions=20, random_state=0),
    )
    expected = model.fit(X[:10], Y[:10], X[10:]).predict_proba(X)
    assert_allclose(model.fit(X, [*Y[:10].tolist(), *[None] * 50]).predict_proba(X), expected)
    marked = np.where(np.arange(60) < 10, Y, -1)
    with pytest.raises(InputError, match="unlabelled=-1"):
        model.fit(X, marked)
    assert model.fit(X, 2 * Y - 1).classes_.tolist() == [-1, 1]
    assert_allclose(model.set_params(unlabelled=-1).fit(X, marked).predict_proba(X), expected)
    assert model.set_params(unlabelled=None).fit(X, marked).classes_.tolist() == [-1, 0, 1]


def test_fuzzy_clusters_do_not_collapse_silently():
    rng = np.random.default_rng(0)
    X = rng.normal(rng.normal(0, 1, (10, 50))[np.arange(500) % 10])
    with pytest.warns(ConvergenceWarning, match="fuzzifier"):
        FuzzyCMeans(10, random_state=0).fit(X)
    with warnings.catch_warnings(action="error"):
        FuzzyCMeans(10, fuzziness=1.1, random_state=0).fit(X)


@pytest.mark.parametrize(
    ("what", "fit"),
    [
        ("columns", lambda model: model.fit(np.zeros((2, 50_001)), [0, 1])),
        ("classes", lambda model: model.fit(np.zeros((1001, 1)), range(1001))),
        ("tables", lambda model: model.fit_tables([pd.DataFrame()] * 501, "y")),
    ],
)
def test_past_a_limit(what, fit):
    with pytest.raises(InputError, match=f"{what}; the limit is"):
        fit(DispersedClassifier())
