"""The default fusion: a product rule in which shared evidence counts once.

For the tables that know both of two classes, the log-odds between them are

    prior + (Σ_t w_t r_t + κ Σ_t Σ_a (s_ta - w_t) m_ta) / √(Σ_t w_t).

r_t is table t's log-odds less its own prior, and m_ta what its attribute a says alone. s_ta is
its share of all the rows that hold a, and w_t the mean of those shares. So tables with the same
columns are averaged, and tables with different ones multiplied. The second sum mends what one
weight for a whole table gets wrong, and the root allows for tables being correlated.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, product

import numpy as np
from scipy.special import logsumexp, softmax

from evifuse.arrays import Floats, Mask
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._summary import Evidence

_KAPPA = 0.65
_ORIGIN_WEIGHT = 0.5  # the attributes are not independent witnesses of where an object is from


@dataclass(frozen=True)
class ProductRule:
    """Without ``by_attribute``, the second sum is left out; that serves the ablation study."""

    by_attribute: bool = True

    def __call__(self, federation: Federation, evidence: Sequence[Evidence]) -> Floats:
        """Probabilities (n, c); NaN where no table has evidence."""
        tables = [_Aligned(federation, i, one) for i, one in enumerate(evidence)]
        # Classes that the same tables know form a group. A table takes no part in the contest
        # between two classes unless it knows both.
        patterns, group_of = np.unique(federation.counts.T > 0, axis=0, return_inverse=True)
        between: dict[bytes, Floats] = {}
        against = np.full(tables[0].ratios.shape, -np.inf)
        for (g, first), (h, second) in product(enumerate(patterns), repeat=2):
            own, rivals, judges = group_of == g, group_of == h, first & second
            if judges.any() and judges.tobytes() not in between:
                panel = list(compress(tables, judges))
                between[judges.tobytes()] = self._log_odds(panel) + self._prior(panel)
            odds = between.get(judges.tobytes())
            if odds is None:
                odds = _by_densities_alone(tables, own, rivals) + np.log(federation.prior)
            lead = logsumexp(odds[:, rivals], axis=1, keepdims=True) - odds[:, own]
            against[:, own] = np.logaddexp(against[:, own], lead)
        spoke = np.any([table.present.any(axis=1) for table in tables], axis=0)
        return np.where(spoke[:, None], softmax(-against, axis=1), np.nan)

    def _log_odds(self, tables: list[_Aligned]) -> Floats:
        odds, total = np.zeros(tables[0].ratios.shape), np.zeros(len(tables[0].ratios))
        for table, shares in zip(tables, _shares(tables), strict=True):
            weight = shares.sum(axis=1) / np.maximum(table.present.sum(axis=1), 1)
            odds += weight[:, None] * table.ratios
            total += weight
            if self.by_attribute:
                surplus = shares - weight[:, None] * table.present
                odds += _KAPPA * np.einsum("na,nac->nc", surplus, table.densities)
        return odds / np.sqrt(np.maximum(total, 1))[:, None]

    def _prior(self, tables: list[_Aligned]) -> Floats:
        """ln of the class counts, with each table's weighted by how like its own the object is.

        Where the tables' class shares differ, an object's likely origin is evidence.
        """
        counts = np.stack([table.counts for table in tables])
        likeness = np.zeros((len(tables), *tables[0].ratios.shape))
        if np.ptp(counts, axis=0).any():
            pooled = _pooled_densities(tables)
            for i, table in enumerate(tables):
                unusual = (table.densities - pooled[:, table.columns]) * table.has_density[
                    :, :, None
                ]
                likeness[i] = (
                    _ORIGIN_WEIGHT * np.nansum(unusual, axis=1) + table.gap_likelihood[:, None]
                )
        return logsumexp(likeness, axis=0, b=counts[:, None])


class _Aligned:
    """One table's evidence on all the classes, with zeros where it has none."""

    def __init__(self, federation: Federation, index: int, evidence: Evidence) -> None:
        summary, classes = federation.summaries[index], federation.class_positions[index]
        self.n_columns = len(federation.columns)
        self.columns = [federation.columns.index(name) for name in federation.column_names[index]]
        self.counts = federation.counts[index]
        self.knows = self.counts > 0
        self.rows = np.array([column.n_present for column in summary.columns], dtype=np.float64)
        self.present = evidence.present & ~np.isnan(evidence.scores).all(axis=1, keepdims=True)
        self.ratios = np.zeros((len(self.present), len(self.knows)))
        self.densities = np.zeros((*self.present.shape, len(self.knows)))
        prior = np.divide(summary.class_counts, sum(summary.class_counts))
        # Other models' probabilities can be 0, and one such table must not have a veto.
        floor = 0.05 if evidence.attribute_scores is None else 1e-12
        self.ratios[:, classes] = np.nan_to_num(np.log(evidence.scores / prior + floor))
        self.has_density = np.zeros_like(self.present)
        if evidence.attribute_scores is not None:
            self.densities[:, :, classes] = np.nan_to_num(evidence.attribute_scores)
            self.has_density = ~np.isnan(evidence.attribute_scores[:, :, 0])
        in_all = [
            all(name in names for names in federation.column_names)
            for name in federation.column_names[index]
        ]
        filled = np.clip(self.rows / sum(summary.class_counts), 0.02, 0.98)
        self.gap_likelihood = np.log(np.where(evidence.gaps, 1 - filled, filled)) @ (
            evidence.asked & in_all
        )


def _shares(tables: list[_Aligned]) -> list[Floats]:
    """For each table, (n, its columns): its share of the rows that speak on that value."""
    total = np.zeros((len(tables[0].present), tables[0].n_columns))
    for table in tables:
        total[:, table.columns] += table.present * table.rows
    return [t.present * t.rows / np.maximum(total[:, t.columns], 1) for t in tables]


def _pooled_densities(tables: list[_Aligned]) -> Floats:
    """The tables' mean log-density, (n, all columns, c); NaN where none has one."""
    shape = (len(tables[0].present), tables[0].n_columns, len(tables[0].knows))
    sums, weights = np.zeros(shape), np.zeros(shape)
    for table in tables:
        weight = (table.has_density * table.rows)[:, :, None] * table.knows
        sums[:, table.columns] += weight * table.densities
        weights[:, table.columns] += weight
    return sums / np.where(weights > 0, weights, np.nan)


def _by_densities_alone(tables: list[_Aligned], own: Mask, rivals: Mask) -> Floats:
    """For classes that no table has together: the attributes on which both have a density."""
    pooled = _pooled_densities(tables)
    comparable = ~np.isnan(pooled[:, :, own | rivals]).any(axis=2, keepdims=True)
    return _KAPPA * np.nansum(pooled * comparable, axis=1)
