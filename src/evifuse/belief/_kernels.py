"""The compiled loops. A *tile* is a flat (sets, objects) array that fits the CPU's cache.

Logarithms and exponentials are polynomials here. A call of the C library's would keep a loop from
being vectorised, and takes five times as long.
"""

import math

import numpy as np
from numba import njit

from evifuse.arrays import Floats, Indices
from evifuse.compiling import kernel

_LN_2_HIGH, _LN_2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # k × the first is exact
_ROOT_HALF, _ONE, _FRACTION = 0x3FE6A09E667F3BCD, 0x3FF0000000000000, 2**52 - 1  # as bits
_WHOLE = 1.5 * 2**52  # a whole number that is added to this stands in the sum's lowest bits
_LIFT = 54  # powers of two, which make a subnormal number normal
_LEAST_EXPONENT = -708.0
# An even number of terms, enough for the last digit, highest first.
_ATANH_SERIES = tuple(2 / n for n in range(19, 0, -2))
_EXP_SERIES = tuple(1 / math.factorial(n) for n in range(13, -1, -1))
_OPTIONS = {"error_model": "numpy", "fastmath": {"contract"}}


@njit(inline="always")
def _polynomial(terms: tuple[float, ...], x: float) -> float:
    """Horner's scheme, in two chains that do not wait for each other."""
    odd, even = terms[0], terms[1]
    for i in range(2, len(terms), 2):
        odd, even = odd * (x * x) + terms[i], even * (x * x) + terms[i + 1]
    return odd * x + even


@njit(inline="always")
def _log(x: float) -> float:
    """x = 2^k m with m near 1, and ln m = 2 atanh((m - 1) / (m + 1))."""
    bits = np.float64(x * 2.0**_LIFT).view(np.int64) + (_ONE - _ROOT_HALF)
    whole = np.int64((bits >> 52) + np.float64(_WHOLE).view(np.int64)).view(np.float64)
    k = whole - (_WHOLE + 1023 + _LIFT)
    m = np.int64((bits & _FRACTION) + _ROOT_HALF).view(np.float64)
    s = (m - 1) / (m + 1)
    series = _polynomial(_ATANH_SERIES, s * s)
    return k * _LN_2_HIGH + (s * series + k * _LN_2_LOW) if x > 0 else -np.inf


@njit(inline="always")
def _exp(x: float) -> float:
    """For x ≤ 0: 2^k exp(r), with r near 0."""
    whole = np.float64(x * (1 / math.log(2)) + _WHOLE)
    k = whole - _WHOLE
    series = _polynomial(_EXP_SERIES, x - k * _LN_2_HIGH - k * _LN_2_LOW)
    power = np.int64((np.float64(whole).view(np.int64) << 52) + _ONE).view(np.float64)
    return series * power if x > _LEAST_EXPONENT else 0.0


@kernel(**_OPTIONS)
def superset_sums(tile: Floats, runs: Indices, width: int, sign: float) -> None:
    """Add each run's rows to its other rows; with the sign -1, undo that."""
    for step in range(len(runs)):
        run = step if sign > 0 else len(runs) - 1 - step
        target, source = np.uintp(runs[run, 0] * width), np.uintp(runs[run, 1] * width)
        for i in range(np.uintp(runs[run, 2] * width)):
            tile[target + i] += sign * tile[source + i]


@kernel(**_OPTIONS)
def log_commonality(
    shares: Floats, log_agreement: Floats, places: Indices, runs: Indices, width: int, tile: Floats
) -> None:
    """Fill the tile with ln q of these objects' masses, or of a single one for all."""
    tile[: width if len(places) == len(tile) // width - 1 else len(tile)] = 0
    step = np.uintp(len(shares) > 1)
    for j in range(len(places)):
        row = np.uintp(places[j] * width)
        for i in range(np.uintp(width)):
            tile[row + i] = shares[i * step, j]
    superset_sums(tile, runs, width, 1.0)
    for i in range(np.uintp(width), np.uintp(len(tile))):
        tile[i] = _log(tile[i])
    tile[:width] = 0
    if log_agreement.any():
        for start in range(np.uintp(width), np.uintp(len(tile)), np.uintp(width)):
            for i in range(np.uintp(width)):
                tile[start + i] += log_agreement[i * step]


@kernel(**_OPTIONS)
def masses_from(log_q: Floats, runs: Indices, shares: Floats, log_agreement: Floats) -> None:
    """The inverse. No non-empty set's mass depends on q(∅), so any depth can be scaled up."""
    width, n_sets = shares.shape
    rows, scale, total = log_q.reshape((-1, width)), np.full(width, -1e300), np.zeros(width)
    for row in rows[1:]:
        for i in range(width):
            scale[i] = max(row[i], scale[i])
    for row in rows[1:]:
        for i in range(width):
            row[i] -= scale[i]
    for i in range(np.uintp(width), np.uintp(len(log_q))):
        log_q[i] = _exp(log_q[i])
    superset_sums(log_q, runs, width, -1.0)
    for row in rows[1:]:
        for i in range(width):
            total[i] += max(row[i], 0.0)
    for i in range(width):
        agreement = _log(total[i]) + scale[i]
        log_agreement[i] = agreement if agreement < 0 else 0.0
        total[i] = 1 / total[i] if total[i] > 0 else 0.0
    for i in range(np.uintp(width)):
        for j in range(np.uintp(n_sets)):
            shares[i, j] = max(rows[j + np.uintp(1), i], 0.0) * total[i]


@kernel(error_model="numpy", fastmath={"reassoc"})
def normalise_rows(values: Floats, shares: Floats, kept: Floats) -> int:
    """Write each row's last columns, over their sum ``kept``, into ``shares``.

    Returns how many values are negative beyond rounding; they all count as 0.
    """
    skipped, n_negative = np.uintp(values.shape[1] - shares.shape[1]), 0
    for i in range(len(values)):
        total, negative = 0.0, np.int64(values[i, 0] < -1e-9)
        for j in range(np.uintp(shares.shape[1])):
            value = values[i, skipped + j]
            total += 0.0 if value < 0 else value
            negative += value < -1e-9
        kept[i], n_negative = total, n_negative + int(negative)
        divisor = total if total > 0 else 1.0
        for j in range(np.uintp(shares.shape[1])):
            value = values[i, skipped + j]
            shares[i, j] = (0.0 if value < 0 else value) / divisor
    return n_negative
