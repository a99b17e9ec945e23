"""Ordinary data that a guess could drop or change, and the formats of other programs."""

import io
import zipfile
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900
from pandas.testing import assert_frame_equal

from evifuse.cli import main
from evifuse.datasets import add_dataset, load_dataset, open_sources, read_query, read_table
from evifuse.errors import InputError

TABLE = pd.DataFrame({"x": np.arange(40) % 20 + 0.5, "y": np.repeat(["a", "b"] * 2, 10)})
LONG = 2**53 + 1


def read(text, **options):
    Path("t.csv").write_text(text)
    return read_table("t.csv", **options)


@pytest.fixture
def predict(capsys):
    """The decisions as text, and the report."""

    def run(query, table="t.csv", target="y"):
        if "\n" in query:
            Path("q.csv").write_text(query)
            query = "q.csv"
        main(["predict", query, "--tables", table, "--target", target])
        out, report = capsys.readouterr()
        return pd.read_csv(io.StringIO(out), dtype="str"), report

    return run


@pytest.mark.parametrize("n_first", [1, 2, 8])
def test_rows_unlike_the_rest_are_no_header(n_first, predict):
    rows = "yes,yes,flu\n" * n_first + "no,no,well\nmild,no,cold\n" * 10
    assert (read("fever,cough,dx\n" + rows)["dx"] == "flu").sum() == n_first
    if n_first == 8:
        assert predict("fever,cough\nyes,yes\n", target="dx")[0]["prediction"][0] == "flu"
        assert len(read(rows)) == 28


def test_equal_rows_apart_are_no_header_but_questions_are():
    rest = "no,no,well\nmild,no,cold\n" * 5
    assert len(read("fever,cough,dx\n" + ("yes,yes,flu\n" + rest) * 2)) == 22
    assert len(read("q1,q2,dx\nFever?,Cough?,Diagnosis\n" + rest)) == 10


def test_censored_values_are_no_units():
    with pytest.raises(InputError, match="line 2, column 'a': '<5'"):
        read("a,b,y\n<5,<0.1,rare\n" + "".join(f"{i}.5,{i},usual\n" for i in range(12)))


@pytest.mark.parametrize("name", ["NO", "No.", "nr", "#", "Index", "row"])
def test_a_name_like_a_row_number_must_count_the_rows(name):
    measured = np.random.default_rng(0).permutation(400)[:40]
    for values in (measured, np.sort(measured), measured % 50):
        assert name in read(TABLE.assign(**{name: values}).to_csv(index=False))
    filtered = np.arange(40) * 3 // 2
    assert name not in read(TABLE.assign(**{name: filtered}).to_csv(index=False))


def test_single_quotes(predict):
    read("'age','side','y'\n" + "50,'left','relapse'\n50, 'right', 'well'\n" * 10)
    assert predict("age,side\n50,left\n")[0]["prediction"][0] == "relapse"
    cells = ["'a, b'", "'it''s'", r"'it\'s'", "\"x,'y',z\"", "'t Hooft", "5'", "'6\"'"]
    table = read("n,note\n" + "".join(f"1,{cell}\n" for cell in cells))
    assert table["note"].tolist() == ["a, b", "it's", "it's", "x,'y',z", "'t Hooft", "5'", '6"']


def test_a_manifest_that_spells_single_quotes_opens():
    read("'size','y'\n'S',a\n'L',b\n")
    Path("t.yaml").write_text(
        "version: 1\nfiles: [{path: t.csv}]\ncolumns:\n"
        """- {name: "'size'", type: ordered, levels: ["'S'", "'L'"]}\n"""
        """- {name: "'y'", type: nominal, role: target}\n"""
    )
    assert load_dataset("t.yaml").X.iloc[:, 0].cat.codes.tolist() == [0, 1]
    assert read_query("t.csv", [load_dataset("t.yaml")], {}).X["'size'"].tolist() == ["'S'", "'L'"]


@pytest.mark.parametrize("classes", ["0 1 .a", "0 1 .Z", "ill well ._"])
def test_lettered_missing_codes(classes, predict):
    low, high, gap = classes.split()
    table = read("x,y\n" + f"1,{low}\n{gap},{low}\n5,{high}\n4,{gap}\n" * 9, target="y")
    assert table.isna().sum().tolist() == [9, 9]
    assert table["x"].dtype == float
    assert f"p:{gap}" not in predict("x\n4\n")[0]


def test_file_suffixes_are_categories():
    assert read("x,y\n.c,.c\n.h,.py\n.c,.go\n", target="y", header=True).notna().all(axis=None)


def test_times_in_two_spellings_are_refused(predict):
    for other in ("1:02:10", "45"):
        with pytest.raises(InputError, match=r"line \d, column 'x'.*h:mm:ss"):
            read(f"x,y\n59:30,a\n{other},b\n")
    read("x,y\n" + "0:59:30,a\n1:02:10,b\n" * 9)
    assert predict("x\n0:59:30\n")[0]["prediction"][0] == "a"
    with pytest.raises(SystemExit, match=r"'59:30'.*h:mm:ss"):
        predict("x\n59:30\n")


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_a_sheets_hours_beyond_a_day(epoch):
    book, hours = openpyxl.Workbook(), [20, 24, 26, 2400]
    book.epoch = epoch
    book.active.append(["took", "born"])
    for row, own in enumerate(hours, start=2):
        book.active.append([own / 24, datetime(1904 + 30 * (row - 2), 1, 5)])
        book.active.cell(row, 1).number_format = "h:mm"
    book.save("t.xlsx")
    table = read_table("t.xlsx")
    assert table["took"].tolist() == [3600 * own for own in hours]
    assert table["born"][0] == datetime(1904, 1, 5)


@pytest.mark.parametrize("kind", ["pandas", pa.int64(), pa.uint64(), pa.decimal128(20)], ids=str)
def test_long_identifiers_are_printed_as_stored(kind, predict):
    TABLE.to_csv("t.csv", index=False)
    if kind == "pandas":
        pd.DataFrame({"id": pd.array([LONG, None]), "x": 1.5}).to_parquet("q.parquet")
    else:
        ids = pa.array([Decimal(LONG), None]).cast(kind)
        pyarrow.parquet.write_table(pa.table({"id": ids, "x": [1.5, 2.5]}), "q.parquet")
    assert predict("q.parquet")[0]["id"].fillna("").tolist() == [str(LONG), ""]


def test_long_identifiers_stay_apart():
    frame = TABLE.assign(id=pd.array([None, *range(LONG, LONG + 39)]))
    frame.to_csv("t.csv", index=False)
    add_dataset(frame, "y", name="mine")
    for data in open_sources([frame, "t.csv", "mine"], "y", {}):
        assert data.ids["id"].nunique() == 39


def test_a_guessed_encoding_is_named(predict):
    Path("t.csv").write_text("x,y\n" + "żółty,a\nbiały,b\n" * 9, "cp1250")
    assert "windows-1252" in " ".join(read_table("t.csv").attrs["inferred"])
    assert predict("t.csv")[1].count("encoding windows-1252") == 2


@pytest.mark.parametrize("suffix", [".csv.gz", ".csv.bz2", ".tsv.xz", ".zip", ".dta", ".feather"])
def test_compressed_and_binary_tables(suffix, predict):
    name, expected = f"t{suffix}", read(TABLE.to_csv(index=False))
    writers = {".dta": lambda: TABLE.to_stata(name, write_index=False)}
    writers[".feather"] = lambda: TABLE.to_feather(name)
    writers.get(suffix, lambda: TABLE.to_csv(name, index=False))()
    assert_frame_equal(read_table(name), expected)
    assert predict(name, name)[0]["prediction"][0] == "a"
    add_dataset(name, "y")
    assert load_dataset("t").X["x"].equals(TABLE["x"])
    Path(name).write_bytes(Path(name).read_bytes()[:60])
    with pytest.raises(InputError, match="not a readable"):
        read_table(name)


def test_what_is_packed_keeps_its_format():
    with pa.output_stream("t.parquet.zst") as stream:
        stream.write(TABLE.to_parquet())
    add_dataset("t.parquet.zst", "y")
    assert load_dataset("t").X["x"].equals(TABLE["x"])
    with zipfile.ZipFile("t.zip", "w") as archive:
        archive.writestr("t.parquet", TABLE.to_parquet())
        archive.writestr("__MACOSX/._t.parquet", "")
    assert len(read_table("t.zip")) == 40
    with zipfile.ZipFile("t.zip", "a") as archive:
        archive.writestr("other.csv", "")
    with pytest.raises(InputError, match="holds 2 files"):
        read_table("t.zip")


def test_statas_value_labels():
    frame = pd.DataFrame({"sex": [1, 2] * 20, "age": [99, *range(20, 59)]})
    labels = {"sex": {1: "m", 2: "f"}, "age": {99: "refused"}}
    frame.to_stata("t.dta", write_index=False, value_labels=labels)
    with pytest.raises(InputError, match="'refused' is not a number"):
        read_table("t.dta")
    table = read_table("t.dta", missing=["refused"])
    assert table.iloc[1].tolist() == ["f", 20]


@pytest.mark.parametrize(("suffix", "name"), [("sav", "SPSS"), ("RDS", "R"), ("tar.gz", "archive")])
def test_other_formats_are_named(suffix, name):
    TABLE.to_pickle(f"t.{suffix}")
    with pytest.raises(InputError, match=f"{name} files are not read"):
        read_table(f"t.{suffix}")


@pytest.mark.parametrize(
    "text",
    [
        '"x" "y"\n"7" 1.5 "a"\n"2" 2.5 "b"\n',
        "x\ty\n1\t1.5\ta\n3\t2.5\tb\n",
        "x y\nMazda 1.5 a\nFiat 2.5 b\n",
        '"x";"y"\n"1";1,5;"a"\n"2";2,5;"b"\n',
    ],
)
def test_rs_row_names_have_no_heading(text):
    assert read(text).to_dict("list") == {"x": [1.5, 2.5], "y": ["a", "b"]}
    add_dataset("t.csv", "y")
    assert load_dataset("t").X["x"].tolist() == [1.5, 2.5]


def test_a_short_first_line_is_not_always_rs_header():
    assert list(read("Trial 7, May\nid,x,y\np1,1.5,a\np2,2.5,b\n")) == ["x", "y"]
    with pytest.raises(InputError, match="line 1 has 2 cells"):
        read("age,bp\n50,120,ill\n41,130,well\n")
