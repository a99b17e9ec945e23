"""The only module that imports Keras and JAX; import it late.

``model.fit`` spends milliseconds of Python on each update of a network this small. Here the
same Keras model, loss and optimizer run statelessly inside one compiled loop.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np

from evifuse.arrays import Singles
from evifuse.errors import InputError

_OTHER_BACKEND = "the network needs Keras on JAX: set KERAS_BACKEND=jax before importing Keras"
if os.environ.setdefault("KERAS_BACKEND", "jax") != "jax":
    raise InputError(_OTHER_BACKEND)

import jax  # noqa: E402
import keras  # noqa: E402

if keras.backend.backend() != "jax":
    raise InputError(_OTHER_BACKEND)

Weights = list[Singles]
Shape = tuple[int, ...]

LOSSES = {
    "softmax": keras.losses.categorical_crossentropy,
    "sigmoid": keras.losses.binary_crossentropy,
}


@contextmanager
def _own_settings() -> Iterator[None]:
    """Keras's defaults, whatever the user's keras.json says; afterwards, theirs again."""
    config = keras.config
    theirs = config.floatx(), config.epsilon(), config.dtype_policy()

    def use(floatx: str, epsilon: float, policy: Any) -> None:
        config.set_floatx(floatx)
        config.set_epsilon(epsilon)
        config.set_dtype_policy(policy)

    use("float32", 1e-7, "float32")
    try:
        yield
    finally:
        use(*theirs)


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


@partial(jax.jit, static_argnames=("activation", "output"))
@_own_settings()
def predict(weights: Weights, inputs: Any, activation: str, output: str) -> Any:
    """One network's outputs."""
    model = build_model((*weights[0].shape, len(weights[-1])), activation, output)
    return model.stateless_call(weights, [], inputs)[0]


def first_state(weights: Weights) -> Weights:
    """Adam's variables before the first update, for weights that are stacked over networks.

    Keras orders them so: the step count, the learning rate, then two moments of each weight.
    """
    settings = [np.full(len(weights[0]), value) for value in _adam_settings()]
    return [*settings, *(np.zeros_like(weight) for weight in weights for _ in range(2))]


@cache
@_own_settings()
def _adam_settings() -> Weights:
    return [variable.numpy() for variable in keras.optimizers.Adam().variables]


@partial(
    jax.jit,
    static_argnames=("activation", "output"),
    compiler_options={"xla_cpu_prefer_vector_width": 512, "xla_backend_optimization_level": 1},
)
@_own_settings()
def advance(
    variables: Weights,
    inputs: Any,
    targets: Any,
    batches: Any,
    updates: tuple[int, int],
    activation: str,
    output: str,
) -> Any:
    """Take a group of networks through a range of updates; return them and their outputs.

    ``variables`` are the four weights and then Adam's state, stacked over the networks.
    """
    # Built while tracing: outside, each new variable would compile a program of its own.
    model = build_model((*variables[0].shape[1:], targets.shape[1]), activation, output)
    optimizer = _adam(model)

    def loss(weights: Any, inputs: Any, targets: Any, used: Any) -> Any:
        outputs, _ = model.stateless_call(weights, [], inputs)
        return (LOSSES[output](targets, outputs) * used).sum() / used.sum()

    def advance_one(variables: Any, inputs: Any, batches: Any) -> Any:
        def update(number: Any, variables: Any) -> Any:
            rows, weights, state = batches[number], variables[:4], variables[4:]
            gradients = jax.grad(loss)(weights, inputs[rows], targets[rows], rows >= 0)
            weights, state = optimizer.stateless_apply(state, gradients, weights)
            return [*weights, *state]

        variables = jax.lax.fori_loop(*updates, update, variables)
        return variables, model.stateless_call(variables[:4], [], inputs)[0]

    if len(batches) > 1:
        return jax.vmap(advance_one)(variables, inputs, batches)
    # XLA's batched product is slower than its plain one, even for a batch of one.
    alone = advance_one([variable[0] for variable in variables], inputs[0], batches[0])
    return jax.tree.map(lambda array: array[None], alone)


def _adam(model: Any) -> Any:
    optimizer = keras.optimizers.Adam()
    optimizer.build(model.trainable_variables)
    return optimizer
