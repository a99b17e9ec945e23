"""Numbers held as text, many categories, and what a wrapped classifier sees."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from evifuse.credal import CredalFusion
from evifuse.dispersed import DispersedClassifier, RidgeBayes
from evifuse.errors import InputError
from evifuse.evaluation import few_labels
from evifuse.evidential import EvidentialKNN
from evifuse.tabular import AnyClassifier, ClassShares, Table, class_weights_in

Y = np.array(["well", "ill"] * 40)
CLINIC = pd.DataFrame(
    {"glucose [mg/dl]": np.arange(80.0) % 7, "age": np.where(Y == "ill", ">=40", "<40")}
)


def dispersed(model, X, y):
    return 1 - DispersedClassifier(model, n_tables=1).fit(X, y).score(X, y)


def tables(model, X, y):
    frame = X.assign(y=y)
    return 1 - DispersedClassifier(model).fit_tables([frame[:40], frame[40:]], "y").score(X, y)


def credal(model, X, y):
    return 1 - CredalFusion(model, n_partitions=5, random_state=0).fit(X, y).score(X, y)


def evaluated(model, X, y):
    data = {"data": X.assign(y=y)}
    result = few_labels(data, {"model": model}, target="y", labelled=0.5, repeats=2)
    return result.scores["error"].mean()


each_way = pytest.mark.parametrize("error", [dispersed, tables, credal, evaluated])


@each_way
@pytest.mark.parametrize("dtype", ["str", object])
def test_numbers_held_as_text_are_numbers(error, dtype):
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X = X.iloc[::3, 20:23]
    text = X.astype(str).astype(dtype)
    assert error(RidgeBayes(), text, y[::3]) == pytest.approx(
        error(RidgeBayes(), X, y[::3]), abs=0.02
    )
    assert_allclose(Table.of(text).values, X)


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        ([*map(str, range(20)), None], "numeric"),
        (["1.5", "2.25", " 3"], "numeric"),
        (["1", "2", "3"], "nominal"),
        (["1.1", "1.2"] * 9, "nominal"),
        ([f"{code:03}" for code in range(200)], "nominal"),
        ([str(10**17 + code) for code in range(20)], "nominal"),
        (pd.Categorical(map(str, range(20))), "nominal"),
        (
            pd.arrays.ArrowExtensionArray(pa.array(map(str, range(20))).dictionary_encode()),
            "nominal",
        ),
    ],
)
def test_codes_stay_categories(column, kind):
    assert Table.of(pd.DataFrame({"x": column})).attributes[0].kind == kind


@pytest.mark.parametrize("form", ["{},5", "<{}", "{}%", "1,{:03}.5"])
def test_numbers_in_another_notation_are_refused(form):
    with pytest.raises(InputError, match="'x' holds numbers"):
        Table.of(pd.DataFrame({"x": map(form.format, range(20))}))


def test_a_query_of_text_finds_the_fitted_codes():
    codes = [*map(str, range(20)), "01"]
    schema = Table.of(pd.DataFrame({"x": codes})).schema
    query = Table.of(pd.DataFrame({"x": codes[:20]})).conform(schema)
    assert query.to_frame()["x"].tolist() == codes[:20]


def coded(n_codes, seed):
    codes, rng = np.repeat(np.arange(n_codes), 8), np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(len(codes), 2))).assign(code=[f"c{k}" for k in codes])
    return X, np.random.default_rng(0).integers(2, size=n_codes)[codes]


@pytest.mark.parametrize(
    ("model", "n_codes"),
    [
        (DispersedClassifier(random_state=0), 300),
        (DispersedClassifier(random_state=0), 1500),
        (DispersedClassifier(LogisticRegression(), random_state=0), 1500),
        (CredalFusion(n_partitions=10, random_state=0), 300),
    ],
)
def test_many_categories_decide_the_class(model, n_codes):
    assert model.fit(*coded(n_codes, 1)).score(*coded(n_codes, 2)) > 0.95


def test_each_repeated_category_has_an_indicator():
    X, y = coded(300, 1)
    assert EvidentialKNN().fit(X[["code"]], y).score(X[["code"]], y) > 0.95


def test_many_categories_that_say_nothing_give_no_confidence_in_any_row_order():
    X, _ = coded(300, 1)
    y = np.random.default_rng(3).integers(2, size=len(X))
    said = RidgeBayes().fit(X, y).predict_proba(coded(300, 2)[0])
    assert np.abs(said - 0.5).mean() < 0.05
    assert_allclose(RidgeBayes().fit(X[::-1], y[::-1]).predict_proba(coded(300, 2)[0]), said)


def test_class_shares_hold_out_whole_people():
    X, y = coded(300, 1)
    table = Table.of(X)
    table = Table(table.attributes, table.values, groups=np.arange(len(X)) // 8)
    assert np.ptp(ClassShares(table, y).training(table).values[:, -1]) == 0


@each_way
@pytest.mark.parametrize("before", [[], [FunctionTransformer()]])
def test_a_selector_finds_the_users_text(error, before):
    text = make_column_transformer((OneHotEncoder(), make_column_selector(dtype_include=object)))
    model = make_pipeline(*before, text, LogisticRegression())
    assert error(model, CLINIC.astype({"age": object}), Y) == 0


def test_a_column_transformer_sees_the_users_frame():
    days = pd.to_datetime(["2020-01-01 10:00:00.25", None, "2021-06-01 00:00:00.00"])
    X = pd.DataFrame(
        {
            "object": pd.Series(["a", np.nan, "b"], dtype=object),
            "str": ["a", None, "b"],
            "text": ["1.5", "2", None],
            "bool": [True, False, True],
            "boolean": pd.array([True, None, False]),
            "flags": [True, np.nan, False],
            "int": np.array([1, 2, 3], np.int8),
            "Int64": pd.array([1, None, 3]),
            "single": np.array([1.5, np.nan, 3], np.float32),
            "date": days,
            "zoned": days.tz_localize("Europe/Warsaw"),
            "month": days.to_period("M"),
            "stay": days - days[0],
            "category": pd.Categorical(["b", "a", None], ["b", "a"], ordered=True),
        }
    )
    model = make_pipeline(make_column_transformer(("passthrough", ["int"])), LogisticRegression())
    fitted = AnyClassifier(model, Table.of(X), np.array([0, 1, 0]), 2, 0)
    assert_frame_equal(fitted.input(Table.of(X)), X)
    query = Table.of(X.assign(int=[1.5, 300, 2], bool=[True, None, False])).conform(Table.of(X))
    assert fitted.input(query)["int"].tolist() == [1.5, 300, 2]
    assert fitted.input(query)["bool"].isna().tolist() == [False, True, False]


class Booster(LogisticRegression):
    """Refuses what XGBoost and LightGBM refuse."""

    def fit(self, X, y):
        assert not re.search(r'[\[\]<{}":,]', "".join(X.columns))
        assert set(y) == {0, 1}
        return super().fit(X, y)


class Cat(ClassifierMixin, BaseEstimator):
    """Like CatBoost, it copies its parameters, and takes declared categories without NaN."""

    def __init__(self, cat_features=None):
        self.cat_features = cat_features and list(cat_features)

    def fit(self, X, y):
        self.model_ = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
        self.classes_ = self.model_.fit(self._categories(X), y).classes_
        return self

    def predict(self, X):
        return self.model_.predict(self._categories(X))

    def _categories(self, X):
        categories = X.iloc[:, list(self.cat_features)]
        assert all(isinstance(value, str) for value in categories.to_numpy().ravel())
        return categories


@each_way
@pytest.mark.parametrize(
    "model",
    [Booster(), GridSearchCV(Booster(), {"C": [1, 9]}, cv=2), Cat(), Cat(["age", "elsewhere"])],
    ids=["booster", "search", "categories", "named categories"],
)
def test_boosting_libraries_get_what_they_take(error, model, monkeypatch):
    monkeypatch.setattr(Booster, "__module__", "xgboost.sklearn")
    monkeypatch.setattr(Cat, "__module__", "catboost.core")
    X = CLINIC.assign(ward=["a", None, "b", "a", "b"] * 16)
    assert error(model, X, Y) == 0


def test_class_weights_are_found_and_follow_renamed_classes(monkeypatch):
    monkeypatch.setattr(Booster, "__module__", "xgboost.sklearn")
    model = make_pipeline(Booster(class_weight={"well": 20, "absent": 2}))
    assert class_weights_in(model) == [{"well": 20, "absent": 2}]
    assert class_weights_in(LogisticRegression(class_weight="balanced")) == []
    classes, labels = np.unique(Y, return_inverse=True)
    fitted = AnyClassifier(model, Table.of(CLINIC), labels, classes, 0)
    assert class_weights_in(fitted.model) == [{0: 1, 1: 20}]
