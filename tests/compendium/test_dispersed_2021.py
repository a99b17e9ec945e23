from itertools import combinations

import pytest

from evifuse.compendium.dispersed_2021.printed import PAPERS_WILCOXON, PRINTED, mended_table_2
from evifuse.compendium.dispersed_2021.protocol import Cases
from evifuse.compendium.dispersed_2021.sizes import characteristics
from evifuse.stats import compare


def test_sizes_are_the_printed_ones():
    theirs = PRINTED.table(1).set_index("dataset")
    ours = characteristics(Cases()).set_index("dataset")
    assert ours.loc[theirs.index, theirs.columns].equals(theirs)
    assert ours.loc["soybean", "missing_cells"] == 2337


def cases(tidy, columns, value):
    return tidy.pivot_table(value, ["dataset", "n_tables"], columns, sort=False)


def test_table_2_gives_the_papers_pairs():
    result = compare(cases(PRINTED.table(2), "hidden_ratio", "e"), PAPERS_WILCOXON)
    assert result.friedman.statistic == pytest.approx(19.90, abs=0.005)
    assert result.friedman.pvalue == pytest.approx(0.0029, abs=5e-5)
    assert result.significant() == [
        *[(1, 3), (1, 4), (1, 4.25), (1, 4.5)],
        *[(3, 4), (3, 4.25), (3, 4.5), (4, 5), (4.25, 5)],
    ]


def test_mending_the_errata_changes_the_pairs():
    pairs = compare(cases(mended_table_2(), "hidden_ratio", "e"), PAPERS_WILCOXON).significant()
    assert (4, 5) not in pairs
    assert {(1, 4.75), (1, 5)} <= set(pairs)


def test_table_4_gives_the_papers_pairs():
    errors = cases(PRINTED.table(4), "method", "e_one")
    result = compare(errors, PAPERS_WILCOXON)
    assert result.friedman.statistic == pytest.approx(52.86, abs=0.005)
    assert set(combinations(errors, 2)) - set(result.significant()) == {
        *((a, b) for a in ("borda", "vote") for b in ("templates", "evidence")),
        ("templates", "evidence"),
    }
    assert result.wilcoxon["borda"]["vote"] == pytest.approx(0.0492, abs=5e-5)
    assert result.holm["borda"]["vote"] == pytest.approx(6 * 0.0492, abs=5e-4)  # sixth largest
