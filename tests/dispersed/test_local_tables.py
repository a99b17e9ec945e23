import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError, TablesDisagreeError
from evifuse.sites import check_tables


def clinic(seed, n=60):
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.5
    return pd.DataFrame(
        {
            "chol": rng.normal(180 + 60 * ill, 20),
            "smoker": np.where(rng.random(n) < 0.3 + 0.4 * ill, "yes", "no"),
            "ward": rng.integers(1, 4, n).astype(str),
            "class": np.where(ill, "ill", "well"),
        }
    )


def fit(*tables, **options):
    return DispersedClassifier(random_state=0).fit_tables(tables, "class", **options)


def test_spellings_are_matched_and_reported():
    other = clinic(1)
    loud = other.assign(smoker=other["smoker"].str.upper(), ward=other["ward"] + ".0")
    loud = loud.assign(**{"class": other["class"].str.title()}).rename(columns=str.upper)
    model = fit(clinic(0), loud)
    assert_allclose(model.predict_proba(clinic(2)), fit(clinic(0), other).predict_proba(clinic(2)))
    assert model.classes_.tolist() == ["ill", "well"]
    assert "'Ill' is matched to 'ill'" in model.alignment_[1]


def test_genotypes_stay_apart():
    full = pd.DataFrame({"gene": ["AA", "Aa", "aa"] * 5, "class": ["p", "q", "r"] * 5})
    partial = pd.DataFrame({"gene": ["AA", "BB"] * 5, "class": ["p", "q"] * 5})
    explained = fit(full, partial).explain(full[:3])
    assert explained["prediction"].tolist() == ["p", "q", "r"]
    assert explained["vote:table_2"].tolist() == ["p", "", ""]


@pytest.mark.parametrize(
    ("column", "change", "message"),
    [
        ("class", lambda c: (c == "ill").astype(int), "share no class"),
        ("chol", lambda c: c / 38.67, "column 'chol'.*numbers from"),
        ("chol", lambda c: np.where(c > 200, "high", "low"), "column 'chol'.*categories"),
        ("smoker", lambda c: c.str[0], "column 'smoker'.*'n', 'y'"),
    ],
)
def test_tables_that_disagree_are_refused_unless_accepted(column, change, message):
    other = clinic(1)
    other[column] = change(other[column])
    with pytest.raises(InputError, match=f"{message}.*Recode.*accept=\\['{column}'\\]"):
        fit(clinic(0), other)
    assert len(fit(clinic(0), other, accept=[column]).predict(other)) == 60


def test_odd_tables_and_queries():
    rare = clinic(1).assign(smoker=None, extra=np.nan)
    rare.loc[0, ["chol", "class"]] = 420, "rare"
    rare.loc[1, "class"] = None
    model = fit(clinic(0), rare, clinic(2).query("`class` == 'well'"))
    query = pd.DataFrame(
        {"CHOL": [170, 250, np.nan], "ward": ["9", None, "9"], "new": 1}, index=list("abc")
    )
    explained = model.explain(query)
    assert explained["prediction"][["a", "b"]].tolist() == ["well", "ill"]
    assert explained.loc["c", "tables"] == 0
    assert explained.loc["c", "tied_with"] == "ill|rare"
    assert "abstains on the classes 'rare'" in model.alignment_[0]


def test_a_nearly_empty_row_does_not_change_the_error():
    train, test = clinic(0, 200), clinic(1, 8000)
    padded = pd.concat([train, pd.DataFrame({"smoker": ["no"], "class": ["ill"]})])
    models = [DispersedClassifier(random_state=seed) for seed in range(8)]  # a row moves the folds
    errors = [
        np.mean([1 - m.fit_tables([table], "class").score(test, test["class"]) for m in models])
        for table in (train, padded)
    ]
    assert errors[1] == pytest.approx(errors[0], abs=0.005)


def test_small_tables_from_one_population_are_seldom_refused():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(60):
        frames = (pd.DataFrame(rng.normal(10, 1, (15, 13))).add_prefix("x") for _ in range(3))
        tables = {str(i): own.assign(y=np.arange(15) % 2) for i, own in enumerate(frames)}
        try:
            check_tables(tables, "y", ())
        except TablesDisagreeError:
            refused += 1
    assert refused <= 1
