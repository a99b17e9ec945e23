from itertools import product

import numpy as np
import pytest

from evifuse.compendium import STUDIES
from evifuse.compendium.beyond import credal, dispersed
from evifuse.compendium.beyond.benchmark import masses, sites
from evifuse.compendium.beyond.benchmark.findings import losses
from evifuse.compendium.beyond.benchmark.grids import LabelsGrid, SitesGrid, TablesGrid
from evifuse.datasets.layouts import LAYOUTS
from evifuse.evaluation.table_rivals import ALONE
from evifuse.running.verify import difference, tolerances_by_file
from evifuse.tasks.runner import Runner


@pytest.mark.parametrize(
    ("name", "grid", "ours"),
    [
        (
            "benchmark",
            TablesGrid(datasets="ecoli", layouts=LAYOUTS),
            {"methods": ("default", "sum"), "layouts": ("overlap",)},
        ),
        ("sites", SitesGrid(datasets="pancreatitis"), {"methods": ("default", "federated")}),
        ("few_labels", LabelsGrid(datasets="sonar"), {"classifiers": ("CredalFusion()",)}),
    ],
    ids=["benchmark", "sites", "few_labels"],
)
def test_a_slice_of_each_benchmark_gives_the_committed_rows(result, monkeypatch, name, grid, ours):
    committed = result(f"beyond/{name}").query("dataset in @grid.datasets and draw == 0")
    limits = tolerances_by_file(STUDIES)[f"beyond/{name}.csv"]

    def problem(**changes):
        scores = grid.model_copy(update={"repeats": 1, **changes}).run(Runner(1)).scores
        expected = scores[list(committed)[:4]].merge(committed)
        assert changes or len(expected) == len(committed)
        return difference(scores[list(committed)], expected, limits)

    assert problem() is None
    monkeypatch.setenv("EVIFUSE_CACHE", "another")
    monkeypatch.setattr("evifuse.local._ridge._JITTER", 1e-2)
    assert "column" in problem(**ours)


def test_the_best_set_has_the_highest_expected_utility_of_all_sets():
    probabilities = np.random.default_rng(0).dirichlet(np.ones(4), 50)
    sets = np.array(list(product([False, True], repeat=4))[1:])
    expected = probabilities @ sets.T * masses.utility(sets.sum(axis=1))
    assert (masses.best_sets(probabilities) == sets[expected.argmax(axis=1)]).all()


def test_a_sites_gain_is_its_log_loss_alone_less_that_after_joining():
    found = SitesGrid(datasets="penguins", repeats=2, methods=("federated", ALONE)).run(Runner(1))
    losses = found.site_scores.groupby(["method", "site"])["log_loss"].mean()
    each = sites.gains(found)
    expected = (losses[ALONE] - losses["federated"])[each["site"]]
    assert each["gain"].tolist() == pytest.approx(expected.tolist())
    assert sites.by_dataset(found, each)["helped"].item() == (expected > 0).sum()


@pytest.mark.parametrize(
    ("given", "control", "n_methods"),
    [("mine.py:top", "top", 11), ("borda", "borda", 11), ("default,sum,borda", "default", 3)],
)
def test_a_method_alone_joins_the_usual_ones(workspace, given, control, n_methods):
    (workspace / "mine.py").write_text("import numpy as np\ntop = lambda p: np.nanmax(p, axis=1)")
    result = TablesGrid(datasets="zoo", repeats=1, layouts="skewed", methods=given).run(Runner(1))
    assert (result.control, len(result.scores)) == (control, n_methods)
    errors = result.scores.set_index("method")["error"]
    assert len(losses(result, ["sum"])) == (errors[control] > errors["sum"])


def test_calibration_never_sees_the_labels_that_it_is_scored_on(monkeypatch):
    grid = dispersed.ImprovementGrid(datasets="lymphography", n_tables=3, folds=10, repeats=1)
    (case,) = grid.cases()
    (folds,) = grid.test_folds(case, case.split())
    sizes, calibrate = [], dispersed.DispersedClassifier.calibrate
    monkeypatch.setattr(
        dispersed.DispersedClassifier,
        "calibrate",
        lambda model, X, y: sizes.append(len(y)) or calibrate(model, X, y),
    )
    assert {row["method"] for row in dispersed.score_split(case, folds)} < set(dispersed.COMPARED)
    assert sizes == (len(folds) - np.bincount(folds)).tolist()


def test_the_ablation_removes_one_part_at_a_time():
    grid = credal.RepairGrid(datasets="wine", corruptions="none", repeats=1, classifiers="tree")
    assert list(grid.ablation(Runner(1)).cases()) == list(credal.ABLATION)
    assert grid.gains(Runner(1))["gain"].item() > 0
