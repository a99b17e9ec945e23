import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from evifuse.fusion import NetworkFuser
from evifuse.fusion._network import epochs, initial_weights


@pytest.mark.parametrize(("output", "n_networks"), [("softmax", 1), ("softmax", 3), ("sigmoid", 2)])
def test_fast_trainer_reaches_the_weights_of_keras_fit(output, n_networks):
    from evifuse.fusion import _keras
    from evifuse.fusion._training import train

    rng = np.random.default_rng(0)
    X, Y = rng.random((45, 6), dtype="f"), np.eye(3, dtype="f")[rng.integers(3, size=45)]
    starts = [initial_weights((6, 9, 3), rng) for _ in range(n_networks)]
    batches = np.stack([epochs(np.arange(45), 60, 32, rng) for _ in starts])
    trained, _ = train(starts, np.stack([X] * n_networks), Y, batches, "relu", output)

    model = _keras.build_model((6, 9, 3), "relu", output)
    model.set_weights(starts[-1])
    model.compile(optimizer="adam", loss=_keras.LOSSES[output])
    for first in range(0, 60, 2):
        rows = batches[-1, first : first + 2].ravel()[:45]
        model.fit(X[rows], Y[rows], batch_size=32, shuffle=False, verbose=0)
    for ours, theirs, start in zip(trained[-1], model.get_weights(), starts[-1], strict=True):
        assert_allclose(ours, theirs, atol=2e-6)
        assert abs(ours - start).max() > 1e-3


def test_held_out_rows_do_not_train_their_own_network():
    rng = np.random.default_rng(0)
    X, labels, folds = rng.random((30, 4)), rng.integers(2, size=30), np.arange(30)[None] % 3
    fuser = NetworkFuser(n_updates=50, random_state=0)
    before = fuser.cross_val_scores(X, labels, 3, folds)[0]
    after = fuser.cross_val_scores(X, np.where(folds[0] == 0, 2, labels), 3, folds)[0]
    assert_array_equal(before[folds[0] == 0], after[folds[0] == 0])
    assert not np.allclose(before[folds[0] == 1], after[folds[0] == 1])


@pytest.mark.parametrize("threshold", ["_WORTH_A_WIDTH", "_WORTH_TWO_WIDTHS"])
def test_leaving_out_dead_units_changes_no_weight(monkeypatch, threshold):
    from evifuse.fusion import _keras, _training

    rng = np.random.default_rng(0)
    X, Y = 1 - rng.random((45, 6), dtype="f") / 4, np.eye(3, dtype="f")[rng.integers(3, size=45)]
    start, batches = initial_weights((6, 96, 3), rng), epochs(np.arange(45), 300, 32, rng)[None]
    stacked = [layer[None] for layer in start]
    everything = [*stacked, *_keras.first_state(stacked)]
    expected, outputs = _keras.advance(everything, X[None], Y, batches, (0, 300), "relu", "softmax")

    widths = []

    def spy(variables, *rest):
        widths.append(variables[1].shape[1])
        return _keras.advance(variables, *rest)

    monkeypatch.setattr(_training, threshold, 0)
    monkeypatch.setattr(_training, "advance", spy)
    (weights,), ours = _training.train([start], X[None], Y, batches, "relu", "softmax")
    assert widths[-1] < 96
    if threshold == "_WORTH_TWO_WIDTHS":  # units that die in training are left out too
        alive_at_first = ((X @ start[0] + start[1]) > _training._SURELY_OFF).any(axis=0).sum()
        assert widths[-1] < alive_at_first
    assert_allclose(ours, outputs, atol=1e-5)
    for pruned, whole in zip(weights, expected, strict=False):
        assert_allclose(pruned, whole[0], atol=1e-5)


def test_a_frame_with_categories_and_missing_values_is_matched_by_name():
    X = pd.DataFrame({"colour": ["red", "blue", None] * 10, "size": [1.0, np.nan] * 15})
    y = X["colour"].eq("red")
    model = NetworkFuser(n_updates=300, random_state=0).fit(X, y)
    assert model.predict(X[["size", "colour"]]).tolist() == y.tolist()


def test_the_users_keras_settings_change_nothing_and_stay():
    from evifuse.fusion._keras import jax, keras

    X, y = np.random.default_rng(0).random((20, 3)), np.arange(20) % 2
    model = NetworkFuser(n_updates=5, random_state=0)
    expected = model.fit(X, y).predict_proba(X)
    jax.clear_caches()
    keras.config.set_floatx("float16")
    try:
        assert (model.fit(X, y).predict_proba(X) == expected).all()
        assert keras.config.floatx() == "float16"
    finally:
        keras.config.set_floatx("float32")
