"""What a score file must not give away."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import roc_auc_score


@pytest.fixture
def score(cli):
    """The header's description of each column, and the arrays."""

    def run(table, query):
        table.to_csv("t.csv", index=False)
        query.to_csv("q.csv", index=False)
        cli("score q.csv --table t.csv --target y --out t.scores")
        with np.load("t.scores") as archive:
            arrays = dict(archive)
        header = json.loads(arrays["header"].tobytes())
        return {column["name"]: column for column in header["table"]["columns"]}, arrays

    return run


@pytest.fixture
def clinic():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    rows = pd.DataFrame({"fever": rng.normal(37 + 2 * ill), "age": rng.normal(50, 9, 60)}).round(1)
    return rows.assign(cough=rng.choice(["yes", "no"], 60), y=np.where(ill, "ill", "well"))


@pytest.mark.parametrize("n_rows", [1, 4])
def test_nothing_rests_on_under_five_rows(score, clinic, n_rows):
    few = clinic.index < n_rows
    clinic["note"] = np.where(few, "lives with the mayor", "none")
    clinic["remark"] = np.where(few, "is the mayor", "")
    clinic["load"] = np.where(few, 48213.5, np.nan)
    clinic["stays"] = np.where(few, 731, 0)
    columns, arrays = score(clinic, clinic[-2:].drop(columns="y"))
    assert b"mayor" not in arrays["header"].tobytes()
    assert columns["note"]["levels"] == {"none": 60 - n_rows}
    assert columns["stays"]["levels"] == {"0": 60 - n_rows}
    assert columns["stays"]["moments"] == [0, 0]
    assert not {"moments", "root"} & columns["load"].keys()
    assert not any(columns["load"]["class_means"])


def test_five_rows_are_described(score, clinic):
    clinic["ward"] = np.where(clinic.index < 5, "east", "west")
    assert score(clinic, clinic[:2])[0]["ward"]["levels"] == {"east": 5, "west": 55}


def test_only_the_columns_that_were_asked_are_described(score, clinic):
    columns, arrays = score(clinic, clinic[["cough", "fever"]][:3])
    assert list(columns) == ["fever", "cough"] and b"age" not in arrays["header"].tobytes()
    assert arrays["present"].shape == arrays["places"].shape == (3, 2)


def test_a_table_that_is_asked_nothing_describes_nothing_and_abstains(cli, score, clinic):
    assert score(clinic[["age", "y"]], clinic[["fever"]][:3])[0] == {}
    clinic.to_csv("other.csv", index=False)
    cli("score q.csv --table other.csv --target y --out other.scores")
    fused = pd.read_csv(io.StringIO(cli("fuse t.scores other.scores").out))
    assert fused["tables"].tolist() == [1, 1, 1]


@pytest.mark.parametrize("n_rows", [100, 280])
def test_an_outlier_score_does_not_tell_a_tables_own_rows(score, n_rows):
    rows = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "y"})
    rows = rows.sample(2 * n_rows, random_state=0)
    strangeness = score(rows[:n_rows], rows.drop(columns="y"))[1]["strangeness"]
    assert roc_auc_score(np.arange(2 * n_rows) >= n_rows, strangeness) == pytest.approx(
        0.5, abs=0.1
    )
