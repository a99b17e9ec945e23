import numpy as np
import pytest

from evifuse.datasets import load_dataset
from evifuse.datasets._splits import split_rows
from evifuse.errors import InputError


def test_types_and_roles():
    assert load_dataset("car").X["price"].cat.categories.tolist() == ["low", "med", "high", "vhigh"]
    cancer = load_dataset("breast_cancer")
    assert (cancer.X.shape, list(cancer.ids), cancer.X.isna().sum().sum()) == ((699, 9), ["id"], 16)
    assert np.bincount(load_dataset("artificial").labels).tolist() == [21, 36, 31, 57, 58, 107, 89]


def test_a_split_keeps_shares_and_trains_on_a_class_of_one():
    strata = np.repeat([0, 1, 2], [60, 39, 1])
    first, second = split_rows(strata, 0.11, np.random.default_rng(0))
    assert np.bincount(strata[first]).tolist() == [6, 4, 1]
    assert sorted([*first, *second]) == list(range(100))


@pytest.mark.parametrize(
    ("extra", "message"),
    [(", sha256: abc}]", "checksum"), ("}]\ncolums: []", "colums"), ("}]\nversion: 2", "newer")],
)
def test_a_bad_manifest_is_named(workspace, extra, message):
    (workspace / "t.csv").write_text("a,y\n1,p\n2,q\n")
    (workspace / "t.yaml").write_text(
        "columns: [{name: a}, {name: y, type: nominal, role: target}]\nfiles: [{path: t.csv" + extra
    )
    with pytest.raises(InputError, match=message):
        load_dataset("t.yaml")
