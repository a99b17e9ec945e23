from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.naive_bayes import GaussianNB

from evifuse.belief import Mass, combine
from evifuse.credal import (
    CLUSTERERS,
    Clustering,
    CredalFusion,
    Mechanism2012,
    Mechanism2017,
    appriou_masses,
)
from evifuse.datasets import load_dataset
from evifuse.datasets.corruption import randomise_cells, redraw_labels, remove_cells
from evifuse.studies import credal_audit, credal_tables
from evifuse.studies.credal_protocol import Trial
from evifuse.studies.published import printed

TRUE, SAID = np.array([0, 0, 0, 0, 1, 1, 1, 1]), np.array([0, 0, 0, 1, 1, 1, 0, 0])


def test_appriou_by_hand_with_a_class_absent_from_training():
    # p(0 | ·) = (.75, .5), α = (.75, .5), R = 4/3
    first = Mass.from_dict({0: 0.375, (1, 2): 0.375, ...: 0.25}, range(3))
    second = Mass.from_dict({1: 0.2, (0, 2): 0.3, ...: 0.5}, range(3))
    expected = combine([first, second], "conjunctive").to_dense()
    assert_allclose(appriou_masses(TRUE, SAID, 3)[0].to_dense(), expected, atol=1e-12)


def test_mechanisms_match_their_equations_object_by_object():
    points = np.random.default_rng(0).normal(size=(8, 2))
    supervised, clustering = appriou_masses(TRUE, SAID, 2), Clustering(points, "kmeans", 3, 0)
    squared = ((points[:, None] - clustering.centres) ** 2).sum(axis=2)
    u = 1 / (squared[:, :, None] / squared[:, None]).sum(axis=2)
    s_max = max(np.minimum(u[:, i], u[:, j]).max() for i in range(3) for j in range(i))
    members = [SAID[clustering.clusters == i] for i in range(3)]
    clusters = [combine([supervised[label] for label in own], "conjunctive") for own in members]
    new = Mechanism2017(supervised, clustering, SAID).mass(points, SAID).to_dense()
    old = Mechanism2012(supervised, clustering, SAID).mass(points, SAID).to_dense()
    for k, own in enumerate(clustering.clusters):
        discounted = [mass.discount(1 - (1 - u[k, i]) * s_max) for i, mass in enumerate(clusters)]
        pair = [supervised[SAID[k]], combine(discounted, "conjunctive")]
        assert_allclose(new[k], combine(pair, "cautious").to_dense()[0], atol=1e-12)
        share = members[own].mean()
        pair[1] = Mass.from_dense([0, 1 - share, share, 0]).discount(np.exp(-squared[k, own]))
        assert_allclose(old[k], combine(pair, "conjunctive").to_dense()[0], atol=1e-12)


@pytest.mark.parametrize("clusterer", CLUSTERERS)
@pytest.mark.parametrize("mechanism", ["2012", "2017"])
def test_published_mechanisms_as_an_estimator(mechanism, clusterer):
    wine = load_dataset("wine")
    X = remove_cells(wine.X.assign(kind=["p", "q"] * 89), 0.05, np.random.default_rng(0))
    model = CredalFusion(
        GaussianNB(), mechanism=mechanism, clusterer=clusterer, n_clusters=5, random_state=0
    )
    model.fit(X[::3], wine.y[::3], X_unlabelled=X)
    assert model.score(X, wine.y) > 0.85
    assert model.predict_mass(X).classes == ("1", "2", "3")
    assert_allclose(model.predict_proba(X[7:8]), model.predict_mass(X).pignistic()[7:8], atol=1e-9)


@pytest.mark.parametrize(
    "grid", [credal_tables.CleanGrid, credal_tables.MissingGrid, credal_tables.NoiseGrid]
)
def test_shuffled_test_labels_change_no_prediction(grid, monkeypatch):
    made, predictions = [], credal_tables.Fusion.predictions

    def recording(*arguments):
        made.append(predictions(*arguments))
        return made[-1]

    monkeypatch.setattr(credal_tables.Fusion, "predictions", recording)
    for task in grid(datasets="wine", repeats=1, levels=0.55).tasks():
        trial = task["trial"]
        train, test = trial.rows()
        y = trial.data.y.copy()
        y[test] = np.random.default_rng(0).permutation(y[test])
        with monkeypatch.context() as patch:
            patch.setattr(Trial, "rows", lambda self, rows=(train, test): rows)
            honest = credal_tables.score_trial(**task)
            shuffled = credal_tables.score_trial(
                replace(trial, data=replace(trial.data, y=y)), task["fusion"]
            )
        assert honest != shuffled
        for cell, labels in made[-2].items():
            assert_array_equal(made[-1][cell], labels)


def test_the_printed_cells_fall_into_the_known_groups():
    cells = credal_audit.explain_printed(printed("credal", 2))
    assert credal_audit.count_explanations(cells).iloc[-1].tolist() == ["all", 81, 27, 12, 27]
    assert cells["differs_by_clusterer"].sum() == 3 * 10


def test_corruption_hits_the_stated_share_and_keeps_types():
    X = load_dataset("cmc").X
    assert remove_cells(X, 0.3, np.random.default_rng(0)).isna().mean(axis=None) == pytest.approx(
        0.3, abs=1e-3
    )
    noisy = randomise_cells(X, 0.55, np.random.default_rng(0))
    assert noisy.equals(randomise_cells(X, 0.55, np.random.default_rng(0)))
    assert (noisy["wife_age"] != X["wife_age"]).mean() == pytest.approx(0.55, abs=0.04)
    assert noisy["wife_education"].dtype == X["wife_education"].dtype
    labels = redraw_labels(np.zeros(9000, int), 3, 0.6, np.random.default_rng(0))
    assert labels.astype(bool).mean() == pytest.approx(0.4, abs=0.02)
