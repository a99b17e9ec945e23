import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import log_loss

from evifuse.datasets import load_dataset
from evifuse.errors import InputError, TablesDisagreeError
from evifuse.evaluation import benchmark
from evifuse.federated import FederatedClassifier
from evifuse.local import RidgeBayes


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def marks(rng, n, share=0.5):
    ill = rng.random(n) < share
    frame = pd.DataFrame(rng.normal(size=(n, 3)) + ill[:, None], columns=["a", "b", "c"])
    return frame.assign(y=np.where(ill, "ill", "well"))


def halves(frame):
    return {"north": frame[::2], "south": frame[1::2]}


def test_tables_with_other_columns_and_classes_give_one_good_model():
    wine = load_dataset("wine")
    rows = wine.X.assign(y=wine.y).sample(frac=1, random_state=0)
    tables = [
        rows[:60].iloc[:, 4:],
        rows[60:120].query("y != '3'").drop(columns=["hue", "proline"]),
    ]
    model = FederatedClassifier().fit_tables(tables, "y")
    assert model.score(rows[120:], rows["y"][120:]) > 0.93
    assert "it lacks '3'" in model.alignment_[1]
    turned = FederatedClassifier().fit_tables([t.iloc[::-1, ::-1] for t in tables[::-1]], "y")
    assert_allclose(turned.predict_proba(rows), model.predict_proba(rows), atol=1e-7)


def test_a_row_with_missing_values_is_answered_alike_alone_and_among_others(rng):
    model = FederatedClassifier().fit_tables(halves(marks(rng, 200)), "y")
    query = marks(rng, 12).drop(columns="y").mask(rng.random((12, 3)) < 0.4)
    query.iloc[0] = np.nan
    for one in (model, pickle.loads(pickle.dumps(model.adapt(marks(rng, 50), "y")))):
        alone = np.vstack([one.predict_proba(query[i : i + 1]) for i in range(12)])
        assert_allclose(one.predict_proba(query), alone, atol=1e-9)
    assert_allclose(model.predict_proba(query)[0], model.joint_.prior)


def test_an_extreme_value_is_clipped_and_marked(rng):
    values = np.r_[rng.uniform(70, 125, 300), rng.uniform(140, 250, 100)].round()
    rows = pd.DataFrame({"glucose": values, "age": rng.integers(20, 80, 400)})
    tables = halves(rows.assign(y=["well"] * 300 + ["ill"] * 100))
    query = pd.DataFrame({"glucose": [100, 400, 450, 600, 2500, 12.5, 9999], "age": 50})
    joint = FederatedClassifier().fit_tables(tables, "y")
    for model in (joint, joint.adapt(tables["north"], "y")):
        found = model.explain(query)
        assert found["prediction"][0] == "well"
        assert found["p:ill"][1:5].min() > 0.9
        assert found["outside"].tolist() == ["", *["glucose"] * 5, ""]
        assert found["taken_as_missing"].tolist() == [""] * 6 + ["glucose"]


def test_other_units_codes_and_swapped_labels_are_refused_by_the_sites_name():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    tables = {name: X.assign(y=y)[i::3] for i, name in enumerate(["north", "east", "south"])}
    south = tables["south"]
    for column, values in (("mean area", south["mean area"] * 10), ("y", 1 - y), ("y", y + 1)):
        odd = tables | {"south": south.assign(**{column: values})}
        with pytest.raises(TablesDisagreeError, match="'south'"):
            FederatedClassifier().fit_tables(odd, "y")
        FederatedClassifier().fit_tables(odd, "y", accept=[column])


@pytest.mark.parametrize("groups", ["patient", None])
def test_repeated_visits_make_no_model_sure_of_a_random_class(rng, groups):
    rows = np.repeat(rng.normal(size=(120, 6)), 5, axis=0) + rng.normal(0, 0.05, (600, 6))
    people = {"y": rng.permutation(120) % 2, "patient": rng.permutation(120)}
    rows = pd.DataFrame(rows).add_prefix("x").assign(**{k: v.repeat(5) for k, v in people.items()})
    joint = FederatedClassifier().fit_tables([rows[:300], rows[300:]], "y", groups=groups)
    query = pd.DataFrame(rng.normal(size=(300, 6))).add_prefix("x")
    for model in (joint, joint.adapt(rows[:300], "y")):
        assert np.quantile(model.predict_proba(query).max(axis=1), 0.95) < 0.75


def test_a_rare_illness_is_calibrated_and_its_sets_cover_it(rng):
    model = FederatedClassifier(class_weight="balanced")
    model.fit_tables(halves(marks(rng, 2000, 0.05)), "y")
    test = marks(rng, 8000, 0.05)
    ill, sets = test["y"] == "ill", model.predict_set(test, 0.9)
    assert model.predict_proba(test)[:, 0].mean() == pytest.approx(0.05, abs=0.01)
    assert min(sets[ill, 0].mean(), sets[~ill, 1].mean()) > 0.89


def test_a_class_of_under_five_people_gets_its_share_only(rng):
    rows = marks(rng, 200)
    rows.loc[:2, ["a", "y"]] = 4.0, "rare"
    model = FederatedClassifier().fit_tables(halves(rows), "y")
    assert_allclose(model.predict_proba(rows)[:, 1], 3 / 200)


def test_adapting_learns_a_sites_base_rate_and_beats_the_site_alone(rng):
    losses = []
    for _ in range(4):
        own, test = marks(rng, 60, 0.1), marks(rng, 1000, 0.1)
        joint = FederatedClassifier().fit_tables([own, marks(rng, 600, 0.6)], "y")
        alone = RidgeBayes().fit(own.drop(columns="y"), own["y"])
        models = joint.adapt(own, "y"), joint, alone
        losses.append([log_loss(test["y"], model.predict_proba(test)) for model in models])
    adapted, *others = np.mean(losses, axis=0)
    assert adapted < min(others)


def test_an_adapted_model_can_name_a_class_that_its_site_has_never_seen(rng):
    rows = marks(rng, 400)
    rows.loc[:99, "y"], rows.loc[:99, "a"] = "other", rng.normal(8, 1, 100)
    joint = FederatedClassifier().fit_tables([rows[:300], rows[300:]], "y")
    assert (joint.adapt(rows[300:], "y").predict(rows[:100]) == "other").mean() > 0.8
    with pytest.raises(InputError, match="the classes 'new'"):
        joint.adapt(rows.assign(y="new"), "y")


def test_limits_are_refused():
    wide = pd.DataFrame(np.eye(20, 1001)).assign(y=np.arange(20) % 2)
    with pytest.raises(InputError, match="1,001 encoded columns"):
        FederatedClassifier().fit_tables([wide], "y")
    many = pd.DataFrame({"a": np.arange(2010.0), "y": np.arange(2010) % 201})
    with pytest.raises(InputError, match="201 classes"):
        FederatedClassifier().fit_tables([many], "y")


def test_it_is_a_method_of_the_benchmark_at_cut_and_at_real_sites(rng):
    rows = pd.concat([marks(rng, 150, 0.1).assign(site="a"), marks(rng, 150, 0.9).assign(site="b")])
    found = benchmark(
        [rows], ["federated"], target="y", site="site", layouts=["shifted"], repeats=1, jobs=1
    )
    errors = found.scores.set_index("layout")["error"]
    assert errors["sites"] < 0.15 < errors["shifted"] < 0.35


def test_an_arrays_columns_are_in_the_tables_order(rng):
    rows = marks(rng, 200)[["c", "a", "b", "y"]].assign(a=lambda rows: 50 * rows["a"])
    X = rows.drop(columns="y")
    joint = FederatedClassifier().fit_tables(halves(rows), "y")
    for model in (joint, joint.adapt(rows, "y")):
        assert_allclose(model.predict_proba(X.to_numpy()), model.predict_proba(X))
    unnamed = FederatedClassifier().fit(X.to_numpy(), rows["y"]).adapt(rows, "y")
    assert unnamed.score(X.to_numpy(), rows["y"]) > 0.75


def test_a_flag_that_is_rare_at_each_site_still_counts(rng):
    flag = np.arange(100) < 4
    tables = [
        marks(rng, 100).assign(flag=1 * flag, y=np.where(flag, "ill", "well")) for _ in range(6)
    ]
    query = pd.DataFrame({"flag": [0, 1], "a": 0.5})
    assert FederatedClassifier().fit_tables(tables, "y").predict(query).tolist() == ["well", "ill"]


def test_a_code_in_a_sites_own_table_counts_as_missing(rng):
    rows = marks(rng, 400)
    coded, blank = (rows.assign(a=rows["a"].mask(rows.index < 40, mark)) for mark in (9999, np.nan))
    first, second = (FederatedClassifier().fit_tables(halves(t), "y") for t in (coded, blank))
    assert_allclose(first.predict_proba(rows), second.predict_proba(rows), atol=1e-9)


def test_single_precision_changes_little_even_where_landmarks_crowd(rng, monkeypatch):
    x = rng.normal(size=(12_000, 1))
    y, query = rng.random(12_000) < 1 / (1 + np.exp(-3 * np.sin(2 * x[:, 0]))), x[:500]
    single = FederatedClassifier().fit(x, y).predict_proba(query)
    monkeypatch.setattr("evifuse.federated._ridges._MANY_ROWS", np.inf)
    assert_allclose(single, FederatedClassifier().fit(x, y).predict_proba(query), atol=0.01)
