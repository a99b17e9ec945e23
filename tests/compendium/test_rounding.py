"""Another processor, without one: inputs that differ in their last bits give the committed rows.

A real change to a method must not pass.
"""

from dataclasses import replace

import numpy as np
import pytest

from evifuse.compendium import STUDIES
from evifuse.compendium.credal_2017 import audit, classifiers, protocol, tables
from evifuse.compendium.dispersed_2021 import network, rules
from evifuse.compendium.dispersed_2021.protocol import Case
from evifuse.running.verify import difference, tolerances_by_file
from evifuse.tasks.runner import Runner


def shaken(values, precision=np.float64):
    """Up to two units in the last place."""
    steps = np.random.default_rng(0).integers(-2, 3, values.shape)
    return values * (1 + steps * float(np.finfo(precision).eps))


@pytest.fixture(autouse=True)
def other_rounding(monkeypatch):
    as_in_paper, profiles = protocol.Trial.as_in_paper, Case.profiles

    def shaken_problem(*arguments):
        problem = as_in_paper(*arguments)
        train, test = (replace(t, values=shaken(t.values)) for t in (problem.train, problem.test))
        return replace(problem, train=train, test=test)

    monkeypatch.setattr(protocol.Trial, "as_in_paper", shaken_problem)
    monkeypatch.setattr(Case, "profiles", lambda *given: list(map(shaken, profiles(*given))))


@pytest.fixture
def against(result):
    """What `verify` finds between these rows and the same rows of a committed table."""

    def compare(name, ours, keys):
        committed = ours[keys].merge(result(name))[list(ours)]
        # The mean of a few rows moves more than that of the table.
        limits = [
            replace(t, mean=t.cell) for t in tolerances_by_file(STUDIES).get(f"{name}.csv", ())
        ]
        return difference(ours, committed, limits)

    return compare


def rates(grid):
    return tables.summarise(tables.accuracies(grid, Runner(1)))


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("table_2", tables.CleanGrid(datasets="iris,breast_cancer,car,wine")),
        ("table_3", tables.MissingGrid(datasets="iris,cmc")),
        ("table_7", tables.NoiseGrid(table=7, levels=0.65)),
    ],
)
def test_the_2017_rates_do_not_move(against, name, grid):
    assert against(f"credal/{name}", rates(grid), tables.CELL) is None


def test_the_audit_does_not_move_on_a_grid_of_values(against):
    cells = audit.readings(tables.CleanGrid(datasets="car", classifiers="knn,svm"), Runner(1))
    assert against("credal/audit", cells, ["dataset", "classifier", "clusterer"]) is None


def test_a_change_to_a_2017_classifier_is_caught(against, monkeypatch):
    monkeypatch.setattr(classifiers, "_WEIGHT_DECAY", 1.2)
    ours = rates(tables.CleanGrid(datasets="car", classifiers="network"))
    assert "column accuracy" in against("credal/table_2", ours, tables.CELL)


@pytest.mark.parametrize(("k", "agrees"), [(None, True), (2, False)])
def test_the_2021_rules_move_only_with_their_method(against, k, agrees):
    keys = ["dataset", "n_tables", "method"]
    ours = rules.rule_errors(rules.RuleChoice(n_tables=(3, 11), k=k), Runner(1))
    assert (against("dispersed/table_3", ours[keys + rules.MEASURES], keys) is None) == agrees


@pytest.mark.parametrize(("updates", "agrees"), [(None, True), (2000, False)])
def test_the_2021_network_stays_within_its_tolerance(against, monkeypatch, updates, agrees):
    profiles = Case.profiles  # the network computes in single precision, so shake that
    monkeypatch.setattr(Case, "profiles", lambda *a: [shaken(p, np.float32) for p in profiles(*a)])
    grid = network.NetworkGrid(datasets="vehicle", n_tables=3, hidden_ratios=3, updates=updates)
    ours = network.network_errors(grid, Runner(1))
    assert (
        against("dispersed/table_2", ours, ["dataset", "n_tables", "hidden_ratio"]) is None
    ) == agrees
