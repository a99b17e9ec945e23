"""The one way in which every site turns its table into numbers, agreed from round 1."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from evifuse.arrays import Floats, Labels, Mask
from evifuse.errors import InputError, listing
from evifuse.federated._records import Record
from evifuse.limits import check_limit
from evifuse.local import Ranges, evident_codes
from evifuse.sites import FEWEST_PEOPLE, ColumnSummary, Federation, Moments, Part
from evifuse.tabular import Attribute, Table, encode_target, fold, matcher, unify

_FARTHEST = 6.0  # standard deviations, at which a value is clipped
_USUAL = 4.0  # standard deviations; no site tells its range, so this stands in for it
_CONSTANT = 1e-9  # a deviation this small, relative to the mean, is rounding


class Number(Record):
    """A column of numbers, standardised after a cube root if it ``is_rooted``.

    ``low`` and ``high`` bound its usual values, and ``codes`` count its few whole numbers.
    """

    name: str
    people: PositiveInt
    is_rooted: bool
    mean: float
    deviation: PositiveFloat
    low: float
    high: float
    codes: dict[int, PositiveInt]


class Category(Record):
    """A column with an indicator for each of its ``levels``, which count people.

    A category that is rare at every site is not among them, and has no indicator.
    """

    name: str
    people: PositiveInt
    levels: dict[str, PositiveInt] = Field(min_length=1)


class Encoding(Record):
    """The classes and the columns of the model. ``unused`` columns have too few values."""

    classes: list[Any] = Field(min_length=2)
    numbers: list[Number]
    categories: list[Category]
    unused: list[str]

    @classmethod
    def agreed(cls, federation: Federation) -> Self:
        """The columns are in the order of their names, so that of the sites does not matter."""
        numbers, categories, unused = [], [], []
        for name in sorted(federation.columns, key=lambda name: (fold(name), name)):
            column = _agreed(name, list(federation.shared_columns[name].values()))
            if isinstance(column, Number):
                numbers.append(column)
            elif isinstance(column, Category):
                categories.append(column)
            else:
                unused.append(name)
        if not (numbers or categories):
            raise InputError(
                f"no column can be used: a number or a category needs {FEWEST_PEOPLE} people "
                "at one site"
            )
        classes = federation.classes.tolist()
        check_size(len(numbers) + sum(len(one.levels) for one in categories), len(classes))
        return cls(classes=classes, numbers=numbers, categories=categories, unused=unused)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        check_size(self.width, len(self.classes))
        names = self.layout.names, list(map(str, self.classes))
        if not self.width or any(len(set(own)) < len(own) for own in names):
            raise ValueError("it has no columns, or repeats a name")
        return self

    @property
    def width(self) -> int:
        """The number of encoded columns: first the numbers, then the indicators."""
        return len(self.numbers) + sum(len(column.levels) for column in self.categories)

    @property
    def is_number(self) -> Mask:
        return np.arange(self.width) < len(self.numbers)

    @cached_property
    def layout(self) -> Table:
        attributes = [Attribute(column.name) for column in self.numbers]
        attributes += [Attribute(one.name, "nominal", tuple(one.levels)) for one in self.categories]
        return Table(tuple(attributes), np.empty((0, len(attributes))))

    @cached_property
    def ranges(self) -> Ranges:
        ends = [(one.low, one.high) for one in self.numbers] + [(0, 0)] * len(self.categories)
        return Ranges(Table(self.layout.attributes, np.array(ends, float).T))

    def conformed(self, table: Table) -> Table:
        """A site's table. Text among numbers has passed the audit, and counts as missing."""
        return table.conform(self.layout, lenient=set(self.layout.names))

    def points(self, conformed: Table) -> Floats:
        """(n, width), with NaN for a missing value or an evident code such as 9999."""
        n, ranges = len(self.numbers), self.ranges
        numbers = np.array(conformed.values[:, :n])
        numbers[evident_codes(numbers, ranges.low[:n], ranges.high[:n])] = np.nan
        rooted = [column.is_rooted for column in self.numbers]
        numbers[:, rooted] = np.cbrt(numbers[:, rooted])
        numbers -= [column.mean for column in self.numbers]
        with np.errstate(over="ignore"):
            numbers /= [column.deviation for column in self.numbers]
        indicators = (
            np.where(np.isnan(codes)[:, None], np.nan, codes[:, None] == range(len(column.levels)))
            for column, codes in zip(self.categories, conformed.values[:, n:].T, strict=True)
        )
        return np.hstack([numbers.clip(-_FARTHEST, _FARTHEST), *indicators])

    def labels(self, part: Part) -> Labels:
        own, labels = encode_target(part.y, part.table)
        positions = list(map(matcher(self.classes), own.tolist()))
        if unmatched := [label for label, j in zip(own, positions, strict=True) if j is None]:
            raise InputError(
                f"the table has the classes {listing(unmatched)}, "
                f"but the sites agreed on {listing(self.classes)}; "
                "recode those rows or leave them out"
            )
        return np.array(positions, np.intp)[labels]


def check_size(width: int, n_classes: int) -> None:
    check_limit("encoded columns in a federated model", width)
    check_limit("classes in a federated model", n_classes)


def _agreed(name: str, holders: Sequence[ColumnSummary]) -> Number | Category | None:
    """Where one site calls some codes numbers and another categories, most people decide."""
    numeric = [one for one in holders if one.moments and one.root]
    people = sum(one.n_present for one in numeric)
    levels: Counter[str] = Counter()
    for one, spelled in zip(holders, unify([list(one.levels) for one in holders]), strict=True):
        levels.update(dict(zip(spelled, one.levels.values(), strict=True)))
    if people <= (others := sum(one.n_present for one in holders if one.kind == "categorical")):
        ordered = sorted(levels.items(), key=lambda item: (fold(item[0]), item[0]))
        return (
            Category(name=name, people=people + others, levels=dict(ordered))
            if others and levels
            else None
        )
    shares = np.array([one.n_present for one in numeric]) / people
    plain = _pooled([one.moments for one in numeric], shares)
    root = _pooled([one.root for one in numeric], shares)
    is_skewed = 2 * sum(one.n_present for one in numeric if one.is_skewed) > people
    is_rooted = is_skewed or not plain[1]  # the squares of tiny numbers are 0
    mean, deviation = root if is_rooted else plain
    # A flag that few people have at each site looks constant, since extremes are pulled in. With
    # a tiny deviation, any other value is clipped, so the column says only that it is another.
    deviation = max(deviation, _CONSTANT * abs(mean)) or _CONSTANT
    codes: Counter[int] = Counter()
    for one in numeric:
        codes.update({int(code): count for code, count in one.levels.items()})
    low, high = (plain[0] + side * _USUAL * plain[1] for side in (-1, 1))
    root_low, root_high = ((root[0] + side * _USUAL * root[1]) ** 3 for side in (-1, 1))
    # The cube roots show that a column stays above 0, and how far a long tail reaches.
    ends = [root_low, root_high] if is_rooted else [max(low, root_low), high]
    ends[0] = max(ends[0], 0) if is_skewed else ends[0]
    return Number(
        name=name,
        people=people,
        is_rooted=is_rooted,
        mean=mean,
        deviation=deviation,
        low=min([ends[0], *codes]),
        high=max([ends[1], *codes]),
        codes=codes,
    )


def _pooled(moments: Sequence[Moments | None], shares: Floats) -> Moments:
    means, deviations = np.array(moments).T
    mean = shares @ means
    return float(mean), float(np.sqrt(shares @ (deviations**2 + (means - mean) ** 2)))
