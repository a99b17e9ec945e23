import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evifuse.datasets import add_dataset, load_dataset, suite
from evifuse.datasets.layouts import LAYOUTS, cut
from evifuse.errors import InputError
from evifuse.tabular import Table


@given(st.sampled_from(LAYOUTS[:5]), st.integers(25, 200), st.integers(1, 40), st.integers(0, 99))
def test_every_row_and_column_is_in_some_table(layout, n_rows, n_columns, seed):
    rng = np.random.default_rng(seed)
    tables = cut(Table.of(rng.normal(size=(n_rows, n_columns))), np.arange(n_rows) % 3, layout, rng)
    rows, columns = (np.concatenate(part) for part in zip(*tables, strict=True))
    assert np.bincount(rows).tolist() == [5 if layout == "paper" else 1] * n_rows
    assert set(columns) == set(range(n_columns))
    assert min(len(own) for own, _ in tables) >= 5
    widths = {"skewed": n_columns, "overlap": max(round(0.6 * n_columns), 1)}
    assert layout not in widths or len(columns) == 5 * widths[layout]


def test_skewed_tables_lack_classes_and_too_few_rows_are_refused():
    labels, rng = np.arange(500) % 25, np.random.default_rng(0)
    table = Table.of(np.zeros((500, 4)))
    assert max(len(set(labels[rows])) for rows, _ in cut(table, labels, "skewed", rng)) < 25
    with pytest.raises(InputError, match="need 25 training rows"):
        cut(table.take(slice(24)), labels[:24], "apart", rng)


def test_shifted_tables_see_different_populations():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 2))
    tables = cut(Table.of(X), np.arange(1000) % 2, "shifted", rng)
    assert np.mean([X[rows].var(axis=0).mean() for rows, _ in tables]) < 0.6


def test_the_suite_is_whole_and_credited():
    assert (len(suite("development")), len(suite("evaluation"))) == (8, 20)
    for path in (suite("development") | suite("evaluation")).values():
        data = load_dataset(path)
        assert "UCI" in data.credit
        assert len(data.y) == len(path.with_suffix(".csv").read_text().splitlines()) - 1


def test_an_added_data_set_keeps_its_name_but_stays_out_of_the_suite(workspace):
    (workspace / "letter.csv").write_text("a,y\n1,p\n2,q\n")
    add_dataset(workspace / "letter.csv", "y")
    assert len(load_dataset("letter").y) == 2
    assert len(load_dataset(suite("evaluation")["letter"]).y) == 2500
