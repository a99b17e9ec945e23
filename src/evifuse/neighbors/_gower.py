"""Gower's (1971) similarity to the rows of a reference table."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats, Indices
from evifuse.errors import InputError, listing, unknown
from evifuse.neighbors._kernels import BLOCK, aligned, fill_distances, keep_best
from evifuse.tabular import Table, fold
from evifuse.threads import for_blocks

Missing = Literal["shrink", "skip", "category"]
ColumnWeights = Mapping[Hashable, float] | ArrayLike | None

_OWN_CATEGORY = 1e100  # equal to itself, and far from every scaled value
_ABSENT = {"0", "false", "no", "n", "f", "absent"}
_QUERIES_A_CALL = 64


class GowerReference:
    """A table prepared for comparison: scaled, weighted and laid out in blocks."""

    def __init__(
        self, table: Table, weights: ColumnWeights, asymmetric: Sequence[Hashable], missing: Missing
    ) -> None:
        if missing not in get_args(Missing):
            raise unknown("treatment of missing values", missing, get_args(Missing))
        values, nominal = table.values, table.is_nominal
        self.missing = missing
        self.absent_codes = dict(_absent_code(table, name) for name in asymmetric)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        weight = np.where(np.isnan(low), 0.0, _column_weights(table, weights))
        self.low = np.nan_to_num(low)
        self.scale = weight * np.where(nominal, 2.0, 1 / np.where(high > low, high - low, np.inf))
        weight = np.concatenate([weight, weight[list(self.absent_codes)]])
        self.weights = np.pad(weight, (0, -len(weight) % 4))

        n_blocks = -(-len(values) // BLOCK)
        self.n_rows = len(values)
        self.blocks = aligned(n_blocks * len(self.weights) * BLOCK).reshape(n_blocks, -1, BLOCK)
        self.held = np.empty((n_blocks, BLOCK))
        self.complete = True
        for b in range(0, n_blocks, 64):
            scaled = self._scaled(values[b * BLOCK : (b + 64) * BLOCK], query=False)
            self.complete &= not np.isnan(scaled[:, self.weights > 0]).any()
            scaled = np.pad(scaled, ((0, -len(scaled) % BLOCK), (0, 0)))
            self.blocks[b : b + 64] = scaled.reshape(-1, BLOCK, len(self.weights)).swapaxes(1, 2)
            self.held[b : b + 64] = (~np.isnan(scaled) @ self.weights).reshape(-1, BLOCK)
        self.prior = np.nan
        if missing == "shrink" and not self.complete:
            used = np.flatnonzero(weight[: len(low)])
            typical = [_mean_similarity(values[:, j], nominal[j]) for j in used]
            self.prior = float(np.average(typical, weights=weight[used]))

    def distances(self, table: Table) -> Floats:
        """1 - similarity to every reference row, (n, m)."""
        out = np.empty((len(table), self.n_rows))
        queries, layout = self._queries(table), self._layout()
        for_blocks(
            lambda rows: fill_distances(queries[rows], *layout, out[rows]),
            len(table),
            self._queries_a_call(),
        )
        return out

    def mean_of_best(self, table: Table, bounds: Indices, k: int) -> Floats:
        """The mean of the k highest similarities within each run of reference rows."""
        counts = np.minimum(np.diff(bounds), k)
        out = np.empty((len(table), len(counts)))
        queries, layout = self._queries(table), self._layout()

        def work(rows: slice) -> None:
            best = np.zeros((len(out[rows]), len(counts), counts.max()))
            keep_best(queries[rows], *layout, self.prior, bounds, best)
            out[rows] = np.minimum(best.sum(axis=2) / counts, 1.0)

        for_blocks(work, len(table), self._queries_a_call())
        return out

    def _layout(self) -> tuple[Floats, Floats, Floats, bool]:
        return self.blocks, self.held, self.weights, self.complete

    def _queries_a_call(self) -> int:
        return max(_QUERIES_A_CALL, 2**19 // max(self.n_rows, BLOCK))

    def _queries(self, table: Table) -> Floats:
        """Scaled queries, each followed by the weight that a complete row would share."""
        scaled = self._scaled(table.values, query=True)
        p = len(self.low)
        asked = ~np.isnan(scaled[:, :p]) @ self.weights[:p]
        return np.ascontiguousarray(np.column_stack([scaled, asked]))

    def _scaled(self, values: Floats, *, query: bool) -> Floats:
        p = len(self.low)
        scaled = np.zeros((len(values), len(self.weights)))
        scaled[:, :p] = (values - self.low) * self.scale
        if self.missing == "category":
            scaled[np.isnan(scaled)] = _OWN_CATEGORY
        # An asymmetric column gets a twin in which "absent" is missing. Queries that hold
        # "absent" are compared with the twin, so that two absences do not count.
        for twin, (j, code) in enumerate(self.absent_codes.items(), start=p):
            absent = values[:, j] == code
            scaled[:, twin] = np.where(absent == query, scaled[:, j], np.nan)
            if query:
                scaled[absent, j] = np.nan
        return scaled


def gower_distances(
    X: Any,
    Y: Any = None,
    *,
    weights: ColumnWeights = None,
    asymmetric: Sequence[Hashable] = (),
    missing: Literal["skip", "category"] = "skip",
) -> Floats:
    """One minus Gower's similarity between the rows of X and those of Y.

    Numbers and ordered categories differ by their distance over the column's range, at
    most 1; other categories by 0 or 1.

    Parameters
    ----------
    X : DataFrame or array of shape (n, p)
    Y : DataFrame or array of shape (m, p), default X
        The ranges come from Y.
    weights : mapping from column name to weight, or array of shape (p,)
    asymmetric : names or positions of binary columns in which two absences (0, False, "no")
        say nothing.
    missing : {"skip", "category"}
        Skip an attribute that either row lacks, or count "missing" as a value.

    Returns
    -------
    ndarray of shape (n, m), float64; NaN where two rows share no attribute.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [20, 30, 60], "smokes": ["no", "no", "yes"]})
    >>> gower_distances(X)[0]
    array([0.   , 0.125, 1.   ])
    """
    table = Table.of(X)
    reference = table if Y is None else Table.of(Y)
    if len(table.attributes) != len(reference.attributes) or None in table.locate(reference):
        raise InputError(
            f"X and Y need the same columns: {listing(table.names)} "
            f"against {listing(reference.names)}"
        )
    prepared = GowerReference(reference, weights, asymmetric, missing)
    return prepared.distances(table.conform(reference))


def _position(table: Table, column: Hashable) -> int:
    if column in table.names:
        return table.names.index(column)
    if isinstance(column, int) and 0 <= column < len(table.names):
        return column
    raise unknown("column", column, table.names)


def _column_weights(table: Table, weights: ColumnWeights) -> Floats:
    weight = np.ones(len(table.attributes))
    if isinstance(weights, Mapping):
        weight[[_position(table, name) for name in weights]] = list(weights.values())
    elif weights is not None:
        weight = np.asarray(weights, dtype=np.float64)
    valid = np.isfinite(weight).all() and (weight >= 0).all() and weight.any()
    if weight.shape != (len(table.attributes),) or not valid:
        raise InputError("weights need one finite, non-negative number a column, not all zero")
    return weight / weight.max()


def _absent_code(table: Table, column: Hashable) -> tuple[int, float]:
    position = _position(table, column)
    attribute, values = table.attributes[position], table.values[:, position]
    if attribute.kind == "numeric":
        if np.isin(values[~np.isnan(values)], (0, 1)).all():
            return position, 0.0
    elif len(attribute.levels) <= 2:
        absent = [code for code, level in enumerate(attribute.levels) if fold(level) in _ABSENT]
        if absent or len(attribute.levels) < 2:
            return position, absent[0] if absent else -1.0
    raise InputError(f"asymmetric column {column!r} must hold 0/1, False/True or no/yes")


def _mean_similarity(column: Floats, nominal: bool) -> float:
    """The similarity to expect of two random values of a column."""
    values = column[~np.isnan(column)]
    if nominal:
        shares = np.bincount((values - values.min()).astype(np.intp)) / len(values)
        return float(shares @ shares)
    values.sort()
    below, extent = np.arange(1, len(values)) / len(values), values[-1] - values[0]
    return float(1 - 2 * (below * (1 - below)) @ np.diff(values) / extent) if extent else 1.0
