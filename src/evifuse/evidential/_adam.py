"""Adam (Kingma and Ba 2015) on a full batch, for parameters of order one."""

from collections.abc import Callable, Iterator

from evifuse.arrays import Floats

_RATE = 0.1  # up to three times this reaches much the same cost
_WARM_UP = 10  # steps, in which the moments are still poor estimates
_MEMORY, _SQUARE_MEMORY = 0.9, 0.99
_FLAT = 1e-4  # a slope below this is not blown up to a full step, and neither is its rounding


def adam_steps(gradient: Callable[[], Floats], n_steps: int) -> Iterator[Floats]:
    """Yield what to subtract from the parameters, at which ``gradient`` is then taken again."""
    mean: Floats | float = 0.0
    square: Floats | float = 0.0
    for number in range(1, n_steps + 1):
        slope = gradient()
        mean = _MEMORY * mean + (1 - _MEMORY) * slope
        square = _SQUARE_MEMORY * square + (1 - _SQUARE_MEMORY) * slope**2
        size = (square / (1 - _SQUARE_MEMORY**number)) ** 0.5
        rate = _RATE * min(number / _WARM_UP, 1) * (1 - (number - 1) / n_steps)
        yield rate * mean / (1 - _MEMORY**number) / (size + _FLAT)
