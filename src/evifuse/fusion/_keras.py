"""The only module that imports Keras and JAX; import it late.

``model.fit`` spends milliseconds of Python on each update of a network this small. Here the
same Keras model, loss and optimizer run statelessly inside one compiled ``jax.lax.scan``.
"""

from __future__ import annotations

import os
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

os.environ.setdefault("KERAS_BACKEND", "jax")

import jax
import keras

from evifuse.errors import InputError

if keras.backend.backend() != "jax":
    raise InputError("the network needs Keras on JAX: set KERAS_BACKEND=jax before importing Keras")

Weights = list[NDArray[np.float32]]
Shape = tuple[int, ...]

LOSSES = {
    "softmax": keras.losses.categorical_crossentropy,
    "sigmoid": keras.losses.binary_crossentropy,
}
_CACHED_WEIGHTS = 40_000  # networks are trained side by side while they fit the CPU's cache


def build_model(shape: Shape, activation: str, output: str) -> Any:
    """The paper's Listing 1, with weights still to be set."""
    n_inputs, n_hidden, n_classes = shape
    return keras.Sequential(
        [
            keras.Input((n_inputs,)),
            keras.layers.Dense(n_hidden, activation=activation, kernel_initializer="zeros"),
            keras.layers.Dense(n_classes, activation=output, kernel_initializer="zeros"),
        ]
    )


def train(
    start: list[Weights],
    inputs: NDArray[np.float32],
    targets: NDArray[np.float32],
    batches: NDArray[np.int32],
    activation: str,
    output: str,
) -> tuple[list[Weights], NDArray[np.float32]]:
    """Train networks of one shape, and return their weights and their outputs on all rows.

    ``inputs`` is (networks, rows, inputs); ``batches`` is (networks, updates, batch size) of
    row numbers, with -1 padding an epoch's last batch.
    """
    n_inputs, n_hidden = start[0][0].shape
    fitting = max(_CACHED_WEIGHTS // (n_inputs * n_hidden + 32 * n_hidden), 1)
    size = max(d for d in range(1, min(fitting, len(start)) + 1) if len(start) % d == 0)
    weights, outputs = [], []
    for first in range(0, len(start), size):
        group = slice(first, first + size)
        stacked = [np.stack(layer) for layer in zip(*start[group], strict=True)]
        trained, predicted = jax.device_get(
            _train_group(stacked, inputs[group], targets, batches[group], activation, output)
        )
        weights += [list(network) for network in zip(*trained, strict=True)]
        outputs.append(predicted)
    return weights, np.concatenate(outputs)


@partial(jax.jit, static_argnames=("activation", "output"))
def predict(weights: Weights, inputs: Any, activation: str, output: str) -> Any:
    """One network's outputs."""
    model = build_model((*weights[0].shape, len(weights[-1])), activation, output)
    return model.stateless_call(weights, [], inputs)[0]


@partial(
    jax.jit,
    static_argnames=("activation", "output"),
    compiler_options={"xla_cpu_prefer_vector_width": 512},
)
def _train_group(
    weights: Any, inputs: Any, targets: Any, batches: Any, activation: str, output: str
) -> Any:
    # Built while tracing: outside, each new variable would compile a program of its own.
    model = build_model((*weights[0].shape[1:], targets.shape[1]), activation, output)
    optimizer = keras.optimizers.Adam()
    optimizer.build(model.trainable_variables)
    first_state = [variable.value for variable in optimizer.variables]

    def loss(weights: Any, inputs: Any, targets: Any, used: Any) -> Any:
        outputs, _ = model.stateless_call(weights, [], inputs)
        return (LOSSES[output](targets, outputs) * used).sum() / used.sum()

    def train_one(weights: Any, inputs: Any, batches: Any) -> Any:
        def update(carried: Any, rows: Any) -> Any:
            weights, state = carried
            gradients = jax.grad(loss)(weights, inputs[rows], targets[rows], rows >= 0)
            return optimizer.stateless_apply(state, gradients, weights), None

        (weights, _), _ = jax.lax.scan(update, (weights, first_state), batches)
        return weights, model.stateless_call(weights, [], inputs)[0]

    if len(batches) > 1:
        return jax.vmap(train_one)(weights, inputs, batches)
    # XLA's batched product is slower than its plain one, even for a batch of one.
    alone = train_one([layer[0] for layer in weights], inputs[0], batches[0])
    return jax.tree.map(lambda array: array[None], alone)
