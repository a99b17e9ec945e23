"""Inputs that invite a confident wrong answer, through the estimator and through the command."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from evifuse.credal import CredalFusion
from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError, TablesDisagreeError
from evifuse.neighbors import GowerKNN


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def by_estimator(tables, query, cli, **options):
    coverage = options.pop("coverage", None)
    return DispersedClassifier(**options).fit_tables(tables, "y").explain(query, coverage=coverage)


def by_command(tables, query, cli, **options):
    for name, table in {**tables, "query": query}.items():
        table.to_csv(f"{name}.csv", index=False)
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    files = " ".join(f"{name}.csv" for name in tables)
    printed = cli(f"predict query.csv --tables {files} --target y {flags}")
    return pd.read_csv(io.StringIO(printed.out), keep_default_na=False)


@pytest.fixture(params=[by_estimator, by_command])
def explained(request, cli):
    return lambda tables, query, **options: request.param(tables, query, cli, **options)


@pytest.fixture
def refusal(explained, capsys):
    def message(tables):
        query = next(iter(tables.values())).drop(columns="y")[:3]
        with pytest.raises((TablesDisagreeError, SystemExit)) as caught:
            explained(tables, query)
        return str(caught.value) + capsys.readouterr().err

    return message


def glucose(rng):
    values = np.r_[rng.uniform(70, 125, 300), rng.uniform(140, 250, 100)].round()
    ages = rng.integers(20, 80, 400)
    return pd.DataFrame({"glucose": values, "age": ages, "y": ["well"] * 300 + ["ill"] * 100})


def rare_illness(rng, n):
    ill = rng.random(n) < 0.05
    marks = pd.DataFrame(rng.normal(size=(n, 3)) + ill[:, None], columns=["a", "b", "c"])
    return marks.assign(y=np.where(ill, "ill", "well"))


def visits(rng, n=60):
    rows = np.repeat(rng.normal(size=(n, 6)), 5, axis=0) + rng.normal(0, 0.05, (5 * n, 6))
    labels = np.repeat(rng.permutation(n) % 2, 5)
    return pd.DataFrame(rows).add_prefix("x").assign(y=labels), np.repeat(rng.permutation(n), 5)


def test_an_extreme_value_is_clipped_and_marked(explained, rng):
    query = pd.DataFrame({"glucose": [100, 400, 450, 600, 2500, 12.5, 9999], "age": 50})
    found = explained({"clinic": glucose(rng)}, query)
    assert found["prediction"].tolist()[:5] == ["well", "ill", "ill", "ill", "ill"]
    assert found["p:ill"][1:5].min() > 0.9
    assert found["outside"].tolist() == ["", *["glucose"] * 5, ""]
    assert found["taken_as_missing"].tolist() == [*[""] * 6, "glucose"]


@pytest.mark.parametrize(
    "model",
    [
        DispersedClassifier(GowerKNN(5), n_tables=1),
        DispersedClassifier(GaussianNB(), n_tables=1),
        CredalFusion(n_partitions=40, random_state=0),
    ],
    ids=repr,
)
def test_every_model_calls_an_extreme_value_ill_and_tells_of_a_code(model, rng):
    table = glucose(rng)
    model.fit(table[["glucose"]], table["y"])
    assert set(model.predict(pd.DataFrame({"glucose": [400, 600, 5000]}))) == {"ill"}
    with pytest.warns(UserWarning, match="'glucose' were taken as missing"):
        model.predict(pd.DataFrame({"glucose": [9999]}))


def test_a_severe_case_far_from_every_table_stays_ill(explained, rng):
    screening = glucose(rng).query("y == 'well'")
    others = pd.DataFrame({"age": rng.integers(20, 80, 400), "y": glucose(rng)["y"]})
    tables = {"clinic": glucose(rng), "screening": screening, "registry": others}
    found = explained(tables, pd.DataFrame({"glucose": [240, 400, 900, 3000], "age": 50}))
    assert set(found["prediction"]) == {"ill"}


def crp(rng, factor=1.0, n=200):
    values = rng.lognormal(1, 1, n)
    return pd.DataFrame({"crp": factor * values, "y": np.where(values > 6, "ill", "well")})


def test_a_skewed_column_in_another_unit_is_refused(refusal, rng):
    assert "'crp'" in refusal({"north": crp(rng), "south": crp(rng, 10)})


def test_a_further_table_hides_no_disagreement(refusal, rng):
    def heights(low, high):
        return pd.DataFrame({"height": rng.uniform(low, high, 100), "y": rng.integers(2, size=100)})

    tables = {"cm": heights(150, 190), "inches": heights(59, 75), "both": heights(50, 200)}
    assert "'height'" in refusal(tables)


@pytest.mark.parametrize("south", [{0: 1, 1: 2}, {0: "benign", 1: "malignant"}], ids=str)
def test_other_codes_for_the_same_classes_are_refused(refusal, south):
    rows = load_breast_cancer(as_frame=True).frame.iloc[:, [0, 1, 4, 7, -1]]
    rows = rows.rename(columns={"target": "y"})
    other = rows[1::2].assign(y=rows["y"].map(south))
    assert "class" in refusal({"north": rows[::2], "south": other})


def test_tables_that_truly_have_other_classes_are_fused(explained):
    rows = load_wine(as_frame=True).frame.rename(columns={"target": "y"})
    tables = {"north": rows[::2].query("y < 2"), "south": rows[1::2].query("y > 0")}
    assert explained(tables, rows.drop(columns="y"))["prediction"].nunique() == 3


def test_swapped_labels_are_refused_by_the_commands_and_outvoted_by_the_estimator(cli, capsys):
    rows = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"})
    tables = {"a": rows[::4], "b": rows[1::4].assign(y=1 - rows["y"]), "c": rows[2::4]}
    query = rows[3::4].drop(columns="y")
    found = by_estimator(tables, query, cli)
    assert (found["prediction"] == rows["y"][3::4]).mean() > 0.85
    for run in (
        lambda: by_command(tables, query, cli),
        lambda: cli("compare a.csv b.csv c.csv --target y --out report"),
    ):
        with pytest.raises(SystemExit) as caught:
            run()
        assert "labels of 'b' seem to be swapped" in str(caught.value) + capsys.readouterr().err


@pytest.mark.parametrize("column", ["patient_id", "hospital_number"])
def test_repeated_visits_give_no_confidence_about_new_patients(explained, column, rng):
    (table, people), (query, _) = visits(rng), visits(rng)
    tables = {"clinic": table.assign(**{column: people + 1000})}
    found = explained(tables, query.drop(columns="y").assign(**{column: people + 1000}))
    assert found["support"].quantile(0.75) < 0.7
    assert found["support"].max() < 0.9


@pytest.mark.parametrize(
    "model",
    [
        DispersedClassifier(n_tables=2, random_state=0),
        DispersedClassifier(GaussianNB(), n_tables=2, random_state=0),
        CredalFusion(n_partitions=60, random_state=0),
    ],
    ids=repr,
)
def test_the_estimators_take_groups(model, rng):
    (table, people), (query, _) = visits(rng), visits(rng)
    model.fit(table.drop(columns="y"), table["y"], groups=people)
    assert np.quantile(model.predict_proba(query.drop(columns="y")).max(axis=1), 0.75) < 0.7


def test_a_set_covers_each_class_and_holds_its_prediction(explained, rng):
    query = rare_illness(rng, 6000)
    tables = {"a": rare_illness(rng, 1500), "b": rare_illness(rng, 1500)}
    found = explained(tables, query.drop(columns="y"), coverage=0.9, class_weight="balanced")
    sets = found["set"].str.split("|")
    covered = pd.Series([label in own for label, own in zip(query["y"], sets, strict=True)])
    assert covered.groupby(query["y"]).mean().min() > 0.87
    assert all(label in own for label, own in zip(found["prediction"], sets, strict=True))


@pytest.mark.parametrize(
    "fusion", [lambda m: DispersedClassifier(m, n_tables=1), CredalFusion], ids=["tables", "credal"]
)
def test_a_wrapped_class_weight_is_calibrated_or_refused(fusion, rng):
    table, query = rare_illness(rng, 2000), rare_illness(rng, 4000).drop(columns="y")
    X, y = table.drop(columns="y"), table["y"]
    model = fusion(LogisticRegression(class_weight="balanced")).fit(X, y)
    assert model.predict_proba(query)[:, 0].mean() == pytest.approx((y == "ill").mean(), abs=0.01)
    with pytest.raises(InputError, match=r"give class_weight=\{'ill': 20\} to the fusion"):
        fusion(LogisticRegression(class_weight={"ill": 20})).fit(X, y)


def test_under_a_rule_a_wrapped_class_weight_takes_effect_and_is_spelt_right(rng):
    table = rare_illness(rng, 2000)

    def called_ill(weights):
        model = DispersedClassifier(LogisticRegression(class_weight=weights), fuser="sum")
        return (model.fit_tables([table], "y").predict(table.drop(columns="y")) == "ill").sum()

    assert called_ill({"ill": 20}) > 5 * called_ill(None)
    with pytest.raises(InputError, match="'il'"):
        called_ill({"il": 20})


def test_random_state_seeds_the_local_models(rng):
    table = rare_illness(rng, 200)
    first, again, other = (
        DispersedClassifier(random_state=seed).fit_tables([table], "y").predict_proba(table[:20])
        for seed in (1, 1, 2)
    )
    assert (first == again).all()
    assert (first != other).any()


def test_credal_fusion_is_sure_just_outside_the_range_and_silent_on_an_empty_row(rng):
    table = glucose(rng)
    model = CredalFusion(n_partitions=40, random_state=0).fit(table[["glucose"]], table["y"])
    outside, empty = model.predict_proba(pd.DataFrame({"glucose": [260, np.nan]}))[:, 0]
    assert outside > 0.95
    assert empty == pytest.approx(0.25, abs=0.15)


def test_a_code_that_few_rows_have_is_no_disagreement(explained, rng):
    few = {"north": [0] * 4, "south": [1, 1, 2, 2, 2]}
    tables = {name: glucose(rng).assign(vessels=pd.Series(own)) for name, own in few.items()}
    assert explained(tables, pd.DataFrame({"glucose": [90]}))["prediction"].tolist() == ["well"]
