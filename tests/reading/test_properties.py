from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from evifuse.datasets import load_dataset, read_table
from evifuse.errors import InputError

WORDS = ["red", "dark, blue", 'say "hi"', "a;b", "żółty", "it's 5%", "a|b"]


def random_table(rng):
    n = int(rng.integers(25, 60))
    days = pd.to_datetime(rng.integers(-9000, 30000, n), unit="D").as_unit("us")
    frame = pd.DataFrame(
        {
            "size": (rng.normal(size=n) * 10.0 ** rng.integers(-8, 9)).round(12),
            "word": pd.Categorical(rng.choice(WORDS, n)),
            "day": days,
            "flag": pd.Categorical(rng.choice(["False", "True"], n)),
        }
    )
    frame = frame.mask(rng.random(frame.shape) < 0.1).assign(count=rng.integers(-5, 5, n))
    frame["word"] = frame["word"].cat.remove_unused_categories()
    return frame[rng.permutation(frame.columns)]


def as_arff(frame):
    kinds = {"f": "real", "i": "integer", "O": "string", "M": 'date "dd.MM.yyyy"'}
    lines = ["@relation r", *(f"@attribute {n} {kinds[k.kind]}" for n, k in frame.dtypes.items())]
    text = frame.assign(day=frame["day"].dt.strftime("%d.%m.%Y")).astype(object)
    rows = text.map(lambda cell: "?" if pd.isna(cell) else repr(cell)).agg(",".join, axis=1)
    return "\n".join([*lines, "@data", *rows])


@pytest.mark.parametrize("seed", range(8))
def test_a_typed_table_reads_back_from_every_format(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr("evifuse.reading._regular.LONG_BYTES", 0)
    rng = np.random.default_rng(seed)
    frame = random_table(rng)
    for i, (separator, decimal) in enumerate([",.", ",,", ";,", ";.", "\t,", "\t.", "|."]):
        frame.to_csv(
            f"{i}.csv",
            sep=separator,
            decimal=decimal,
            index=False,
            encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16"]),
            lineterminator=str(rng.choice(["\n", "\r\n"])),
            quoting=int(rng.integers(2)),
            na_rep=rng.choice(["", "NA", "?"]),
            date_format=str(rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y"])),
        )
    frame.assign(flag=frame["flag"].map({"True": True, "False": False})).to_excel(
        "t.xlsx", index=False
    )
    frame.to_parquet("t.parquet")
    Path("t.arff").write_text(as_arff(frame), "utf-8")
    for path in Path().iterdir():
        assert_frame_equal(read_table(path), frame, rtol=1e-14, atol=0, obj=path.name)


def test_a_long_files_codes_keep_their_spelling(monkeypatch):
    monkeypatch.setattr("evifuse.reading._regular.LONG_BYTES", 0)
    Path("t.csv").write_text("a,y\n1.5,01\n2.5,+1\n3,1.0\n9,01\n7,01\n23,\n")
    assert read_table("t.csv", target="y")["y"].tolist() == ["01", "+1", "1.0", "01", "01"]


def mutated(text, rng):
    pieces = [*"\n\n,,;\t \"'{}[]%?:-.@\\&*\0", "", "1e999", "Total", "²", "01/02/03", "9" * 30]
    for _ in range(rng.integers(1, 6)):
        at = rng.integers(len(text) + 1)
        text = (
            text[:at]
            + pieces[rng.integers(len(pieces))]
            + text[at + rng.choice([0, 0, 1, 5, 40]) :]
        )
    return text


@pytest.mark.parametrize(
    "text",
    [
        'Title\na,b,day,y\n1.5,2,2020-01-02,"p, q"\n2,?,2020-03-04,r\n3,4,2021-01-01,r\n',
        "1 2 p\n3 4 q\n5 6 p\n",
        "@relation r\n@attribute a real\n@attribute d date 'yyyy'\n@attribute y {p,q}\n"
        "@data\n1,2001,p\n{0 2, 1 ?}\n",
    ],
    ids=["csv", "uci", "arff"],
)
def test_a_mangled_file_gives_a_table_or_an_input_error(text):
    rng, n_read = np.random.default_rng(0), 0
    for _ in range(300):
        Path("t.txt").write_text(mutated(text, rng), "utf-8")
        with suppress(InputError):
            n_read += len(read_table("t.txt")) > 0
    assert 0 < n_read < 300


def test_a_mangled_manifest_gives_a_data_set_or_an_input_error():
    Path("t.csv").write_text("a,d,y\n1,2020-01-02,p\n2,2020-01-03,q\n")
    text = (
        "version: 1\nfiles:\n- {path: t.csv}\n"
        "layout: {separator: ',', encoding: utf-8, skip_rows: 0}\n"
        "columns:\n- {name: a, scale: 2, missing: ['9']}\n"
        "- {name: d, type: date, date_format: '%Y-%m-%d'}\n"
        "- {name: y, type: ordered, levels: [r, q], role: target, recode: {p: r}}\n"
    )
    rng, n_read = np.random.default_rng(0), 0
    for _ in range(400):
        Path("t.yaml").write_text(mutated(text, rng), "utf-8")
        with suppress(InputError):
            n_read += len(load_dataset("t.yaml").y) > 0
    assert 0 < n_read < 400
