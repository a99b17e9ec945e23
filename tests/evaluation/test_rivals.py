import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB

from evifuse.datasets import load_dataset, suite
from evifuse.evaluation import benchmark
from evifuse.evaluation import table_rivals as rivals
from evifuse.evaluation.calibration import Calibrated
from evifuse.local import RidgeBayes


def test_calibration_mends_a_classifier_that_counts_its_evidence_ten_times():
    rng = np.random.default_rng(0)
    y = rng.random(3000) < 0.5
    X = np.repeat(rng.normal(y)[:, None], 10, axis=1)
    raw, calibrated = (
        log_loss(y[1000:], model.fit(X[:1000], y[:1000]).predict_proba(X[1000:]))
        for model in (GaussianNB(), Calibrated(GaussianNB(), 0))
    )
    assert calibrated < 0.63 < 1 < raw  # the least possible is 0.58


def test_at_real_sites_the_rivals_that_should_know_the_site_do():
    rng = np.random.default_rng(0)
    site = np.arange(400) % 2
    rows = pd.DataFrame(
        {"site": site, "x": rng.normal(size=400), "y": site ^ (rng.random(400) < 0.1)}
    )
    scores = benchmark([rows], target="y", site="site", repeats=1, jobs=1).scores
    errors = scores.set_index("method")["error"]
    blind = ["default", rivals.MAJORITY]
    assert errors.drop(blind).max() < 0.2
    assert errors[blind].min() > 0.3


def test_methods_share_their_local_models_and_score_as_they_do_apart(monkeypatch):
    fits, fit = [], RidgeBayes._fit_anew
    monkeypatch.setattr(RidgeBayes, "_fit_anew", lambda *given: fits.append(1) or fit(*given))
    methods = ["default", "federated", rivals.ALONE]

    def losses(names):
        found = benchmark(["penguins"], names, site="site", repeats=1, jobs=1)
        return found.scores["log_loss"].tolist()

    together = losses(methods)
    assert len(fits) == 3  # one for each island
    assert together == pytest.approx([losses([name])[0] for name in methods], abs=1e-12)


def test_the_data_with_real_sites_have_them_apart_from_the_attributes():
    paths = suite("sites/development") | suite("sites/evaluation")
    assert len(paths) == 3 + 10
    for path in paths.values():
        data = load_dataset(path)
        assert data.sites.tolist() == pd.read_csv(path.with_suffix(".csv"))["site"].tolist()
        assert "site" not in data.X
        assert "Rdatasets" in data.credit
