"""Several rows of one person, few test objects and guessed encodings, through the commands."""

from html import unescape
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.credal_2017.protocol import Trials
from evifuse.compendium.own_data import views
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.sources import ResplitGrid, prepare
from evifuse.datasets import add_dataset, joined, load_dataset, open_sources
from evifuse.evaluation import benchmark
from evifuse.stats import compare_bootstrap, compare_resplits
from evifuse.tasks.runner import Runner

PERSON = np.repeat(np.arange(60), 5)
NUMBERS = np.random.default_rng(0).permutation(9000)[PERSON] + 1000
TEXTS = [f"H{number}" for number in NUMBERS]
NAMINGS = pytest.mark.parametrize(
    ("column", "names", "reading"),
    [
        ("patient_id", NUMBERS, {"ignore": ["patient_id"]}),
        ("hospital_number", NUMBERS, {}),
        ("who", TEXTS, {}),
        ("who", TEXTS, {"ignore": ["who"]}),
    ],
)


def visits(seed=0, **columns):
    """60 patients with 5 nearly equal rows each, and a class that nothing predicts."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(60, 6))[PERSON] + rng.normal(0, 0.05, (300, 6))
    y = rng.permutation(["ill", "well"] * 30)[PERSON]
    return pd.DataFrame(values.round(3), columns=list("abcdef")).assign(**columns, y=y)


def separable(n, seed):
    y = np.arange(n) % 2
    values = np.random.default_rng(seed).normal(10 * y[:, None], size=(n, 5))
    return pd.DataFrame(values.round(3), columns=list("abcde")).assign(y=y)


def people_in(groups):
    return pd.factorize(groups)[0].tolist()


@NAMINGS
def test_any_column_that_names_people_groups_the_rows(workspace, column, names, reading):
    frame = visits(**{column: names})
    frame.to_csv("visits.csv", index=False)
    add_dataset("visits.csv", "y", name="added", **reading)
    for data in (*open_sources(["visits.csv", frame], "y", reading), load_dataset("added")):
        assert people_in(data.groups) == people_in(joined([data]).groups) == PERSON.tolist()
        assert (column in data.X) == (not reading)


@pytest.mark.parametrize("reading", [{}, {"ignore": ["who"]}])
def test_people_with_one_row_in_each_table_are_found(reading):
    frame = visits(who=NUMBERS)
    data = joined(open_sources([frame[:150][i::5] for i in range(5)], "y", reading))
    assert people_in(data.groups) == list(range(30)) * 5


def test_a_measurement_or_the_class_under_another_name_groups_nothing():
    rng = np.random.default_rng(0)
    size = rng.normal(100, 15, 300)
    frame = pd.DataFrame(rng.normal(size[:, None], size=(300, 3))).assign(size=size.round())
    frame["y"] = size > 100
    kinds = visits(spelt=PERSON // 5).assign(y=PERSON // 5)
    kinds[list("abcdef")] += 20 * kinds[["y"]].to_numpy()
    found = open_sources([frame, kinds], "y", {"ignore": ["size", "spelt"]})
    assert [data.groups for data in found] == [None, None]


def test_the_papers_data_are_grouped_by_their_identifiers_alone():
    assert [load_dataset(name).visits for name in ("vehicle", "soybean")] == [None, None]


@pytest.mark.parametrize("column", ["patient_id", "hospital_number"])
def test_the_papers_studies_hold_out_whole_people(cli, workspace, column):
    visits(**{column: NUMBERS}).to_csv("visits.csv", index=False)
    cli("data add visits.csv --target y")
    for trial in Trials(datasets=["visits"], repeats=2).trials():
        train, test = trial.rows()
        assert set(PERSON[train]).isdisjoint(PERSON[test])
    cli("reproduce dispersed/table_3 --quick --jobs 1 -p datasets visits --out out")
    errors = pd.concat(map(pd.read_csv, Path("out").rglob("*.csv")))["e_one"].dropna()
    assert 0.3 < errors.mean() < 0.7


@pytest.mark.parametrize(
    ("column", "option"), [("patient_id", "--ignore patient_id"), ("hospital_number", "")]
)
def test_compare_holds_out_whole_people_and_counts_them(cli, workspace, column, option):
    visits(**{column: NUMBERS}).to_csv("visits.csv", index=False)
    cli(
        f"compare visits.csv --target y --out out --jobs 1 -p methods default -p repeats 4 {option}"
    )
    assert pd.read_csv(next(Path("out").rglob("comparison.csv")))["error"].between(0.3, 0.7).all()
    found = pd.read_csv(next(Path("out").rglob("sensitivity.csv")))
    assert set(found["objects"]) == {30}
    assert (found["high"] - found["low"]).min() > 0.25
    assert f"{column!r} are nearly equal" in unescape(Path("out/report.html").read_text("utf-8"))


@NAMINGS
def test_predict_is_unsure_of_new_people(cli, workspace, column, names, reading):
    visits(**{column: names}).to_csv("visits.csv", index=False)
    visits(1, **{column: names[::-1]}).drop(columns="y").to_csv("new.csv", index=False)
    option = f"--ignore {column}" if reading else ""
    said = pd.read_csv(
        StringIO(cli(f"predict new.csv --tables visits.csv --target y {option}").out)
    )
    assert (said["p:ill"] - 0.5).abs().mean() < 0.15  # it is 0.3 if rows are held out singly
    assert said["p:ill"].between(0.1, 0.9).all()


@NAMINGS
def test_the_test_objects_are_counted_as_people(workspace, column, names, reading):
    frame = visits(**{column: names})
    frame[:200].to_csv("train.csv", index=False)
    frame[200:].to_csv("test.csv", index=False)
    grid = ResplitGrid(files=["train.csv"], target="y", test="test.csv", reading=reading)
    assert len(prepare(grid).people) == 20


def test_thirty_objects_without_an_error_leave_doubt(cli, workspace):
    separable(100, 0).to_csv("train.csv", index=False)
    separable(30, 1).assign(note="café").to_csv("test.csv", index=False, encoding="cp1252")
    cli("compare train.csv --target y --test test.csv --out out --jobs 1 -p methods default")
    table = pd.read_csv(next(Path("out").rglob("comparison.csv")))
    assert set(table["error"]) == set(table["error_low"].round(9)) == {0}
    assert table["error_high"].between(0.11, 0.12).all()
    assert table[["auc_low", "balanced_accuracy_low"]].stack().between(0.88, 0.89).all()
    tests = pd.read_csv(next(Path("out").rglob("tests.csv")))
    assert (tests["low"] < -0.1).all()
    assert (tests["high"] > 0.1).all()
    page = Path("out/report.html").read_text("utf-8")
    assert "test.csv, the test file: 30 rows with a class; " in page
    assert "test.csv" in set(pd.read_csv("out/results/columns.csv")["file"])


def test_the_summary_shows_the_interval_that_is_tested(workspace):
    grid = ResplitGrid(files=["iris"], methods="default,vote", repeats=3)
    findings = Findings.of(prepare(grid), grid, Runner(1))
    cells = views.summary_view(findings).cells
    assert cells.index[cells["error"].str.contains("[", regex=False)].tolist() == [findings.best]
    assert cells["difference"].drop(findings.best).str.contains("[-", regex=False).all()


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("compare", [compare_bootstrap, lambda s: compare_resplits(s, 0.3)])
def test_a_difference_leaves_out_zero_exactly_if_holm_says_so(compare, seed):
    result = compare(pd.DataFrame(np.random.default_rng(seed).normal(range(9), size=(20, 9))))
    for other in range(9):
        found = result.differences(other)
        is_clear = result.holm[other].drop(other) < 0.05
        assert (found["low"] * found["high"] > 0).tolist() == is_clear.tolist()


def test_a_benchmark_without_an_error_leaves_doubt():
    result = benchmark(separable(30, 0), ["sum"], target="y", layouts=["paper"], jobs=1)
    row = result.summary().iloc[0]
    assert (row["error"], row["error_high"]) == pytest.approx((0, 0.114), abs=0.001)


def test_score_and_fuse_name_a_guessed_encoding(cli, workspace):
    separable(40, 0).to_csv("table.csv", index=False)
    separable(10, 1).assign(note="café").to_csv("new.csv", index=False, encoding="cp1252")
    predicted = cli("predict new.csv --tables table.csv --target y").err
    note = predicted.partition("The query: ")[2].splitlines()[0]
    assert "1252" in note
    assert note in cli("score new.csv --table table.csv --target y --out t.scores").err
    assert note in cli("fuse t.scores --truth new.csv").err


def test_tables_and_queries_of_other_people_do_not_disagree(cli, workspace):
    frame = visits(who=TEXTS)
    for i, name in enumerate(["north", "south", "new"]):
        frame[100 * i : 100 * i + 100].to_csv(f"{name}.csv", index=False)
    said = cli("predict new.csv --tables north.csv south.csv --target y").out
    assert pd.read_csv(StringIO(said))["p:ill"].between(0.1, 0.9).all()
    assert len(prepare(ResplitGrid(files=["north.csv", "south.csv"], target="y")).people) == 40


def test_a_method_that_decides_by_itself_is_told_the_people(cli, workspace):
    visits(patient_id=NUMBERS).to_csv("visits.csv", index=False)
    visits(1).drop(columns="y").to_csv("new.csv", index=False)
    Path("own.py").write_text(
        "from evifuse.dispersed import DispersedClassifier\n"
        "class Own(DispersedClassifier):\n"
        "    def predict(self, X): return super().predict(X)\n"
    )
    said = cli("predict new.csv --tables visits.csv --target y --method own.py:Own").out
    assert pd.read_csv(StringIO(said))["p:ill"].between(0.1, 0.9).all()
