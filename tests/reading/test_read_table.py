import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from evifuse.datasets import read_table
from evifuse.errors import InputError

CLEAN = """größe,dose,café,class
1.5,10,None,+
2.25,?,crème,-
0.125,30,None,+
NA,25,"a, b",-
"""
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",").replace("a; b", "a, b")


def read(content, name="table.csv", **options):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return read_table(name, **options)


def test_types_and_missing_values():
    table = read(CLEAN)
    assert table["größe"].tolist() == pytest.approx([1.5, 2.25, 0.125, np.nan], nan_ok=True)
    assert table["dose"].isna().tolist() == [False, True, False, False]
    assert table["café"].tolist() == ["None", "crème", "None", "a, b"]
    assert table["class"].tolist() == ["+", "-", "+", "-"]
    assert "2 numeric: 'größe', 'dose'" in table.attrs["inferred"]


@pytest.mark.parametrize(
    "content",
    [
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t").replace("a\t b", "a, b"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("a ,  b", "a, b"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",\n"),
        "Trial 7\nExported on Monday, by the lab\n\n" + CLEAN,
        "Trial 7;;;\n;;;\n" + SEMICOLONS,
    ],
)
def test_a_table_as_people_save_it(content):
    assert_frame_equal(read(content), read(CLEAN))


def test_spreadsheets_and_parquet():
    expected = read(CLEAN)
    expected.to_parquet("t.parquet")
    assert_frame_equal(read_table("t.parquet"), expected)
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame([["A title"]]).to_excel(book, sheet_name="data", header=False, index=False)
        expected.to_excel(book, sheet_name="data", index=False, startrow=2)
        expected[:1].to_excel(book, sheet_name="other")
    assert_frame_equal(read_table("t.xlsx", sheet="data"), expected)
    with pytest.raises(InputError, match="sheets 'data', 'other'"):
        read_table("t.xlsx")


def test_arff_and_keel():
    table = read(
        "% note\n@relation r\n@attribute 'a b' integer [0, 9]\n@attribute code{1, 2}\n"
        "@attribute y {p, q, unused}\n"
        "@inputs a, code\n@outputs y\n@data\n1.5, 1, p\n<null>, 2, q\n",
        "t.dat",
    )
    assert table["a b"].tolist() == pytest.approx([1.5, np.nan], nan_ok=True)
    assert [table[name].cat.categories.tolist() for name in ("code", "y")] == [
        ["1", "2"],
        ["p", "q"],
    ]


@pytest.mark.parametrize(
    "content", ["1.5,x,p\n2,y,q\n3,x,p\n", "1.5  x p \n2\ty q\n3 x  p\n", "a,x,p\na,y,q\nb,x,p\n"]
)
def test_files_without_a_header(content):
    table = read(content, target="last")
    assert list(table) == ["column_1", "column_2", "column_3"]
    assert table["column_3"].tolist() == ["p", "q", "p"]


def test_overrides_by_name_or_position():
    content = "zip,size,note,n,y\n10,S,a,-9,01\n20,l,b,4,+1\n"
    table = read(
        content, nominal=[1], ordered={"SIZE": ["s", "l"]}, ignore="note", missing=[-9], target=-1
    )
    assert table["zip"].tolist() == ["10", "20"]
    assert table["size"].cat.codes.tolist() == [0, 1]
    assert table["n"].isna().tolist() == [True, False]
    assert table["y"].tolist() == ["01", "+1"]
    assert "note" not in table


def test_identifiers_go_but_a_nearly_unique_price_stays():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "PatientID": rng.permutation(9000)[:40],
            "person": [f"p{i}" for i in range(40)],
            "price": rng.permutation(9000)[:40],
            "acid": rng.random(40),
            "ward_id": rng.integers(3, size=40),
        }
    )
    table = read(frame.to_csv())
    assert list(table) == ["price", "acid", "ward_id"]
    assert sum("identifier" in note for note in table.attrs["inferred"]) == 3
    assert "person" in read(frame.to_csv(), keep=["person"])


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_dates(spelling):
    days = pd.to_datetime(["2026-01-02", "2026-03-25"])
    assert read(pd.DataFrame({"day": days.strftime(spelling), "n": 1}).to_csv(index=False))[
        "day"
    ].tolist() == list(days)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b,c\n1,2,3\n\n4,5\n6,7,8\n", "line 4 has 2 cells, but the table has 3"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        ("1,2\n3,4,5\n6,7,8\n", "line 1 has 2 cells"),
        ("a,a\n1,2\n", "repeats 'a'"),
        ("a;b\n1,234;x\n5,678;y\n", "line 2, column 'a'.*--decimal"),
        ("a,b\n01/02/2026,x\n03/04/2026,y\n", "line 2, column 'a'.*--date-format"),
        ("a,b\n" + "".join(f"{i}.5,x\n" for i in range(9)) + "<5,y\n", "line 11, column 'a': '<5'"),
        ("2019,2020,kind\n" + "1,2,x\n3,4,y\n" * 9, "line 1 is a header"),
        (bytes(range(256)), "--encoding"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(content, message):
    with pytest.raises(InputError, match=f"^table.csv: .*{message}"):
        read(content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 9999), st.sampled_from([",.", ";,", ";.", "\t,", "|."]), st.booleans())
def test_round_trip(seed, marks, header):
    rng = np.random.default_rng(seed)
    words = ["red", "dark, blue", 'say "hi"', "a;b", "żółty"]
    frame = pd.DataFrame(
        {"x": rng.normal(size=30) * 10.0 ** rng.integers(-8, 9), "w": rng.choice(words, 30)}
    )
    text = io.StringIO()
    frame.assign(n=rng.integers(-5, 5, 30)).to_csv(
        text, sep=marks[0], decimal=marks[1], header=header, index=False
    )
    table = read(text.getvalue())
    assert table.iloc[:, :2].to_numpy().tolist() == frame.to_numpy().tolist()
