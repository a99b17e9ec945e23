import numpy as np
import pandas as pd
import pytest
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
        CLEAN.replace("class\n", "class\ncm,mg/dl,,\n"),
        CLEAN.replace("class\n", "class\nHow tall?,Dose?,Coffee?,Ill?\n{q1},{q2},{q3},{q4}\n"),
        CLEAN + "3.875,65,,\n",
        CLEAN + "Total,65,,\n",
        CLEAN + "3.875,65,Total,\n1.29,21.7,Mean,\n",
        CLEAN.replace("?", "#NULL!"),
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
        ('a,b,c\n1,2,x\n41,8,"dizzy\n3,4,y\n5,6,x\n7,8,y\n', "line 3 has a quote"),
        ('a,b,c\n1,2,x\n41,8,"dizzy\n3,4,"faint\n5,6,x\n', "line 3 has a quote"),
        ('a,b,c\n1,2,x\n41,8,"\n3,4,y\n5,6,"\n', "line 3 has a quote"),
        ("a;b\n2.109;x\n3.200;y\n", "line 2, column 'a'.*--decimal"),
        ("a,b\n14/03/31,x\n30/01/28,y\n", "line 3, column 'a'.*either century"),
        ("a,b\n14/03/2001,x\n31/02/2001,y\n15/03/2001,y\n", "line 3.*not a date"),
        ("age,b\n" + "unknown,x\n" * 9 + "".join(f"{i},x\n" for i in range(20)), "--missing"),
        ("a,b\n1e999,x\n2,y\n", "too large"),
        (",".join(map("c{}".format, range(50_001))), "50,001 columns; the limit is 50,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_wrong_or_ambiguous_is_named(content, message):
    with pytest.raises(InputError, match=f"^table.csv: .*{message}"):
        read(content)


@pytest.mark.parametrize("label", ["≥5", "µg", "≤50K", "naïve"])
def test_utf_8_is_never_taken_for_another_encoding(label):
    assert read(f"x,class\n1.5,{label}\n2.5,b\n")["class"].tolist() == [label, "b"]


def test_a_slip_of_the_pen_is_no_category_but_a_rare_genotype_is():
    content = "gene,y\n" + "AA,café\nAa,ill\n" * 20 + "aa,Ill\nAA,ill.\nAA,cafe\u0301\n"
    assert read(content, target="y").nunique().tolist() == [3, 2]
    assert read(content, target="y", nominal="y").nunique().tolist() == [3, 4]


def test_a_quoted_cell_may_hold_lines():
    assert read('n,note\n1,"two\nlines"\n2,one\n')["note"].tolist() == ["two\nlines", "one"]


@pytest.mark.parametrize(
    "content",
    [
        "a,b,y\n1,1,p\n1,0,q\n2,1,p\n",
        "a,y\n1,good\n3,average\n2,average\n",
        "a,y\n1,p\n5,p\n9,total\n",
    ],
)
def test_an_object_is_not_taken_for_totals(content):
    assert len(read(content)) == 3


@pytest.mark.parametrize("content", ["a,b\n-,n.a.\n1,2\n", "a,b,y\nred,big,p\n,,q\n"])
def test_an_object_is_not_taken_for_a_further_header(content):
    assert len(read(content)) == 2


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        ("14/03/55 30/01/69", [1955, 1969]),
        ("14/03/99 30/01/05", [1999, 2005]),
        ("2020-01-01 9999-12-31", [2020, 9999]),
    ],
)
def test_centuries(cells, years):
    assert read("born\n" + cells.replace(" ", "\n"))["born"].dt.year.tolist() == years


def test_an_identifier_may_repeat():
    visits = pd.DataFrame({"record_id": np.repeat(range(8), 5), "animal_id": np.arange(40) // 3})
    assert list(read(visits.assign(dose=1.5).to_csv(index=False))) == ["dose"]
