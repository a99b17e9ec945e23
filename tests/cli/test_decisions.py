import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, recall_score, roc_auc_score

from evifuse.credal import CredalFusion

TABLES = "--tables 0.csv 1.csv --target y"
RULE = """
import numpy as np
def surest(profiles, tables):
    return np.nan_to_num(profiles[:, np.argmax([table.accuracy for table in tables])])
"""


@pytest.fixture
def truth():
    """One in ten is ill, which only ``marker`` tells."""
    rng = np.random.default_rng(0)
    ill = rng.random(900) < 0.1
    rows = pd.DataFrame({"marker": rng.normal(1.5 * ill), "noise": rng.normal(size=900)}).round(3)
    rows["y"] = np.where(ill, "ill", "well")
    rows[:300].drop(columns="marker").to_csv("0.csv", index=False)
    rows[300:600].to_csv("1.csv", index=False)
    queries = rows[600:].assign(patient_id=[f"{i:04}" for i in range(300)])
    queries.drop(columns="y").to_csv("q.csv", index=False)
    queries[["patient_id", "y"]].to_csv("truth.csv", index=False)
    return queries["y"].to_numpy()


def table(printed):
    return pd.read_csv(io.StringIO(printed.out), dtype={"patient_id": str})


def test_weights_move_the_decision_and_not_the_probabilities(cli, truth):
    plain = table(cli(f"predict q.csv {TABLES} --coverage 0.9 --explain"))
    balanced, by_name = (
        table(cli(f"predict q.csv {TABLES} --class-weight {w}"))
        for w in ("balanced", "ill=4,well=1")
    )
    assert balanced["p:ill"].equals(plain["p:ill"])
    assert ((by_name["prediction"] == "ill") == (plain["p:ill"] > 0.2)).all()
    found = [recall_score(truth, one["prediction"], pos_label="ill") for one in (plain, balanced)]
    assert found[0] < 0.5 < found[1]
    assert ((plain["set"] == "ill|well") == plain["p:ill"].between(0.1, 0.9)).all()
    assert plain["patient_id"][7] == "0007"
    assert plain.loc[plain["p:ill"].idxmax(), "moved_by"].split("|")[0] == "marker"
    with pytest.raises(SystemExit, match="unknown class to weigh 'sick'"):
        cli(f"predict q.csv {TABLES} --class-weight sick=2")


@pytest.mark.parametrize(
    ("method", "members", "fields"),
    [
        ("default", {"strangeness", "present"}, []),
        ("vote", set(), []),
        ("evidence", set(), [b"templates"]),
        ("mine.py:surest", set(), [b"held_out"]),
    ],
)
def test_a_score_file_holds_what_its_method_needs_and_fuses_as_predict(
    cli, truth, method, members, fields
):
    Path("mine.py").write_text(RULE)
    for name in "01":
        cli(f"score q.csv --table {name}.csv --target y --method {method} --out {name}.scores")
    with np.load("0.scores") as archive:
        assert set(archive) == {"header", "scores", "asked", "places", *members}
        assert [
            f for f in (b"templates", b"held_out") if f in archive["header"].tobytes()
        ] == fields
    options = f"--method {method} --class-weight ill=2 --coverage 0.8"
    predicted = table(cli(f"predict q.csv {TABLES} {options}")).drop(columns="patient_id")
    assert table(cli(f"fuse 0.scores 1.scores {options}")).equals(predicted)
    with pytest.raises(SystemExit, match="score it again with --method"):
        cli(f"fuse 0.scores 1.scores --method {'sum' if method == 'default' else 'default'}")
    if method.startswith("mine"):
        assert (predicted["vote:1"] == "ill").equals(predicted["p:ill"] > 0.5)
        with pytest.raises(SystemExit, match="name the method"):
            cli("fuse 0.scores 1.scores")


def test_the_truth_scores_the_fusion_and_each_table(cli, truth):
    for name in "01":
        cli(f"score q.csv --table {name}.csv --target y --out {name}.scores")
    said = table(cli("fuse 0.scores 1.scores"))
    judged = table(cli("fuse 0.scores 1.scores --truth truth.csv")).set_index("source")
    expected = [
        (said["prediction"] != truth).mean(),
        roc_auc_score(truth == "ill", said["p:ill"]),
        log_loss(truth == "ill", said["p:ill"]),
    ]
    assert judged.loc["fused", ["error", "auc", "log_loss"]].tolist() == pytest.approx(
        expected, abs=1e-3
    )
    assert judged["auc"]["0 alone"] < 0.65 < judged["auc"]["1 alone"]
    pd.read_csv("truth.csv", dtype=str)[::-1].to_csv("truth.csv", index=False)
    with pytest.raises(SystemExit, match="put it in their order"):
        cli("fuse 0.scores 1.scores --truth truth.csv")


def test_credal_learns_from_the_rows_without_a_class(cli, truth, monkeypatch):
    rows, sizes, apart = pd.read_csv("1.csv"), [], CredalFusion._apart
    rows.assign(y=rows["y"][:100]).to_csv("1.csv", index=False)
    monkeypatch.setattr(
        CredalFusion, "_apart", lambda *a: sizes.append((len(a[1]), len(a[3]))) or apart(*a)
    )
    said = table(cli("predict q.csv --tables 1.csv --target y --method credal"))
    assert sizes == [(100, 200)]
    assert roc_auc_score(truth == "ill", said["p:ill"]) > 0.7
