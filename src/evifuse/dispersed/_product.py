"""The default fusion: a product rule in which shared evidence counts once.

Table t's log-ratio for class c, l_tc = ln(p_tc / π_tc), is known only up to a constant a_t,
since the table cannot tell how well the classes that it lacks would fit. So l_tc ≈ θ_c + a_t is
solved for θ by weighted least squares, and the result is softmax(ln π + g θ).

A table's weight w_t is its share of the rows that hold its columns. Tables with the same
columns are thus averaged, and tables with different ones multiplied, as far as the gain g
allows. π leans toward the class shares of the tables that have rows near the object.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax, xlogy

from evifuse.arrays import Floats
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._summary import Evidence

# These were chosen on the development data, for the error and the log loss together.
_NO_VETO = 0.01  # a table that gives a class nothing still leaves it this much of its share
_HALF_KNOWN = 20  # a table with this many rows of a class has half a say on it
_GAIN, _GAIN_POWER = 1.2, 0.6  # g = 1.2 Σw / V^0.6, as V voices are correlated, not independent
_DIMENSION = 3  # a table's density falls with this power of an object's strangeness
_ALIKE = 4  # the power of the share of common columns; strangeness compares only on the same
_ANCHOR = 0.1  # pulls a_t to what strangeness suggests, which links classes that share no table
_LOCAL_PRIOR = 0.4  # how far the class shares lean to those of the tables near the object
_LITTLE_NEWS = 0.05  # in nats beyond its class shares; a table that says less hardly counts in V
_SILENT = 1e-12  # the weight of a table that abstains; it keeps the equations regular


def product_rule(federation: Federation, evidence: Sequence[Evidence]) -> Floats:
    """Probabilities (n, c); NaN where no table has evidence."""
    counts, strangeness = federation.counts, np.array([own.strangeness for own in evidence]).T
    own_shares = counts / counts.sum(axis=1, keepdims=True)
    probabilities = np.tile(own_shares, (len(evidence[0].scores), 1, 1))
    for i, (own, classes) in enumerate(zip(evidence, federation.class_positions, strict=True)):
        speaks = ~np.isnan(own.scores).any(axis=1)
        probabilities[np.flatnonzero(speaks)[:, None], i, classes] = own.scores[speaks]
    ratios = probabilities / np.where(counts > 0, own_shares, 1)
    log_density = -_DIMENSION * np.log(np.ascontiguousarray(strangeness))
    nearness = _nearness(federation, log_density)
    weights = _row_shares(federation, evidence) * nearness + _SILENT
    known = counts / (counts + _HALF_KNOWN)
    # A table says more about the class that it favours than about how it ranks the rest.
    say = weights[:, :, None] * known * (1 + probabilities)
    log_ratios = np.log((1 - _NO_VETO) * ratios + _NO_VETO) + log_density[:, :, None]
    news = xlogy(probabilities, ratios).sum(axis=2)
    gain = _gain(weights, (own_shares * known).sum(axis=1), news)
    lean = _LOCAL_PRIOR * np.log(nearness @ counts / counts.sum(axis=0))
    odds = np.log(federation.prior) + lean + gain * _class_effects(log_ratios, say)
    spoke = np.any([~np.isnan(own.scores).any(axis=1) for own in evidence], axis=0)
    return np.where(spoke[:, None], softmax(odds, axis=1), np.nan)


def _gain(weights: Floats, known: Floats, news: Floats) -> Floats:
    """(n, 1): the number of tables behind the mean θ, less what they say in common.

    A table that is small beside the others has little part in θ, and so counts little here.
    """
    parts = weights * known
    parts *= parts.sum(axis=1, keepdims=True) / (parts @ known)[:, None]
    n_voices = (parts * news / (news + _LITTLE_NEWS)).sum(axis=1, keepdims=True).clip(1)
    return _GAIN * parts.sum(axis=1, keepdims=True).clip(1) / n_voices**_GAIN_POWER


def _row_shares(federation: Federation, evidence: Sequence[Evidence]) -> Floats:
    """(n, L): each table's mean share of the rows that hold the values that it can use."""
    holdings = federation.holdings
    total = np.zeros((len(evidence[0].scores), holdings.shape[1]))
    held = []
    for own, columns, rows in zip(evidence, federation.column_positions, holdings, strict=True):
        speaks = ~np.isnan(own.scores).any(axis=1, keepdims=True)
        held.append((np.asarray(own.present) & speaks) * rows[columns])
        total[:, columns] += held[-1]
    return np.column_stack(
        [
            (rows / total[:, columns].clip(1)).sum(axis=1) / np.count_nonzero(rows, axis=1).clip(1)
            for rows, columns in zip(held, federation.column_positions, strict=True)
        ]
    )


def _nearness(federation: Federation, log_density: Floats) -> Floats:
    """(n, L): the factor by which tables that have rows near an object take over its columns.

    Pooled rows would do that by themselves.
    """
    has = (federation.holdings > 0).astype(np.float64)
    n_own, n_common = has.sum(axis=1, keepdims=True), has @ has.T
    alike = (n_common / (n_own + n_own.T - n_common)) ** _ALIKE
    # rivals[t, u] is table u's mean share of table t's columns.
    rivals = has @ (federation.holdings / federation.holdings.sum(axis=0).clip(1)).T / n_own
    lead = np.exp(alike * (log_density[:, None, :] - log_density[:, :, None]))
    return 1 / (rivals * lead).sum(axis=2)


def _class_effects(values: Floats, weights: Floats) -> Floats:
    """θ (n, c) of the least-squares fit values ≈ θ_c + a_t, for each object's (L, c) table.

    θ is a weighted mean once a is known, so only L equations are solved, whatever c is.
    """
    shares = weights / weights.sum(axis=1, keepdims=True)
    means = (shares * values).sum(axis=1)
    system = -weights @ shares.swapaxes(1, 2)
    tables = np.arange(values.shape[1])
    system[:, tables, tables] += (1 + _ANCHOR) * weights.sum(axis=2)
    surplus = (weights * (values - means[:, None])).sum(axis=2, keepdims=True)
    return means - (shares * np.linalg.solve(system, surplus)).sum(axis=1)
