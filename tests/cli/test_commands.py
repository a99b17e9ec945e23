import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evifuse.datasets import load_dataset

NASTY = ["<b>", "a_b & c%", "$x$", "=1+1"]


def table(printed):
    return pd.read_csv(io.StringIO(printed.out), dtype=str, keep_default_na=False)


def test_help_imports_nothing_heavy(run_module):
    imported = run_module("evifuse", "--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert not re.search(r"\b(keras|jax|numba|pandas|sklearn)\b", imported)


def test_predict_keeps_labels_and_reports(cli, wine):
    printed = cli("predict query.csv --tables a.csv b.csv --target kind")
    assert (table(printed)["prediction"] == wine["kind"].to_numpy()).mean() > 0.9
    assert {"support", "tied_with", "vote:a", "score:b"} <= set(table(printed))
    assert "b: 70 rows; 11 columns, 6 shared" in printed.err


def test_names_and_manifests_serve_as_files(cli, wine, workspace):
    expected = cli("predict query.csv --tables a.csv b.csv --target kind").out
    for name in "ab":
        cli(f"data add {name}.csv --target kind")
        (workspace / f"{name}.csv").unlink()
    assert cli("predict query.csv --tables a my_data/b.yaml").out == expected
    assert len(table(cli("predict a --tables b"))) == 60
    assert re.search(r"^a +8 attributes", cli("data list").out, re.MULTILINE)


def test_a_manifest_renames_recodes_and_rescales(cli, workspace):
    (workspace / "t.csv").write_text("c,s,y\n2,no,1\n3,M,0\n4,M,\n")
    assert "without a class: 1" in cli("data add t.csv --target y").err
    manifest = workspace / "my_data/t.yaml"
    edits = {
        "name: c,": "name: c, rename: chol, scale: 10,",
        "name: y,": "name: y, recode: {1: yes, 0: no},",
    }
    for old, new in edits.items():
        manifest.write_text(manifest.read_text().replace(old, new))
    data = load_dataset("t")
    assert (data.X["chol"].tolist(), data.y.tolist()) == ([20, 30], ["yes", "no"])
    for line in ("data add t.csv --target y", "data add t.csv --target y --name iris --replace"):
        with pytest.raises(SystemExit, match="already a data set"):
            cli(line)
    assert "chol" in load_dataset("t").X
    cli("data add t.csv --target y --replace")
    assert "c" in load_dataset("t").X


def test_a_query_without_header_or_class(cli, workspace):
    (workspace / "t.data").write_text("p,1,9\np,2,8\nq,9,1\nq,8,2\n")
    (workspace / "q.data").write_text("9,1\n1,9\n")
    assert table(cli("predict q.data --tables t.data --target first"))["prediction"].tolist() == [
        "q",
        "p",
    ]


@pytest.mark.parametrize("command", ["data add t.csv", "predict q.csv --tables t.csv"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,kind\n1,p\n2,q\n", "unknown column 'y'"),
        ("a,y\n" + "".join(f"1,{i / 7}\n" for i in range(30)), "continuous"),
        ("a,y\n1,p\n2,p\n", "one class only"),
        ("a,b,y\n1,2,p\n2,q\n3,4,q\n", "line 3"),
        ("", "empty"),
    ],
)
def test_bad_files_get_one_line_and_leave_nothing(cli, workspace, command, content, message):
    (workspace / "t.csv").write_text(content)
    (workspace / "q.csv").write_text("a\n1\n")
    with pytest.raises(SystemExit, match=f"^error: [^\n]*{message}[^\n]*$"):
        cli(f"{command} --target y")
    assert {path.name for path in workspace.iterdir()} == {"t.csv", "q.csv"}


def test_a_query_that_shares_no_column(cli, wine, workspace):
    (workspace / "other.csv").write_text("u,v\n1,2\n")
    with pytest.raises(SystemExit, match=r"other\.csv: it shares no column"):
        cli("predict other.csv --tables a.csv --target kind")


def test_compare_keeps_text_as_text(workspace, run_module):
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=80)
    frame = pd.DataFrame({name: rng.normal(labels, 0.5) for name in NASTY})
    frame.assign(y=np.array(NASTY)[labels]).to_csv("t.csv", index=False)
    (workspace / "mine.py").write_text(
        "import numpy as np\ndef _top(p):\n    return np.nanmax(p, axis=1)"
    )
    run_module(
        "evifuse",
        "compare",
        "t.csv",
        "--target=y",
        "--out=out",
        "--method=mine.py:_top",
        "--quick",
        "--jobs=1",
    )
    page = (workspace / "out/report.html").read_text("utf-8")
    assert "<th>&lt;b&gt;</th>" in page
    assert "_top" in page
    assert 'alt="Reliability diagram' in page
    assert not re.search(r"<script|<link|(src|href)=.https?:", page)
    latex = (workspace / "out/results/confusion.tex").read_text()
    assert all(text in latex for text in (r"a\_b \& c\%", r"\$x\$"))
    assert "'=1+1" in pd.read_csv(workspace / "out/results/confusion.csv")["true"].tolist()


def test_fusing_score_files_is_predicting(cli, wine, workspace):
    respelled = wine.drop(columns="kind").iloc[:, ::-1].rename(columns=str.upper)
    respelled.to_csv("same.csv", sep=";", decimal=",", encoding="utf-16")
    cli("score query.csv --table a.csv --target kind --out a.scores")
    assert (
        "not anonymisation" in cli("score query.csv --table b.csv --target kind --out b.scores").err
    )
    predicted = table(cli("predict query.csv --tables a.csv b.csv --target kind"))
    assert table(cli("fuse a.scores b.scores")).equals(predicted.drop(columns="column_1"))

    wine.drop(columns="kind").to_csv("query.csv", index=False)
    respelled.to_csv("same.csv", sep=";", decimal=",", encoding="utf-16", index=False)
    cli("score query.csv --table a.csv --target kind --out a.scores")
    cli("score same.csv --table b.csv --target kind --out b.scores")
    assert len(table(cli("fuse a.scores b.scores"))) == len(wine)
    respelled[::-1].to_csv("other.csv", index=False)
    cli("score other.csv --table b.csv --target kind --out other.scores")
    (workspace / "cut.scores").write_bytes((workspace / "b.scores").read_bytes()[:-40])
    for second, message in (
        ("other", "different queries"),
        ("cut", "damaged"),
        ("a", "two score files"),
    ):
        with pytest.raises(SystemExit, match=message):
            cli(f"fuse a.scores {second}.scores")


def test_a_score_file_holds_nothing_for_each_training_row(cli, wine):
    cli("score query.csv --table a.csv --target kind --out a.scores")
    with np.load("a.scores") as archive:
        assert not [name for name in archive if 60 in archive[name].shape]
        assert archive["header"].size < 2000


def test_version_1_files_still_open(cli):
    stored = Path(__file__).parents[1] / "version_1"
    printed = table(cli("fuse", stored / "north.scores"))
    assert printed["prediction"].tolist() == ["well", "ill", "ill", "well"]
    assert load_dataset(stored / "north.yaml").X.shape == (4, 2)


@pytest.mark.parametrize("command", ["predict query.csv --tables", "compare --out out"])
def test_tables_that_disagree_get_advice_for_the_command_line(cli, wine, command):
    pd.read_csv("a.csv").eval("flavanoids = 1000 * flavanoids").to_csv("a.csv", index=False)
    with pytest.raises(SystemExit, match=r"evifuse data add.*--accept 'flavanoids'$"):
        cli(f"{command} a.csv b.csv --target kind")
    assert not Path("out").exists()


def test_predict_needs_no_study_and_no_driver(wine, run_module):
    line = "predict query.csv --tables a.csv b.csv --target kind --method sum"
    imported = run_module("evifuse", *line.split(), PYTHONPROFILEIMPORTTIME="1").stderr
    assert "evifuse.evaluation.methods" in imported
    assert not re.search(r"evifuse\.(compendium|running|report|tasks\.runner)", imported)


OWN_OBJECT = """
import numpy as np
class Mine:
    def fit_tables(self, tables, target):
        self.classes_ = np.unique(np.concatenate([table[target] for table in tables.values()]))
    def predict_proba(self, X):
        return np.eye(len(self.classes_))[np.zeros(len(X), int)]
def broken(profiles):
    return 1 / 0
"""


def test_an_own_object_predicts_and_a_failure_has_its_traceback(cli, wine, workspace):
    (workspace / "mine.py").write_text(OWN_OBJECT)
    printed = cli("predict query.csv --tables a.csv b.csv --target kind --method mine.py:Mine")
    assert set(table(printed)["prediction"]) == {"+"}
    with pytest.raises(
        SystemExit,
        match=r"(?s)'broken' failed on the data set 'iris'.*mine.py\", line 9, in broken",
    ):
        cli("benchmark iris --method sum,mine.py:broken --out out --quick --jobs 1")
