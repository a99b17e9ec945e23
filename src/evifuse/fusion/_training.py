"""Train many networks of one shape, without computing what cannot change.

On raw similarities, about half of the ReLU units are off for every row, or soon become so.
Such a unit has no gradient, and once Adam's momentum no longer moves it, it stays as it is
for good. Leaving it out of the arithmetic gives the same weights in less time.
"""

import numpy as np
from numpy.typing import NDArray

from evifuse.arrays import Indices, Mask, Singles
from evifuse.fusion._keras import Weights, advance, first_state

# The axis that runs over the hidden units: in the hidden kernel and bias, and in the output's.
_WEIGHT_AXES = (1, 0, 0, None)
# The same for all the variables, in the order of `first_state`.
_UNIT_AXES = (*_WEIGHT_AXES, None, None, *(axis for axis in _WEIGHT_AXES for _ in range(2)))

_CACHED_NUMBERS = 40_000  # networks are trained side by side while they fit the CPU's cache
_NUMBERS_A_UNIT = 32  # what a unit holds beside its input weights: a batch's activations
_VECTOR_WIDTH = 8  # widths are rounded up to this, so that few shapes need compiling
_SURELY_OFF = -1e-4  # below this, no rounding can switch a ReLU on
_SETTLED = 240  # by this update, the units that die early have come to rest
_WATCHED = 250  # a unit that has not moved from _SETTLED to here is at rest
# In weights × updates × networks. Each new width is compiled anew, which takes about a second.
_WORTH_A_WIDTH, _WORTH_TWO_WIDTHS = 2e8, 1e9


def train(
    start: list[Weights],
    inputs: Singles,
    targets: Singles,
    batches: NDArray[np.int32],
    activation: str,
    output: str,
) -> tuple[list[Weights], Singles]:
    """Return each network's weights, and its outputs on all rows.

    ``inputs`` is (networks, rows, inputs); ``batches`` is (networks, updates, batch size) of
    row numbers, with -1 padding an epoch's last batch.
    """
    networks = _Networks(start, inputs, targets, batches, activation, output)
    n_updates = batches.shape[1]
    units, done = _padded(np.ones(networks.weights[1].shape, bool)), 0
    work_left = networks.weights[0].size * (n_updates - _WATCHED)
    if activation == "relu" and work_left > _WORTH_TWO_WIDTHS:
        networks.advance(units, 0, _SETTLED)
        before = [weight.copy() for weight in networks.weights]
        networks.advance(units, _SETTLED, _WATCHED)
        units, done = _padded(networks.active() | networks.moved_since(before)), _WATCHED
    elif work_left > _WORTH_A_WIDTH:
        units = _padded(networks.active())
    networks.advance(units, done, n_updates)
    return [list(own) for own in zip(*networks.weights, strict=True)], networks.outputs


class _Networks:
    """The weights and Adam's state of several networks, each variable stacked over them."""

    def __init__(
        self,
        start: list[Weights],
        inputs: Singles,
        targets: Singles,
        batches: NDArray[np.int32],
        activation: str,
        output: str,
    ) -> None:
        self.inputs, self.targets, self.batches = inputs, targets, batches
        self.activation, self.output = activation, output
        self.weights = [np.stack(layer) for layer in zip(*start, strict=True)]
        self.variables = [*self.weights, *first_state(self.weights)]
        self.outputs = np.empty((*inputs.shape[:2], targets.shape[1]), dtype=np.float32)

    def active(self) -> Mask:
        """The hidden units that are on for some row, (networks, units)."""
        kernel, bias = self.weights[:2]
        if self.activation != "relu":
            return np.ones(bias.shape, dtype=bool)
        return (self.inputs @ kernel).max(axis=1) + bias > _SURELY_OFF

    def moved_since(self, before: Weights) -> Mask:
        """The hidden units of which some weight has changed, (networks, units)."""
        into, bias, out_of, _ = (old != new for old, new in zip(before, self.weights, strict=True))
        return into.any(axis=1) | bias | out_of.any(axis=2)

    def advance(self, units: Indices, first: int, last: int) -> None:
        """Take the given hidden units (networks, width) through a range of updates."""
        for group in self._groups(width=units.shape[1]):
            trained, self.outputs[group] = advance(
                self._gather(group, units),
                self.inputs[group],
                self.targets,
                self.batches[group],
                (first, last),
                self.activation,
                self.output,
            )
            self._scatter(group, units, trained)

    def _groups(self, width: int) -> Indices:
        """The largest groups that fit the cache; of equal size, so that one program serves."""
        n_networks, _, n_inputs = self.inputs.shape
        fitting = max(_CACHED_NUMBERS // ((n_inputs + _NUMBERS_A_UNIT) * width), 1)
        sizes = range(1, min(fitting, n_networks) + 1)
        return np.arange(n_networks).reshape(-1, max(s for s in sizes if n_networks % s == 0))

    def _gather(self, group: Indices, units: Indices) -> Weights:
        return [
            np.stack([variable[i][_of_units(units[i], axis)] for i in group])
            for variable, axis in zip(self.variables, _UNIT_AXES, strict=True)
        ]

    def _scatter(self, group: Indices, units: Indices, trained: Weights) -> None:
        for variable, axis, results in zip(self.variables, _UNIT_AXES, trained, strict=True):
            for i, result in zip(group, np.asarray(results), strict=True):
                variable[i, ...][_of_units(units[i], axis)] = result


def _of_units(units: Indices, axis: int | None) -> tuple[slice | Indices, ...]:
    """The index of these units in one network's variable; all of it, if it has no such axis."""
    return () if axis is None else (*[slice(None)] * axis, units)


def _padded(needed: Mask) -> Indices:
    """Each network's needed units, filled up with others to a common width."""
    n_vectors = -(-needed.sum(axis=1).max() // _VECTOR_WIDTH)
    return np.argsort(~needed, axis=1, kind="stable")[:, : max(n_vectors * _VECTOR_WIDTH, 1)]
