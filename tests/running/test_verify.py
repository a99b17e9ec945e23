import shutil

import pandas as pd
import pytest

from evifuse.cli import main
from evifuse.running.verify import verify
from evifuse.workspace import COMPENDIUM


@pytest.fixture
def rerun(workspace):
    shutil.copytree(COMPENDIUM / "results", workspace / "results")
    return workspace


@pytest.mark.parametrize(
    ("name", "column", "row", "change", "noticed"),
    [
        ("dispersed/table_3", "e", 0, 1e-6, True),
        ("dispersed/table_4", "e_one", 1, 1e-6, True),  # the sum rule
        ("dispersed/table_4", "e_one", 0, 0.03, False),  # the network
        ("dispersed/table_2", "e", 0, 0.06, True),
        ("credal/table_2", "accuracy", 5, 1, False),
        ("credal/table_2", "accuracy", 5, 3, True),
        ("credal/table_6", "level", 0, 0.01, True),
        ("credal/audit_claims", "verdict", 0, "!", True),
    ],
)
def test_tolerances(rerun, name, column, row, change, noticed):
    path = rerun / f"results/{name}.csv"
    table = pd.read_csv(path)
    table.loc[row, column] += change
    table.to_csv(path, index=False)
    assert [file for file, problem in verify(rerun).items() if problem] == [f"{name}.csv"] * noticed
    assert f"line {row + 2}, column {column}" in verify(rerun, exact=True)[f"{name}.csv"]


def test_exit_codes(rerun):
    main(["verify", str(rerun)])
    (rerun / "results/credal/table_3.csv").unlink()
    with pytest.raises(SystemExit, match="1"):
        main(["verify", str(rerun)])
    with pytest.raises(SystemExit, match="holds no table"):
        main(["verify", "nowhere"])
