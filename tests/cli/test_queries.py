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
