import io

import numpy as np
import pandas as pd

from evifuse.evaluation.wording import words
from evifuse.report.output import in_words, say
from evifuse.report.tables import described, pivot, plain, to_csv, wide

TIDY = pd.DataFrame(
    {
        "dataset": ["wine", "wine", "iris", "iris"],
        "method": ["vote", "sum", "vote", "sum"],
        "e": [0.25, 0.5, 0.75, 0.25],
        "printed_e": [0.2, np.nan, 0.7, 0.3],
    }
)


def test_a_wide_table_keeps_the_order_and_averages_repeats():
    table = wide(pd.concat([TIDY, TIDY.assign(e=0.0)]), ["dataset"], "method", "e")
    assert (list(table.index), list(table)) == (["wine", "iris"], ["vote", "sum"])
    assert table.to_numpy().tolist() == [[0.125, 0.25], [0.375, 0.125]]


def test_the_papers_layout_has_printed_values_a_mean_and_the_best_in_bold():
    view = pivot(TIDY, ["dataset"], "method", "e", digits=3)
    assert view.cells.to_numpy().tolist() == [
        ["0.250 (0.200)", "0.500"],
        ["0.750 (0.700)", "0.250 (0.300)"],
        ["0.500 (0.450)", "0.375"],
    ]
    assert view.bold.idxmax(axis=1).tolist() == ["vote", "sum", "sum"]
    assert r"wine & \textbf{0.250 (0.200)} & 0.500 \\" in view.latex()
    assert "<td><b>0.375</b></td>" in view.html().html


def test_counts_stand_beside_the_printed_ones():
    counts = pd.DataFrame({"dataset": ["a", "b"], "n_rows": [3, 4], "printed_n_rows": [5, None]})
    assert described(counts).cells["rows"].tolist() == ["3 (5)", "4"]


def test_text_stays_text():
    nasty = pd.DataFrame({"<i>": ["<script>", "50% & $x_1$", "=1+1", "-1"]})
    assert "<script>" not in plain(nasty).html("<script>").html + say("<script>").html
    assert r"50\% \& \$x\_1\$" in plain(nasty).latex()
    assert pd.read_csv(io.StringIO(to_csv(nasty)))["<i>"].tolist()[2:] == ["'=1+1", "-1"]


def test_our_names_are_put_in_words_and_a_users_are_not():
    ours = pivot(TIDY, ["dataset"], "method", "e").html(words=words).html
    theirs = (
        pivot(TIDY.rename(columns={"method": "true"}), ["dataset"], "true", "e")
        .html(words=words)
        .html
    )
    assert "<th>sum rule</th>" in ours
    assert "<th>sum</th>" in theirs


def test_a_long_table_comes_in_pieces_that_each_have_the_headings():
    latex = plain(pd.DataFrame({"Ж": range(100)})).latex()
    assert latex.count(r"\begin{tabular}") == latex.count(r"\fontencoding{T2A}") == 3


def test_lists_in_words():
    assert [in_words("abc"[:n]) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]
