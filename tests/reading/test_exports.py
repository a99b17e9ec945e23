"""Files as other programs, and hands, leave them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.own_data.sources import ResplitGrid, prepare
from evifuse.datasets import open_sources, read_table
from evifuse.dispersed import DispersedClassifier
from evifuse.errors import InputError

rng = np.random.default_rng(0)
TABLE = pd.DataFrame({"x": rng.normal(size=60).round(3), "y": ["a", "b"] * 30})


def read(text, **options):
    Path("t.csv").write_text(text)
    return read_table("t.csv", **options)


def test_the_index_of_a_filtered_frame_is_no_attribute():
    assert list(read(TABLE.sample(45, random_state=0).to_csv())) == ["x", "y"]
    assert list(read(TABLE[["x"]].to_csv())) == ["x"]


@pytest.mark.parametrize(
    ("name", "options"),
    [("patient", {}), ("USUBJID", {}), ("NHS number", {}), ("mouse", {"identifier": ["mouse"]})],
)
def test_who_is_visited_is_an_identifier(name, options):
    TABLE.assign(**{name: np.arange(60) // 4 * 7}).to_csv("t.csv", index=False)
    (data,) = open_sources(["t.csv"], "y", options)
    assert (list(data.X), list(data.ids)) == (["x"], [name])


def test_a_few_subjects_are_categories():
    assert "subject" in read(TABLE.assign(subject=["art", "law", "maths"] * 20).to_csv(index=False))


@pytest.mark.parametrize("table", [TABLE, TABLE.assign(x=["p", "q", "r"] * 20)])
def test_joined_files_read_as_one(table):
    joined = read(table[:25].to_csv(index=False) + table[25:].to_csv(index=False), target="y")
    assert joined.equals(read(table.to_csv(index=False), target="y"))


def test_a_title_with_commas_is_no_header():
    text = TABLE.rename(columns={"y": "class"}).to_csv(index=False)
    assert read("# made by Kim, in May\n" + text).equals(read(text))


def test_dashes_under_the_names_are_no_object_unless_they_are_signs():
    assert len(read("a,b,y\n-,-,\n1,2,p\n3,4,q")) == 2
    assert len(read("a,b,y\n-,-,-\n+,-,+\n-,+,-", header=True)) == 3


def test_a_block_of_summaries_holds_no_objects():
    objects = "id,age,crp\nP1,50,5\nP2,60,6\nP3,40,4\nP4,50,7\n"
    assert len(read(objects + "Mean,50,5.5\nSD,8.2,1.3\nMin,40,4\nMax,60,7")) == 4
    assert len(read(objects + "Max,60,7")) == 5


@pytest.mark.parametrize(("classes", "n_missing"), [("0 1 .", 1), ("a b <NA>", 1), ("+ 0 -", 0)])
def test_a_missing_mark_is_no_class(classes, n_missing):
    text = "x,y\n" + "".join(f"1.5,{label}\n" for label in classes.split())
    assert read(text, target="y")["y"].isna().sum() == n_missing


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["9:10", "17:58"], [33_000, 64_680]),
        (["1:20", "1:40"], ["1:20", "1:40"]),
        (["10MAR1980", "01JAN2001"], [pd.Timestamp("1980-03-10"), pd.Timestamp("2001-01-01")]),
    ],
)
def test_times_titres_and_dates(cells, expected):
    assert read("x,y\n{},a\n{},b".format(*cells))["x"].tolist() == expected


def test_a_typed_percentage_among_stored_ones_is_refused():
    pd.DataFrame({"x": [0.4, 0.5, "45%"], "y": list("aba")}).to_excel("t.xlsx", index=False)
    with pytest.raises(InputError, match="'45%' is text among stored numbers"):
        read_table("t.xlsx")


def test_training_rows_are_no_test():
    TABLE.to_csv("t.csv", index=False)
    TABLE[:30].to_csv("test.csv", index=False)
    grid = ResplitGrid(files=["t.csv"], target="y", test="test.csv")
    with pytest.raises(InputError, match="30 of its rows are in 't' too"):
        prepare(grid)
    TABLE[:30].assign(x=rng.normal(size=30).round(3)).to_csv("test.csv", index=False)
    assert prepare(grid).can_rank


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (TABLE[["x"]].astype(object).mask(TABLE[["x"]] > 1, "?"), TABLE["y"], r"also '\?'"),
        (TABLE[["x"]], [*TABLE["y"][1:], np.nan], "y contains NaN"),
        (pd.concat({"lab": TABLE[["x"]]}, axis=1), TABLE["y"], "several levels"),
    ],
)
def test_frames_that_would_be_misread_are_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        DispersedClassifier().fit(X, y)
