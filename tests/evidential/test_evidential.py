import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from evifuse.datasets import load_dataset
from evifuse.evidential import EvidentialKNN, EvidentialNetwork
from evifuse.evidential._knn import initial_gamma
from evifuse.evidential._network import Parameters, cost, descend


def arrays(data):
    return (np.array(data[name]) for name in ("X_train", "y_train", "X_test"))


def stored(values):
    return Parameters(*(np.array(values[name]) for name in Parameters._fields))


@pytest.mark.parametrize("name", ["fixed", "initial", "optimised", "optimised_tight"])
def test_knn_agrees_with_evclass(oracle, name):
    X, y, X_test = arrays(oracle("eknn"))
    expected = oracle("eknn")[name]
    model = EvidentialKNN(5, gamma=expected["gamma"], scale=False).fit(X, y)
    assert_allclose(model.predict_mass(X_test).shares, expected["test_masses"], atol=1e-10)
    assert model.predict(X_test).tolist() == expected["test_pred"]
    assert model.cost_ == pytest.approx(expected["loo_cost"], abs=1e-10)


def test_knn_starts_and_ends_where_evclass_does(oracle):
    data = oracle("eknn")
    X, y, _ = arrays(data)
    assert_allclose(initial_gamma(X, y), data["initial"]["gamma"], atol=1e-10)
    assert EvidentialKNN(5, scale=False).fit(X, y).cost_ < data["optimised"]["loo_cost"] + 1e-7


@pytest.mark.parametrize("name", ["fixed", "fitted_from_fixed"])
def test_network_agrees_with_evclass(oracle, name):
    X, y, X_test = arrays(oracle("enn"))
    expected = oracle("enn")[name]
    model = EvidentialNetwork(4, max_iter=1, scale=False, random_state=0).fit(X, y)
    model.parameters_ = stored(expected)
    assert_allclose(model.predict_mass(X_test).shares, expected["test_masses"], atol=1e-10)
    value, gradient = cost(model.parameters_, X, y)
    assert value == pytest.approx(expected["train_cost"], abs=1e-10)
    for block in ("prototypes", "gamma", "beta"):
        assert_allclose(getattr(gradient, block), expected["evclass_gradient"][block], atol=1e-10)


def test_network_fits_as_well_as_evclass(oracle):
    data = oracle("enn")
    (X, y, _), start = arrays(data), stored(data["fixed"])
    slope = approx_fprime(start.alpha_raw, lambda a: cost(start._replace(alpha_raw=a), X, y)[0])
    assert_allclose(cost(start, X, y)[1].alpha_raw, slope, atol=1e-6)
    assert descend(start, X, y, 150)[1] <= data["fitted_from_fixed"]["train_cost"]


@pytest.mark.parametrize("model", [EvidentialKNN(), EvidentialNetwork(random_state=0)])
def test_many_classes_a_class_of_one_and_far_objects(model):
    y = np.append(np.repeat(np.arange(29), 6), 29)
    X = np.random.default_rng(0).normal(size=(30, 8))[y] + np.random.default_rng(1).normal(
        0, 0.05, (175, 8)
    )
    assert model.fit(X, y).score(X, y) > 0.95
    far = model.predict_mass(X[:1] + 1e4)
    assert far.shares[0, -1] == pytest.approx(1)
    assert far.decide().all()


@pytest.mark.parametrize("model", [EvidentialKNN(), EvidentialNetwork(random_state=0)])
@pytest.mark.parametrize("scale", [True, False])
def test_rounding_changes_no_fit_even_on_a_grid_of_values(model, scale):
    car = load_dataset("car")
    X = car.table.values
    other = X * (1 + np.random.default_rng(0).integers(-2, 3, X.shape) * 2.0**-52)
    model.set_params(scale=scale)
    first, second = (model.fit(A[::7], car.y[::7]).predict_proba(A) for A in (X, other))
    assert_allclose(first, second, atol=1e-8)
