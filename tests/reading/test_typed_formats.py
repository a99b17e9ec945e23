from datetime import datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from evifuse.datasets import read_table
from evifuse.errors import InputError


def workbook(rows, merged=(), **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for name, state in other_sheets.items():
        sheet = book.create_sheet(name, 0)
        sheet.sheet_state = state
        for row in (["column", "meaning"], ["a", "a number"]):
            sheet.append(row)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_stored_numbers_are_not_read_again(options):
    table = read_table(workbook([["a", "b"], [1.234, "1,5"], [2.125, 2.125]]), **options)
    assert table.to_numpy().tolist() == [[1.234, 1.5], [2.125, 2.125]]


def test_a_sheet_is_read_as_it_looks():
    rows = [["zip", "at", "took", "n", "y"]] + [
        [f"0{i}", time(8, i), timedelta(hours=i), i, "pq"[i // 3]] for i in range(6)
    ]
    table = read_table(workbook(rows, ["E2:E4"], README="visible", lookup="hidden"))
    assert table["y"].tolist() == list("pppqqq")
    assert table.iloc[1].tolist() == ["01", 8 * 3600 + 60, 3600, 1, "p"]


def test_parquet_keeps_its_index_and_types():
    hour = pd.to_timedelta([1, 2], "h")
    frame = pd.DataFrame(
        {"micro": hour.as_unit("us"), "nano": hour.as_unit("ns"), "code": ["001", "NA"]}
        | {"price": [Decimal("1.25"), None], "day": [datetime(9999, 12, 31).date(), None]},
        pd.Index([41.5, 7.0], name="age"),
    )
    frame.to_parquet("t.parquet")
    table = read_table("t.parquet")
    assert table.iloc[0].tolist() == [41.5, 3600, 3600, "001", 1.25, datetime(9999, 12, 31)]
    assert table["code"][1] == "NA"


ARFF = r"""@RELATION r
@attribute	n	numeric % the dose
@attribute day date "dd/MM/yyyy"
@attribute packed date yyyyMMdd
@attribute 'the y' {'it\'s', "50%", '?', 'a\\b'}
@data
1	01/02/2020	20200304	'it\'s' % the first
?, ?, ?, "50%"
{1 ?, 2 ?, 3 '?'}
2,?,?,'a\\b'
"""


def test_arff_as_weka_defines_it():
    Path("t.arff").write_text(ARFF)
    table = read_table("t.arff")
    assert table.iloc[0].tolist() == [1, datetime(2020, 2, 1), datetime(2020, 3, 4), "it's"]
    assert table["the y"].tolist() == ["it's", "50%", "?", "a\\b"]
    assert table["n"].tolist() == pytest.approx([1, np.nan, 0, 2], nan_ok=True)
    Path("t.arff").write_text(ARFF + "1,?,?,other\n")
    with pytest.raises(InputError, match="line 11, column 'the y': 'other' is not among"):
        read_table("t.arff")
