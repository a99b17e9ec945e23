import pandas as pd
import pytest

from evifuse.workspace import COMPENDIUM


@pytest.fixture(scope="session")
def result():
    """A committed table, by its name."""
    return lambda name: pd.read_csv(COMPENDIUM / "results" / f"{name}.csv")
