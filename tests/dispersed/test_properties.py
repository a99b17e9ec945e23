"""What should change little, changes little."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evifuse.dispersed import DispersedClassifier

seeds, few = st.integers(0, 10**6), settings(max_examples=6)


def world(seed, n_classes=3):
    """A generator, and a function that draws rows of correlated columns with unequal classes."""
    rng = np.random.default_rng(seed)
    centres, mixing = rng.normal(0, 1.2, (n_classes, 6)), np.eye(6) + rng.normal(0, 0.3, (6, 6))
    shares = rng.dirichlet(np.full(n_classes, 10))

    def rows(n, y=None):
        y = rng.choice(n_classes, n, p=shares) if y is None else y
        return pd.DataFrame(rng.normal(centres[y]) @ mixing, columns=list("abcdef")).assign(y=y)

    return rng, rows


def fit(tables):
    return DispersedClassifier().fit_tables(tables, "y", accept=True)


def shuffled(table, rng):
    return table.assign(y=rng.permutation(table["y"]))


CHANGES = {
    "a duplicated column": lambda tables, rows, rng: [t.assign(copy=t["c"]) for t in tables],
    "a noise column": lambda tables, rows, rng: [
        t.assign(noise=rng.normal(size=90)) for t in tables
    ],
    "a useless table": lambda tables, rows, rng: [*tables, shuffled(rows(90), rng)],
    "a useless table of other columns": lambda tables, rows, rng: [
        *tables,
        rows(90)[["y"]].assign(noise=rng.normal(size=90)),
    ],
    "one more row": lambda tables, rows, rng: [
        pd.concat([tables[0], rows(1)[list(tables[0])]]),
        *tables[1:],
    ],
}


@pytest.mark.parametrize("change", CHANGES)
@few
@given(seeds)
def test_an_idle_change_moves_few_decisions(change, seed):
    rng, rows = world(seed)
    tables = [rows(90)[[*columns, "y"]] for columns in ("abcd", "cdef", "acef")]
    test = rows(400).assign(copy=lambda t: t["c"], noise=rng.normal(size=400))
    before, after = (
        fit(t).predict_proba(test) for t in (tables, CHANGES[change](tables, rows, rng))
    )
    wrong = [(p.argmax(axis=1) != test["y"]).mean() for p in (before, after)]
    assert wrong[1] < wrong[0] + 0.03
    assert (before.argmax(axis=1) != after.argmax(axis=1)).mean() < 0.08
    assert np.abs(before - after).mean() < 0.07


@settings(max_examples=12)
@given(
    seeds, st.sampled_from([("abc", "def"), ("abcd", "cdef", "af"), ("abcdef",) * 3]), st.booleans()
)
def test_unanimous_tables_are_overruled_only_by_the_class_shares(seed, columns, balanced):
    _, rows = world(seed, n_classes=4)
    labels = np.arange(24) % 4 if balanced else None
    model, test = fit([rows(24, labels)[[*own, "y"]] for own in columns]), rows(300)
    votes = np.nan_to_num(model.decision_profiles(test)).argmax(axis=2)
    unanimous = (votes == votes[:, :1]).all(axis=1)
    overruled = unanimous & (model.predict_proba(test).argmax(axis=1) != votes[:, 0])
    assert unanimous.any()
    if balanced:
        assert not overruled.any()
    else:  # then some table's lead for the class was less than its class shares explain
        counts = model.federation_.counts
        ratios = np.nan_to_num(model.decision_profiles(test)[overruled] / counts.clip(1))
        by_evidence = (ratios.argmax(axis=2) == votes[overruled]).all(axis=1)
        prior = model.federation_.prior
        winners = model.predict_proba(test)[overruled].argmax(axis=1)
        assert (prior[winners] > prior[votes[overruled, 0]])[by_evidence].all()


@few
@given(seeds)
def test_a_row_is_judged_alone(seed):
    rng, rows = world(seed)
    model, test = fit([rows(40), rows(30)[[*"abc", "y"]]]), rows(20).drop(columns="y")
    test = test.mask(rng.random(test.shape) < 0.3)
    alone = np.vstack([model.predict_proba(test[i : i + 1]) for i in range(0, 20, 4)])
    assert alone == pytest.approx(model.predict_proba(test)[::4], abs=1e-9)
