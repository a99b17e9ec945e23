"""Train many networks of one shape, without computing what cannot change.

On raw similarities, about half of the ReLU units are off for every row, or soon become so.
Such a unit has no gradient, and once Adam's momentum no longer moves it, it stays as it is
for good. Leaving it out of the arithmetic gives the same weights in less time.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from evifuse.fusion._keras import Weights, advance, first_state

Singles = NDArray[np.float32]

_PROBE = (2, 3, 5)  # a shape whose sizes tell the three kinds of axis apart
_CACHED_WEIGHTS = 40_000  # networks are trained side by side while they fit the CPU's cache
_SETTLED = (170, 180)  # by these updates, the units that die early have come to rest
_WORTH_COMPILING_AGAIN = 5e9  # weights × updates × networks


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
    n_networks, n_updates = batches.shape[:2]
    n_inputs, n_hidden = start[0][0].shape
    sizes = dict(zip(_PROBE, (n_inputs, n_hidden, targets.shape[1]), strict=True))
    state = first_state(_PROBE)
    variables = [np.stack(layer) for layer in zip(*start, strict=True)]
    variables += [
        np.full((n_networks, *(sizes[size] for size in v.shape)), v.flat[0], v.dtype) for v in state
    ]
    probed = [_PROBE[:2], _PROBE[1:2], _PROBE[1:], _PROBE[2:], *(v.shape for v in state)]
    unit_axes = [shape.index(_PROBE[1]) if _PROBE[1] in shape else None for shape in probed]
    outputs = np.empty((*inputs.shape[:2], targets.shape[1]), dtype=np.float32)

    def run(units: NDArray[np.intp], first: int, last: int) -> None:
        """Train the given hidden units (networks, width) of every network."""
        fitting = max(_CACHED_WEIGHTS // ((n_inputs + 32) * units.shape[1]), 1)
        size = max(d for d in range(1, min(fitting, n_networks) + 1) if n_networks % d == 0)
        for group in np.arange(n_networks).reshape(-1, size):
            chosen = [
                np.stack([v[i] if axis is None else v[i].take(units[i], axis) for i in group])
                for v, axis in zip(variables, unit_axes, strict=True)
            ]
            data = (inputs[group], targets, batches[group])
            trained, outputs[group] = advance(chosen, *data, (first, last), activation, output)
            for variable, axis, result in zip(variables, unit_axes, trained, strict=True):
                if axis is None:
                    variable[group] = result
                else:
                    by_unit = variable.swapaxes(1, axis + 1)
                    by_unit[group[:, None], units[group]] = np.asarray(result).swapaxes(1, axis + 1)

    def needed(moving: NDArray[np.bool_] | bool) -> NDArray[np.intp]:
        """The units that are on for some row, or still move, padded to a common width."""
        highest = (inputs @ variables[0]).max(axis=1) + variables[1]
        live = (highest > -1e-4) | moving | (activation != "relu")
        width = max(-(-live.sum(axis=1).max() // 8) * 8, 1)
        return np.argsort(~live, axis=1, kind="stable")[:, :width]

    units, done = needed(moving=False), 0
    work = n_inputs * n_hidden * (n_updates - _SETTLED[1]) * n_networks
    if activation == "relu" and work > _WORTH_COMPILING_AGAIN:
        run(units, 0, _SETTLED[0])
        before = [variable.copy() for variable in variables[:3]]
        run(units, *_SETTLED)
        moved = [old != new for old, new in zip(before, variables, strict=False)]
        units, done = needed(moved[0].any(axis=1) | moved[1] | moved[2].any(axis=2)), _SETTLED[1]
    run(units, done, n_updates)
    return [list(network) for network in zip(*variables[:4], strict=True)], outputs
