import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def predict(cli):
    def run(table, query, options=""):
        Path("t.csv").write_text(table)
        Path("q.csv").write_text(query)
        printed = cli(f"predict q.csv --tables t.csv --target y {options}").out
        return pd.read_csv(io.StringIO(printed), dtype=str)["prediction"].tolist()

    return run


def rows(header, *patterns):
    return "\n".join([header, *(p.format(i) for p in patterns for i in range(10))])


def test_the_tables_decimal_mark_settles_the_query(predict):
    table = rows("a;b;y", "2.10{};6,5;high", "2,{};6,5;low")
    assert predict(table, "a;b\n2.105;6") == ["high"]
    assert predict(table, "a,b\n2.105,6") == ["low"]


def test_the_tables_date_format_settles_the_query(predict):
    table = rows("day,y", "2{}/02/2020,winter", "1{}/08/2020,summer")
    assert predict(table, "day\n02/08/2020\n08/02/2020") == ["summer", "winter"]


def test_a_manifests_missing_code_holds_for_the_query(cli):
    Path("t.csv").write_text(rows("a,b,y", "{0},{0},low", "2{0},2{0},high", "-9,2{},high"))
    Path("q.csv").write_text("a\n-9\n")
    cli("data add t.csv --target y --missing=-9")
    assert "No table has evidence for 1" in cli("predict q.csv --tables t").err


AGES = rows("age,sex,y", "2{},f,young", "6{},m,old")


@pytest.mark.parametrize(
    ("query", "column"), [(rows("age,sex", "30{},f"), "age"), (rows("age,sex", "2{},w"), "sex")]
)
def test_a_column_that_the_tables_do_not_know_is_refused(predict, cli, query, column):
    with pytest.raises(SystemExit, match=f"query and the tables disagree.*--accept '{column}'"):
        predict(AGES, query)
    with pytest.raises(SystemExit, match="disagree"):
        cli("score q.csv --table t.csv --target y --out t.scores")
    assert predict(AGES, query, f"--accept {column}") == ["young"] * 10


def test_an_odd_row_is_no_reason_to_refuse(predict):
    assert len(predict(AGES, "age,sex\n300,w")) == 1
    assert len(predict(AGES, rows("age,sex", "2{},f") + "\n300,w")) == 11


def test_only_an_accepted_column_may_hold_words(predict):
    with pytest.raises(SystemExit, match="'old' is not a number"):
        predict(AGES, "age,sex\nold,m", "--accept sex")
    assert predict(AGES, "age,sex\nold,m", "--accept age") == ["old"]


def test_a_row_of_totals_is_no_object(predict):
    assert predict(AGES, "age,sex\n21,f\n62,m\n83,Total") == ["young", "old"]


def test_a_far_date(predict):
    table = rows("left,y", "9999-12-31,stays", "201{}-01-01,gone")
    assert predict(table, "left\n9999-12-31\n2015-06-06") == ["stays", "gone"]


def test_a_hundred_coded_classes(cli):
    pd.DataFrame({"x": 1.5, "y": np.arange(2000) % 100}).to_csv("t.csv", index=False)
    assert "and 90 more" in cli("data add t.csv --target y").err


SIDES = "Title\n" + rows("left,right,y", "2{0},1{0},L", "1{0},2{0},R")


@pytest.mark.parametrize(
    "query",
    ["right,left\n12,22\n22,12", "22,12\n12,22", "Title\nright,left\n12,22\n22,12"],
)
def test_the_tables_title_rows_are_not_cut_from_the_query(predict, query):
    assert predict(SIDES, query, "--skip-rows 1") == ["L", "R"]


def test_the_tables_sheet_is_not_asked_of_the_query(cli):
    table = pd.read_csv(io.StringIO(AGES))
    with pd.ExcelWriter("t.xlsx") as book:
        table.head(3).to_excel(book, sheet_name="old", index=False)
        table.to_excel(book, sheet_name="data", index=False)
    table.tail(1).to_excel("q.xlsx", index=False)
    assert ",old," in cli("predict q.xlsx --tables t.xlsx --target y --sheet data").out


def test_codes_that_are_shifted_by_one_are_refused(predict, cli):
    table = rows("smoker,y", *["0,well", "1,ill"] * 3)
    with pytest.raises(SystemExit, match="disagree on column 'smoker'"):
        predict(table, rows("smoker", "1", "2"))
    Path("u.csv").write_text(rows("smoker,y", *["1,well", "2,ill"] * 3))
    Path("q.csv").write_text("smoker\n1\n")
    with pytest.raises(SystemExit, match="tables disagree on column 'smoker'"):
        cli("predict q.csv --tables t.csv u.csv --target y")


def test_the_order_of_the_truth_is_checked_under_another_name(cli):
    Path("t.csv").write_text(AGES)
    Path("q.csv").write_text("id,age\nA,22\nB,62\n")
    cli("score q.csv --table t.csv --target y --out t.scores")
    Path("truth.csv").write_text("patient_id,y\nB,old\nA,young\n")
    with pytest.raises(SystemExit, match="put it in their order"):
        cli("fuse t.scores --truth truth.csv")
    Path("truth.csv").write_text("y\nyoung\nold\n")
    assert "not checked" in cli("fuse t.scores --truth truth.csv").err


RULES = """import numpy as np
def logs(profiles): return np.log(profiles + 1).sum(axis=1) - 5
def shares(profiles): return (profiles + 1).prod(axis=1)
def boom(profiles): return profiles[:, 7]
"""


def test_a_rule_may_give_logarithms_or_fail_and_is_never_overwritten(predict, cli):
    Path("r.py").write_text(RULES)
    with pytest.raises(SystemExit, match="the rule boom failed: IndexError"):
        predict(AGES, "age\n40", "--method r.py:boom")
    logs, shares = (
        cli(f"predict q.csv --tables t.csv --target y --method r.py:{name}").out
        for name in ("logs", "shares")
    )
    assert logs == shares
    with pytest.raises(SystemExit, match=r"r\.py"):
        cli("score q.csv --table t.csv --target y --method r.py:logs --out r.py")
    assert Path("r.py").read_text() == RULES
