from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import log_loss

from evifuse.compendium.beyond import credal, dispersed
from evifuse.compendium.beyond.benchmark import label_rivals, labels, table_rivals, tables, views
from evifuse.compendium.beyond.benchmark.suite import measures
from evifuse.credal import CredalFusion
from evifuse.datasets import load_dataset
from evifuse.errors import InputError
from evifuse.tasks.runner import Runner


def test_the_measures_are_scikit_learns():
    rng = np.random.default_rng(0)
    said, truth = rng.dirichlet(np.ones(3), 50), rng.integers(3, size=50)
    found = measures(said, truth)
    assert found["log_loss"] == pytest.approx(log_loss(truth, said))
    assert found["bands"].sum(axis=1) == pytest.approx(
        [50, said.max(axis=1).sum(), 50 * (1 - found["error"])]
    )


def test_the_vote_is_the_five_lines_that_a_user_would_write():
    problem, _ = tables.drawn(load_dataset("glass"), "skewed", 0, 5, seed=0)
    expected = np.zeros((len(problem.test), problem.n_classes))
    for rows, _ in problem.tables:
        trees = ExtraTreesClassifier(random_state=problem.seed)
        trees.fit(problem.train.values[rows], problem.labels[rows])
        expected[:, trees.classes_] += len(rows) * trees.predict_proba(problem.test.values)
    assert table_rivals.vote(problem) == pytest.approx(expected / len(problem.train))


def test_pooling_sees_only_the_cells_that_the_tables_hold():
    problem, _ = tables.drawn(load_dataset("glass"), "apart", 0, 5, seed=0)
    held = np.zeros(problem.train.values.shape, bool)
    for rows, columns in problem.tables:
        held[np.ix_(rows, columns)] = True
    changed = replace(problem.train, values=np.where(held, problem.train.values, -7.0))
    for rival in table_rivals.RIVALS.values():
        assert rival(problem) == pytest.approx(rival(replace(problem, train=changed)))


def test_an_own_rule_joins_the_benchmark(workspace):
    (workspace / "mine.py").write_text("import numpy as np\ntop = lambda p: np.nanmax(p, axis=1)")
    asked = {"datasets": "zoo", "repeats": 1, "layouts": "paper,skewed"}
    results = tables.run_benchmark(tables.TablesGrid(**asked, methods="mine.py:top"), Runner(1))
    assert results.groupby("layout").size().to_dict() == {"paper": 5, "skewed": 7}
    assert results.query("method == 'top'")["error"].max() < 0.4
    with pytest.raises(InputError, match="span the tables"):
        tables.TablesGrid(methods="network").resolved()


def test_the_few_labels_study_fits_the_estimator_itself():
    problem, _ = labels.drawn(load_dataset("glass"), "missing", 0.3, 0, 0.1, seed=0)
    X, new = problem.train.to_frame(), problem.test.to_frame()
    model = CredalFusion(random_state=problem.seed).fit(X, problem.labels, X_unlabelled=new)
    assert label_rivals.METHODS["CredalFusion()"](problem) == pytest.approx(
        model.predict_proba(new)
    )


def test_data_sets_are_the_cases():
    rng = np.random.default_rng(0)
    levels = {
        "dataset": range(8),
        "layout": ["paper", "apart", "skewed"],
        "method": ["ours", "other"],
    }
    results = pd.MultiIndex.from_product([*levels.values(), range(3)], names=[*levels, "draw"])
    results = results.to_frame(index=False).assign(error=rng.random(144), log_loss=1.0)
    means = results.query("layout != 'paper'").pivot_table("error", "dataset", "method")
    findings = views.by_layout(results)
    row = findings.differences().iloc[0]
    interval = ttest_rel(means["ours"], means["other"]).confidence_interval()
    assert (row["layout"], row["wins"]) == ("independent", (means["ours"] < means["other"]).sum())
    assert (row["low"], row["high"]) == pytest.approx(tuple(interval))
    by_case = results.pivot_table("error", ["dataset", "layout"], "method")
    assert len(findings.losses(["other"])) == (by_case["ours"] > by_case["other"]).sum()


def test_calibration_never_sees_the_labels_that_it_is_scored_on(monkeypatch):
    grid = dispersed.ImprovementGrid(datasets="lymphography", n_tables=3, folds=10, repeats=1)
    (case,) = grid.cases()
    (folds,) = grid.test_folds(case, case.draw())
    sizes, calibrate = [], dispersed.DispersedClassifier.calibrate
    monkeypatch.setattr(
        dispersed.DispersedClassifier,
        "calibrate",
        lambda model, X, y: sizes.append(len(y)) or calibrate(model, X, y),
    )
    assert {row["method"] for row in dispersed.score_draw(case, folds)} < set(dispersed.COMPARED)
    assert sizes == (len(folds) - np.bincount(folds)).tolist()


def test_the_ablation_removes_one_part_at_a_time():
    grid = credal.RepairGrid(datasets="wine", corruptions="none", repeats=1, classifiers="tree")
    found = credal.accuracies(grid, Runner(1)).set_index(["classifier", "method"])["accuracy"]
    assert list(found["default"].index) == list(credal.ABLATION)
    assert found["tree", "fused"] > found["tree", "alone"]
