"""The figures that the README and the docs rest on."""

import pandas as pd
import pytest

from evifuse.compendium.credal_2017.printed import PRINTED as PRINTED_2017
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.workspace import COMPENDIUM


def result(name):
    return pd.read_csv(COMPENDIUM / "results" / f"{name}.csv")


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_dispersed_tables_have_the_printed_rows(number):
    theirs, ours = PRINTED.table(number), result(f"dispersed/table_{number}")
    keys = [name for name in ("dataset", "n_tables", "hidden_ratio", "method") if name in theirs]
    assert set(theirs) <= set(ours)
    assert len(ours.merge(theirs, on=keys)) == len(theirs) == len(ours)


def test_the_full_grid_reaches_the_printed_level():
    assert result("dispersed/table_2")["n_networks"].sum() == 4200
    network = result("dispersed/table_4").query("method == 'network'")
    assert network["e_one"].mean() == pytest.approx(0.160, abs=0.04)
    vehicle = result("dispersed/table_3_means").query("dataset == 'vehicle'")
    assert vehicle["e_one"].tolist() == pytest.approx(vehicle["printed_e_one"].tolist(), abs=0.05)


def test_the_unfused_knn_is_near_the_printed_one():
    table = result("credal/table_2")
    assert len(table.merge(PRINTED_2017.table(2), on=["dataset", "classifier", "clusterer"])) == 196
    knn = table.query("classifier == 'knn' and clusterer == 'none'")
    assert knn["accuracy"].tolist() == pytest.approx(knn["printed_accuracy"].tolist(), abs=5)


def test_the_readme_quotes_the_results():
    readme = (COMPENDIUM / "README.md").read_text("utf-8")
    errors = result("beyond/dispersed").groupby("method")["e_one"].mean()
    gain = result("beyond/credal").query("corruption == 'none'")["gain"].mean()
    quoted = [f"{errors[name]:.1%}" for name in ("default", "network", "sum")]
    assert [text for text in (*quoted, f"gains {gain:.1f} points") if text not in readme] == []
