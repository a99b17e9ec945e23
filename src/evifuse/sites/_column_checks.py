"""Whether any two tables hold a shared column in other units, other codes or another type."""

from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np
from scipy.special import binom, stdtr

from evifuse.arrays import Floats, Mask
from evifuse.errors import TablesDisagreeError, listing
from evifuse.sites._federation import Federation
from evifuse.sites._summary import ColumnSummary, winsorised
from evifuse.tabular import as_number, fold

CHANCE = 0.002
"""Of refusing tables that are alike, over all that is compared."""

_SPAN = 1.645  # deviations; the middle 90% of a normal column lies this near its mean
_OTHER_UNIT = 4 ** (1 / 3)  # as a ratio of cube roots; real sites' levels seldom differ fourfold
_LEAST_SHIFT = 1.0  # deviations; a column that is mostly 0 changes fourfold by chance
_NEARLY_ALL = 0.9  # of the rows; with fewer, a code that seems absent may only be rare
_FIVEFOLD = 5  # so far apart, even a few values are not alike


def check_columns(federation: Federation, accepted: Collection[str]) -> None:
    """Every pair of tables is compared, so a further table never hides a disagreement."""
    for name, first, second in (*_other_values(federation), *_other_units(federation)):
        if fold(name) not in accepted:
            holders = federation.shared_columns[name]
            a, b = (
                f"{federation.names[i]!r} holds {_content(holders[i])}" for i in (first, second)
            )
            raise TablesDisagreeError(f"the tables disagree on column {name!r}: {a}, and {b}", name)


def _other_values(federation: Federation) -> Iterator[tuple[str, int, int]]:
    for name, holders in federation.shared_columns.items():
        if any(column.levels for column in holders.values()):
            # Of tables with the same kind and levels, the largest stands for all.
            by_size = sorted(holders, key=lambda i: holders[i].n_present)
            distinct = {(holders[i].kind, frozenset(holders[i].levels)): i for i in by_size}
            for a, b in combinations(sorted(distinct.values()), 2):
                if not _may_match(holders[a], holders[b]):
                    yield name, a, b
                    break


def _may_match(a: ColumnSummary, b: ColumnSummary) -> bool:
    if a.kind != b.kind:  # codes that one table calls categories and the other numbers
        numbers, words = (a, b) if a.kind == "numeric" else (b, a)
        codes = [as_number(fold(level)) for level in words.levels]
        if None in codes or any(code % 1 for code in codes if code):
            return False
        mean, deviation = numbers.moments or (0, np.inf)
        return not codes or any(
            abs(code - mean) <= 3 * deviation for code in codes if code is not None
        )
    # Only the common values of a table may be known.
    known = min(sum(one.levels.values()) / one.n_present for one in (a, b))
    if a.kind == "numeric":
        return known < _NEARLY_ALL or not _are_shifted_codes(a, b)
    return known < 0.5 or not set(map(fold, a.levels)).isdisjoint(map(fold, b.levels))


def _are_shifted_codes(a: ColumnSummary, b: ColumnSummary) -> bool:
    """Such as 0 and 1 against 1 and 2, where chance would have given each the other's end."""
    low, high = sorted(
        (np.array(sorted((int(c), n) for c, n in x.levels.items())) for x in (a, b)),
        key=np.ndarray.tolist,
    )
    if not 1 < len(low) == len(high) or np.ptp(high[:, 0] - low[:, 0]) or high[0, 0] == low[0, 0]:
        return False
    n_low, n_high = low[:, 1].sum(), high[:, 1].sum()
    share = n_low / (n_low + n_high)
    return bool(share ** low[0, 1] * (1 - share) ** high[-1, 1] < CHANCE / 10)


def _other_units(federation: Federation) -> Iterator[tuple[str, int, int]]:
    """Numbers that lie apart, or are several times the others, unless their classes explain it."""
    plain, root, n = federation.moments("moments"), federation.moments("root"), federation.holdings
    chance = CHANCE / max(len(federation.shared_columns) * len(n) * (len(n) - 1) / 2, 1)
    for i in range(len(n) - 1):
        rest = slice(i + 1, None)
        low, high = np.minimum(root[0, i], root[0, rest]), np.maximum(root[0, i], root[0, rest])
        spread = root[1, i] + root[1, rest]
        scaled = (low > 0) & (high > _OTHER_UNIT * low) & (high - low > _LEAST_SHIFT * spread / 2)
        apart = _lie_apart(plain[:, i], plain[:, rest]) | _lie_apart(root[:, i], root[:, rest])
        fivefold = _lie_apart(plain[:, i], plain[:, rest], _FIVEFOLD) & (n[i] > 1) & (n[rest] > 1)
        for other, j in np.argwhere(scaled | apart) + np.array([i + 1, 0]):
            pair = [i, other]
            means, deviations = root[:, pair, j]
            p = _p_value(means, deviations, n[pair, j])
            if any(federation.shared_columns[federation.columns[j]][k].levels for k in pair):
                # A few codes are far from normal. No two samples are surer than if they lie apart.
                p = max(p, 2 / binom(n[pair, j].sum(), n[i, j]))
            is_sure = fivefold[other - i - 1, j] or p < chance
            if is_sure and not _explained_by_classes(federation, i, other, j, np.ptp(means)):
                yield federation.columns[j], i, other


def _lie_apart(one: Floats, others: Floats, factor: float | None = None) -> Mask:
    """Their middle 90% do not overlap or, given a factor, are that many times each other."""
    tops = np.minimum(one[0] + _SPAN * one[1], others[0] + _SPAN * others[1])
    bottoms = np.maximum(one[0] - _SPAN * one[1], others[0] - _SPAN * others[1])
    return bottoms > tops if factor is None else (bottoms > factor * tops) & (tops > 0)


def _p_value(means: Floats, deviations: Floats, sizes: Floats) -> float:
    """Of Student's t, with the larger deviation for both, as a small table's may be 0 by chance.

    The moments are winsorised, which narrows a small table's deviation. Yuen's standard error
    allows for that, by counting the values that were left as they are.
    """
    if sizes.sum() < 3:
        return 1.0
    if not deviations.any():  # two constants: by chance only if all their rows fell so
        return float(0.5 ** sizes.min())
    kept = sizes - 2 * winsorised(sizes)
    t = np.ptp(means) / (deviations.max() * np.sqrt((sizes / kept**2).sum()))
    return float(2 * stdtr(kept.sum() - 2, -t))


def _explained_by_classes(
    federation: Federation, a: int, b: int, column: int, difference: float
) -> bool:
    """A clinic for severe cases has higher values than the others, but not within each class."""
    differences = (federation.class_means(a) - federation.class_means(b))[:, column]
    weights = federation.counts[[a, b]].min(axis=0) * ~np.isnan(differences)
    return bool(
        weights.any() and abs(np.nansum(weights * differences)) < weights.sum() * difference / 2
    )


def _content(column: ColumnSummary) -> str:
    if column.kind == "categorical":
        return f"the categories {listing(column.levels)}"
    if sum(column.levels.values()) == column.n_present:
        return f"the numbers {listing(column.levels)}"
    if column.root is None:
        return "numbers"
    low, high = ((column.root[0] + side * _SPAN * column.root[1]) ** 3 for side in (-1, 1))
    return f"numbers from about {low:.3g} to {high:.3g}"
