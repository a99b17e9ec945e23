"""The default fusion: a product rule in which shared evidence counts once.

Table t's log-ratio for class c, l_tc = ln(p_tc / π_tc), is known only up to a constant a_t,
since the table cannot tell how well the classes that it lacks would fit. So l_tc ≈ θ_c + a_t is
solved for θ by weighted least squares, and the result is softmax(ln π + g θ), where the class
shares π move toward those of the tables with rows near the object.

A table's weight w_t is its share of the rows that hold its columns. Tables with the same
columns are thus averaged, and tables with different ones multiplied, up to the exponent g.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from evifuse.arrays import Floats, Mask
from evifuse.dispersed._evidence import Evidence
from evifuse.local import FAR, Places
from evifuse.sites import Federation

# These were chosen on the development data; docs/methods.md has what each term gains.
_SHRINKAGE_ROWS = 40  # a table with this many rows of a class has half of the full weight on it
_TABLES_POWER = 0.5  # V tables with their own columns count as √V, since the columns correlate
_SHARPENING = 0.6  # small tables' models are too cautious: the exponent grows by up to this share
_DIMENSION = 2  # a table's density falls with this power of an object's outlier score
_LOCAL_PRIOR = 0.7  # class shares move this far to near tables', for a class that one site has
_OFFSET_PENALTY = 0.1  # pulls a_t to the table's density, which links classes that share no table
_LEAST_RATIO = 1e-4  # keeps the logarithm of a probability of 0 finite
_ABSTAINING_WEIGHT = 1e-12  # the weight of a table that abstains; it keeps the equations regular


def product_rule(federation: Federation, evidence: Sequence[Evidence], places: Places) -> Floats:
    """Probabilities (n, c); NaN where no table has evidence."""
    counts = federation.counts
    has_evidence = np.array([~np.isnan(own.scores).any(axis=1) for own in evidence], dtype=bool)
    own_shares = counts / counts.sum(axis=1, keepdims=True)
    log_ratios = np.zeros((len(evidence[0].scores), *counts.shape))
    for i, (own, classes) in enumerate(zip(evidence, federation.class_positions, strict=True)):
        ratios = np.where(has_evidence[i, :, None], own.scores / own_shares[i, classes], 1)
        log_ratios[:, i, classes] = np.log(ratios.clip(_LEAST_RATIO))
    log_density = _log_density(federation, evidence, places)
    density_weights = _density_weights(federation, evidence, log_density)
    weights = _row_shares(federation, evidence, has_evidence) * density_weights + _ABSTAINING_WEIGHT
    shrinkage = counts / (counts + _SHRINKAGE_ROWS)
    effects = _class_effects(log_ratios + log_density[:, :, None], weights[:, :, None] * shrinkage)
    nearby = np.log(density_weights @ counts / counts.sum(axis=0).clip(1) + _ABSTAINING_WEIGHT)
    exponent = _exponent(weights, (own_shares * shrinkage).sum(axis=1))
    odds = np.log(federation.prior) + _LOCAL_PRIOR * nearby + exponent * effects
    return np.where(has_evidence.T.any(axis=1, keepdims=True), softmax(odds, axis=1), np.nan)


def _exponent(weights: Floats, shrinkage: Floats) -> Floats:
    """(n, 1): it grows with the effective number of tables behind the mean θ.

    A table that is small beside the others has little part in θ, and so counts little here.
    """
    parts = weights * shrinkage
    mean_shrinkage = (parts @ shrinkage) / parts.sum(axis=1)
    n_tables = (parts.sum(axis=1) / mean_shrinkage).clip(1)
    return ((1 + _SHARPENING * (1 - mean_shrinkage)) * n_tables**_TABLES_POWER)[:, None]


def _row_shares(federation: Federation, evidence: Sequence[Evidence], has_evidence: Mask) -> Floats:
    """(n, L): each table's mean share of the rows that hold the values that it can use."""
    holdings, positions = federation.holdings, federation.column_positions
    total, held = np.zeros((has_evidence.shape[1], holdings.shape[1])), []
    for own, columns, rows, answered in zip(
        evidence, positions, holdings, has_evidence, strict=True
    ):
        held.append((np.asarray(own.present) & answered[:, None]) * rows[columns])
        total[:, columns] += held[-1]
    return np.column_stack(
        [
            (rows / total[:, columns].clip(1)).sum(axis=1) / np.count_nonzero(rows, axis=1).clip(1)
            for rows, columns in zip(held, positions, strict=True)
        ]
    )


def _density_weights(
    federation: Federation, evidence: Sequence[Evidence], log_density: Floats
) -> Floats:
    """(n, L): among tables with the same columns, those with rows near an object take over.

    Pooled rows would do that by themselves. Densities on other columns cannot be compared.
    """
    alike: dict[frozenset[int], list[int]] = {}
    for i, (own, columns) in enumerate(zip(evidence, federation.column_positions, strict=True)):
        used = np.compress(own.asked & (federation.holdings[i, columns] > 0), columns)
        alike.setdefault(frozenset(used.tolist()), []).append(i)
    factors, sizes = np.empty_like(log_density), federation.counts.sum(axis=1)
    for tables in alike.values():
        density = softmax(log_density[:, tables], axis=1)
        factors[:, tables] = density / (density @ sizes[tables] / sizes[tables].sum())[:, None]
    return factors


def _log_density(federation: Federation, evidence: Sequence[Evidence], places: Places) -> Floats:
    """(n, L), against that at a table's usual row.

    Far beyond all the tables, distance says nothing but which of them reaches furthest that way.
    """
    scores = np.array([own.outlier_scores for own in evidence]).T
    if len(far := np.argwhere(np.abs(places) == FAR)):
        means, deviations = federation.moments("root")
        for column in np.unique(far[:, 1]):
            holders = np.flatnonzero(federation.holdings[:, column])
            mean, deviation = means[holders, column], deviations[holders, column]
            for side in (-1, 1):
                reach = side * mean + 2 * deviation
                short = (np.fmax.reduce(reach) - reach) / (np.fmax.reduce(deviation) or 1)
                scores[np.ix_(places[:, column] == side * FAR, holders)] = 1 + np.nan_to_num(short)
    return -_DIMENSION * np.log(np.ascontiguousarray(scores))


def _class_effects(values: Floats, weights: Floats) -> Floats:
    """θ (n, c) of the least-squares fit values ≈ θ_c + a_t, for each object's (L, c) table.

    Either set of unknowns follows from the other, so only the smaller one is solved for.
    """
    by_class, by_table = weights.sum(axis=1), (1 + _OFFSET_PENALTY) * weights.sum(axis=2)
    weighted = weights * values
    sums = weighted.sum(axis=1), weighted.sum(axis=2)
    if values.shape[2] <= values.shape[1]:
        return _solve(weights.swapaxes(1, 2), by_class, by_table, *sums)
    offsets = _solve(weights, by_table, by_class, *sums[::-1])
    return np.asarray((sums[0] - np.einsum("ntc,nt->nc", weights, offsets)) / by_class)


def _solve(links: Floats, own: Floats, other: Floats, sums: Floats, other_sums: Floats) -> Floats:
    """x of the equations own × x + links @ y = sums, and other × y + linksᵀ @ x = other_sums."""
    shares = links / other[:, None]
    system, diagonal = -shares @ links.swapaxes(1, 2), np.arange(own.shape[1])
    system[:, diagonal, diagonal] += own
    reduced = sums[:, :, None] - shares @ other_sums[:, :, None]
    return np.asarray(np.linalg.solve(system, reduced)[:, :, 0], np.float64)
