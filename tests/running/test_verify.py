import shutil

import pandas as pd
import pytest

from evifuse.cli import main
from evifuse.compendium import STUDIES
from evifuse.running.verify import uncompared_cells, verify
from evifuse.workspace import COMPENDIUM


@pytest.fixture
def rerun(workspace):
    shutil.copytree(COMPENDIUM / "results", workspace / "results")
    return workspace


def edit(rerun, name, column, rows, change):
    path = rerun / f"results/{name}.csv"
    table = pd.read_csv(path)
    table.loc[rows, column] += change
    table.to_csv(path, index=False)
    return {file: problem for file, problem in verify(rerun, STUDIES).items() if problem}


@pytest.mark.parametrize(
    ("name", "column", "row", "change", "noticed"),
    [
        ("dispersed/table_3", "e", 0, 1e-6, True),
        ("dispersed/table_4", "e_one", 1, 1e-6, True),  # the sum rule
        ("dispersed/table_4", "e_one", 0, 0.01, False),  # the network
        ("dispersed/table_2", "e", 0, 0.02, True),
        ("dispersed/table_2", "printed_e", 0, 1e-3, True),
        ("dispersed/table_2_tests", "p", 0, 0.1, False),  # ours
        ("dispersed/table_2_tests", "p", 22, 0.1, True),  # of the printed table
        ("dispersed/table_2_claims", "ours", 0, "!", False),
        ("dispersed/table_2_claims", "verdict", 0, "!", True),
        ("credal/table_2", "accuracy", 12, 0.01, True),
        ("credal/table_6", "level", 0, 0.01, True),
        ("credal/table_2", "accuracy", 24, 0.2, False),  # the evidential network
        ("credal/table_1_claims", "ours", 0, "!", True),
        ("beyond/benchmark_effects", "estimate", 0, 0.001, True),
        ("beyond/benchmark_claims", "ours", 0, "!", True),
        ("beyond/few_labels_effects", "low", 1, 0.001, True),
        ("beyond/few_labels_subset", "all 20", 0, 1e-4, True),
        ("beyond/few_labels_subset", "all 20", 8, 1e-4, False),  # label spreading
        ("beyond/few_labels_subset", "all 20", 8, 0.002, True),
    ],
)
def test_each_cell_has_its_own_tolerance(rerun, name, column, row, change, noticed):
    assert list(edit(rerun, name, column, row, change)) == ([f"{name}.csv"] if noticed else [])
    assert f"line {row + 2}, column {column}" in verify(rerun, STUDIES, exact=True)[f"{name}.csv"]


@pytest.mark.parametrize("close", [True, False])
def test_a_verdict_under_another_choice_may_change_only_if_it_is_borderline(rerun, close):
    table = pd.read_csv(rerun / "results/dispersed/sensitivity.csv")
    row = table.index[table["borderline"] == close][0]
    assert bool(edit(rerun, "dispersed/sensitivity", "verdict", row, "!")) != close


def test_a_small_shift_of_all_cells_is_a_change_of_method(rerun):
    (problem,) = edit(rerun, "dispersed/table_2", "e", slice(None), 0.002).values()
    assert "column e: the mean moved by +0.002" in problem


def test_the_cells_that_are_not_compared_are_counted():
    claims = pd.read_csv(COMPENDIUM / "results/dispersed/table_2_claims.csv")
    expected = claims[["ours", "printed"]].size, claims.size
    assert uncompared_cells(["dispersed/table_2_claims.csv"], STUDIES) == expected


def test_exit_codes(rerun):
    main(["verify", str(rerun)])
    (rerun / "results/credal/table_3.csv").unlink()
    with pytest.raises(SystemExit, match="1"):
        main(["verify", str(rerun)])
    with pytest.raises(SystemExit, match="holds no table"):
        main(["verify", "nowhere"])
