import numpy as np
import pytest
from numpy.testing import assert_allclose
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
from evifuse.datasets.corruption import remove_cells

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
