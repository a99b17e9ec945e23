"""Whether tables mean the same by their classes, judged by the class means of shared columns."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from evifuse.arrays import Floats, Indices, Mask
from evifuse.errors import TablesDisagreeError, listing
from evifuse.sites._column_checks import CHANCE
from evifuse.sites._federation import Federation
from evifuse.tabular import as_number, fold

_REFERENCES = 4  # the largest tables, with which each other one is compared
_MOST_CLASSES = 50  # of a pair of tables, the most common; the time grows with their square
_FEWEST_ROWS = 5  # of a class; the mean of fewer says little
_OPPOSITE = -0.3  # a cosine; labels that are passed round three classes give about -0.5
_SAME_ROWS = 0.4  # of the distance to the nearest other class
_ROUNDING = 0.04  # of a deviation: the error of a mean that was rounded to a tenth of one


@dataclass(frozen=True)
class _Pair:
    """Two tables' class means (2, classes, features), in deviations, and their squared errors."""

    tables: tuple[int, int]
    classes: Indices
    means: Floats
    errors: Floats

    @property
    def has(self) -> Mask:
        return np.asarray(~np.isnan(self.means).all(axis=2))

    def difference(self, first: tuple[int, int], second: tuple[int, int]) -> tuple[Floats, Floats]:
        """Between two (table, class): each feature's difference, and that over its error."""
        difference = np.nan_to_num(self.means[first] - self.means[second])
        return difference, difference / np.sqrt(self.errors[first] + self.errors[second])

    def distance(self, first: tuple[int, int], second: tuple[int, int]) -> float:
        return float(np.linalg.norm(self.difference(first, second)[0]))

    def differ(self, first: tuple[int, int], second: tuple[int, int]) -> bool:
        """Clearly so, in some feature."""
        clear = -ndtri(CHANCE / 2 / self.means[0].size)
        return bool(np.abs(self.difference(first, second)[1]).max() > clear)


def check_swapped_labels(federation: Federation, target: object, accepted: Collection[str]) -> None:
    """In one table two classes differ in one direction, and in another in the opposite one."""
    pairs = list(_pairs(federation, accepted))
    swaps = {p.tables: found for p in pairs if (found := _swapped(p, len(pairs))) is not None}
    if not swaps:
        return
    blamed = Counter(table for tables in swaps for table in tables)
    odd = max(blamed, key=lambda table: (blamed[table], -federation.counts[table].sum()))
    others = [federation.names[a + b - odd] for a, b in swaps if odd in (a, b)]
    classes = federation.classes[next(found for tables, found in swaps.items() if odd in tables)]
    raise TablesDisagreeError(
        f"the labels of {federation.names[odd]!r} seem to be swapped: its classes "
        f"{listing(classes)} differ in the opposite way to those of {listing(others)}",
        target,
    )


def check_class_codes(federation: Federation, target: object, accepted: Collection[str]) -> None:
    """Where each of two tables has classes that the other lacks, they may be the same ones."""
    if federation.has_class.all():
        return
    for pair in _pairs(federation, accepted):
        has = federation.has_class[list(pair.tables)]
        if not ((has[0] & ~has[1]).any() and (has[1] & ~has[0]).any()):
            continue
        if pair.means.size:
            is_private = (has & ~has[::-1])[:, pair.classes] & pair.has
            shared, private = (
                np.flatnonzero(pair.has.all(axis=0)),
                list(map(np.flatnonzero, is_private)),
            )
            are_recoded = _lies_apart(pair, shared, private) or _are_twins(pair, private)
        else:
            are_recoded = _are_counted_from_another_start([federation.classes[own] for own in has])
        if are_recoded:
            a, b = (
                f"{s.name!r} has {listing(s.classes)}"
                for s in map(federation.summaries.__getitem__, pair.tables)
            )
            raise TablesDisagreeError(
                f"the tables seem to have other codes for the same classes: {a}, and {b}", target
            )


def _swapped(pair: _Pair, n_pairs: int) -> Indices | None:
    """Two classes whose differences point apart, and clearly so in some feature of both tables."""
    shared = np.flatnonzero(pair.has.all(axis=0))
    first, second = shared[np.array(np.triu_indices(len(shared), 1))]
    if not len(first):
        return None
    errors = np.sqrt(pair.errors[:, first] + pair.errors[:, second])[:, :, None]
    a, b = np.nan_to_num((pair.means[:, first] - pair.means[:, second]) / errors)
    norms = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
    clear = -ndtri(np.sqrt(CHANCE / 2 / a.size / n_pairs))  # by chance, both would have to be
    opposed = ((a * b < 0) & (np.minimum(abs(a), abs(b)) > clear)).any(axis=1)
    found = np.flatnonzero(opposed & ((a * b).sum(axis=1) < _OPPOSITE * norms))
    return pair.classes[[first[found[0]], second[found[0]]]] if len(found) else None


def _lies_apart(pair: _Pair, shared: Indices, private: list[Indices]) -> bool:
    """A shared class clearly differs between the tables, and in each it matches another one."""

    def matches_another(label: int, own: int) -> bool:
        others = {*shared, *private[1 - own]} - {label}
        nearest = min((pair.distance((own, label), (1 - own, k)) for k in others), default=np.inf)
        return nearest < _SAME_ROWS * pair.distance((0, label), (1, label))

    return any(
        pair.differ((0, label), (1, label))
        and matches_another(label, 0)
        and matches_another(label, 1)
        for label in shared
    )


def _are_twins(pair: _Pair, private: list[Indices]) -> bool:
    """Each class that only the first table has looks like one that only the other has."""

    def has_twin(label: int) -> bool:
        rivals = [(0, k) for k in np.flatnonzero(pair.has[0]).tolist() if k != label]
        if not rivals:
            return False
        rival = min(rivals, key=lambda one: pair.distance((0, label), one))
        twin = min(pair.distance((0, label), (1, k)) for k in private[1])
        is_near = twin < _SAME_ROWS * pair.distance((0, label), rival)
        return is_near and pair.differ((0, label), rival)

    return 0 < len(private[0]) == len(private[1]) and all(map(has_twin, private[0]))


def _are_counted_from_another_start(classes: list[Indices]) -> bool:
    """Such as 0 and 1 against 1 and 2, for tables whose rows cannot be compared."""
    a, b = (np.sort(np.array(list(map(as_number, own)), float)) for own in classes)
    return len(a) == len(b) > 1 and {a[0], b[0]} == {0, 1} and bool((np.abs(a - b) == 1).all())


def _pairs(federation: Federation, accepted: Collection[str]) -> Iterator[_Pair]:
    """Each table with the largest ones. The features are the numbers and the common categories."""
    features = [_features(federation, i, accepted) for i in range(len(federation.names))]
    largest = np.argsort(-federation.counts.sum(axis=1), kind="stable").tolist()
    for rank, a in enumerate(largest[:_REFERENCES]):
        for b in largest[rank + 1 :]:
            tables = min(a, b), max(a, b)
            counts, common = (
                federation.counts[list(tables)],
                [key for key in features[a] if key in features[b]],
            )
            classes = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[:_MOST_CLASSES])
            rows = np.array([[features[t][key] for key in common] for t in tables])
            rows = rows.reshape(2, len(common), 1 + len(federation.classes))
            deviations = np.sqrt((rows[:, :, 0] ** 2).mean(axis=0))
            varying = rows[:, deviations > 0, 1:] / deviations[deviations > 0, None]
            sizes = counts[:, classes]
            means = np.where(
                sizes[:, :, None] >= _FEWEST_ROWS, varying.swapaxes(1, 2)[:, classes], np.nan
            )
            yield _Pair(tables, classes, means, 1 / sizes.clip(1) + _ROUNDING**2)


def _features(
    federation: Federation, table: int, accepted: Collection[str]
) -> dict[object, Floats]:
    """For each, its deviation and then its mean in each class."""
    summary, means = federation.summaries[table], federation.class_means(table)
    found: dict[object, Floats] = {}
    for column, j in zip(summary.columns, federation.column_positions[table], strict=True):
        if accepted and fold(column.name) in accepted:
            continue
        if column.root and column.class_means:
            found[j] = np.append(column.root[1], means[:, j])
        for level, shares in column.level_shares.items():
            share, row = (
                column.levels[level] / sum(column.levels.values()),
                np.full(1 + len(means), np.nan),
            )
            row[0], row[1:][federation.class_positions[table]] = (
                np.sqrt(share * (1 - share)),
                np.array(shares, float),
            )
            found[j, fold(level)] = row
    return found
