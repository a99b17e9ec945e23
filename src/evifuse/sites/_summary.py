"""What a table tells the others about itself: counts, and rounded means and deviations.

With a floor, none of them rests on fewer people than that. There is no minimum, maximum or
percentile, and the few most extreme values are pulled in before a mean is taken.
"""

from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, model_validator
from scipy.sparse import csc_array

from evifuse.arrays import Floats, Labels
from evifuse.local import visit_weights
from evifuse.tabular import Table

FEWEST_PEOPLE = 5
"""Behind any statistic or category that leaves a site, as in DataSHIELD."""

PEOPLE_DIGITS = 6
"""The weights of a person's rows add up to 1 only within rounding."""

Count = Annotated[int, Field(ge=0, le=2**40)]  # a larger one in a file is damage
Moments = tuple[float, NonNegativeFloat]
"""A mean and a standard deviation."""

_ANYONE = 1e-6  # the floor of a summary that stays in memory
_ROUNDING = 0.1  # of a deviation; exact moments of a few values would give those values back
_MOST_CODES = 10  # whole numbers with more distinct values are no codes
_COMPARED_LEVELS = 10  # the most common categories, whose shares in each class are told
_SKEWED = 1.0  # the skewness beyond which a cube root is tried


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ColumnSummary(_Record):
    """``root`` are the ``moments`` of the cube roots, on which a long tail is nearly even.

    ``class_means`` are of the cube roots too. ``levels`` count the categories, or the codes of a
    column of a few whole numbers, and ``level_shares`` are some categories' shares of each class.
    """

    name: str
    kind: Literal["numeric", "categorical"]
    n_present: Count
    moments: Moments | None = None
    root: Moments | None = None
    is_skewed: bool = False
    class_means: tuple[float | None, ...] = ()
    levels: dict[str, Count] = Field(default_factory=dict)
    level_shares: dict[str, tuple[float | None, ...]] = Field(default_factory=dict)


class HeldOut(_Record):
    """Some rows' classes, and their scores from models that did not see them; None abstains."""

    labels: list[NonNegativeInt]
    scores: list[list[float | None]]


class TableSummary(_Record):
    """``templates[j][k]`` is the mean score for class k of the table's class-j objects."""

    name: str
    classes: list[Any]
    class_counts: list[Count] = Field(min_length=1)
    columns: list[ColumnSummary]
    probabilistic: bool = True
    templates: list[list[float]] | None = None
    held_out: HeldOut | None = None

    @model_validator(mode="after")
    def _one_mean_a_class(self) -> Self:
        for column in self.columns:
            sizes = {len(own) for own in (column.class_means, *column.level_shares.values()) if own}
            are_codes = column.kind == "categorical" or all(
                c.lstrip("-").isdecimal() for c in column.levels
            )
            if (
                sizes - {len(self.classes)}
                or column.level_shares.keys() - column.levels.keys()
                or not are_codes
            ):
                raise ValueError(f"no table has such a column as {column.name!r}")
        return self


def outline(name: str, table: Table, classes: NDArray[Any], labels: Labels) -> TableSummary:
    """The classes and the columns, without a statistic of their values."""
    n_present = np.count_nonzero(~np.isnan(table.values), axis=0).tolist()
    columns = [
        ColumnSummary(
            name=str(own.name),
            kind="numeric" if own.kind == "numeric" else "categorical",
            n_present=n,
        )
        for own, n in zip(table.attributes, n_present, strict=True)
    ]
    counts = np.bincount(labels).tolist()
    return TableSummary(name=name, classes=classes.tolist(), class_counts=counts, columns=columns)


def summarise(
    name: str, table: Table, classes: NDArray[Any], labels: Labels, floor: float = _ANYONE
) -> TableSummary:
    """``floor`` is the fewest people behind a statistic; a person's rows count as one together."""
    weights = visit_weights(table.groups, len(table))
    members = csc_array((weights, labels, np.arange(len(table) + 1)), (len(classes), len(table)))
    numeric = [j for j, attribute in enumerate(table.attributes) if attribute.kind == "numeric"]
    facts = dict(zip(numeric, _of_numbers(table.values[:, numeric], members, floor), strict=True))
    summary = outline(name, table, classes, labels)
    for j, attribute in enumerate(table.attributes):
        own = facts.get(j) or _of_categories(table.values[:, j], attribute.levels, members, floor)
        summary.columns[j] = ColumnSummary(**vars(summary.columns[j]) | own)
    return summary


def winsorised(people: Floats) -> Floats:
    """How many people's values are pulled in at each end of a column, before its moments."""
    return np.clip((people - FEWEST_PEOPLE) // 2, 0, FEWEST_PEOPLE - 1)


def _of_numbers(values: Floats, members: csc_array, floor: float) -> list[dict[str, Any]]:
    order = np.argsort(values, axis=0)
    ordered = np.take_along_axis(values, order, axis=0)
    so_far = (members.data[order] * ~np.isnan(ordered)).cumsum(axis=0).round(PEOPLE_DIGITS)
    n = so_far[-1]
    pulled = winsorised(n)
    ends = np.stack([(so_far <= pulled).sum(axis=0), (so_far < n - pulled).sum(axis=0)])
    low, high = np.take_along_axis(ordered, ends.clip(max=len(values) - 1), axis=0)
    inner = values.clip(low, high)
    plain, skew, _ = _moments(inner, members, floor)
    root, root_skew, class_means = _moments(np.cbrt(inner), members, floor)
    is_skewed = ((skew > _SKEWED) & (np.abs(root_skew) < skew) & (low >= 0)).tolist()
    facts = [
        {"moments": m, "root": r, "is_skewed": s, "class_means": c}
        for m, r, s, c in zip(plain, root, is_skewed, class_means, strict=True)
    ]
    for j in np.flatnonzero((np.diff(ordered, axis=0) > 0).sum(axis=0) < _MOST_CODES):
        codes, position = np.unique(values[:, j], return_inverse=True)
        people = np.bincount(position, members.data).round(PEOPLE_DIGITS)
        common = (people >= floor) & (codes == codes.round())
        facts[j]["levels"] = {
            f"{c:.0f}": int(n) for c, n in zip(codes[common], people[common], strict=True)
        }
    return facts


def _of_categories(codes: Floats, levels: Any, members: csc_array, floor: float) -> dict[str, Any]:
    present = codes >= 0
    people = np.bincount(codes[present].astype(np.intp), members.data[present])
    people = people.round(PEOPLE_DIGITS)
    common = np.flatnonzero(people >= floor)
    compared = common[np.argsort(-people[common], kind="stable")[:_COMPARED_LEVELS]]
    # A share of nearly everyone would tell of the few others.
    compared = compared[people.sum() - people[compared] >= floor]
    indicators = np.where(present[:, None], codes[:, None] == compared, np.nan)
    shares = _moments(indicators, members, floor)[2]
    return {
        "levels": {str(levels[code]): int(np.ceil(people[code])) for code in common},
        "level_shares": {
            str(levels[code]): own for code, own in zip(compared, shares, strict=True)
        },
    }


def _moments(
    values: Floats, members: csc_array, floor: float
) -> tuple[list[Any], Floats, list[Any]]:
    """Each column's rounded moments, its skewness, and its rounded class means; None is withheld.

    The classes that are too small are left out of the whole too, unless together they are not:
    subtraction would give them away.
    """
    present = ~np.isnan(values)
    people = (members @ present).round(PEOPLE_DIGITS)
    is_reported = people >= floor
    counts = is_reported | ((people * ~is_reported).sum(axis=0) >= floor)
    total = (people * counts).sum(axis=0)

    def by_class(terms: Floats) -> Floats:
        return members @ np.where(present, terms, 0)

    def mean_of(terms: Floats) -> Floats:
        return (by_class(terms) * counts).sum(axis=0) / total.clip(1e-9)

    origin = np.nan_to_num(np.fmin.reduce(values, initial=np.nan))  # so that a constant is exact
    mean = origin + mean_of(values - origin)
    centred = values - mean
    deviation = np.sqrt(mean_of(squares := centred * centred))
    unit = np.where(deviation > 0, deviation, 1)
    step = np.exp2(np.round(np.log2(_ROUNDING * unit)))

    def rounded(numbers: Floats, known: Any) -> list[Any]:
        shown = np.where(deviation > 0, np.round(numbers / step) * step, numbers)
        return np.where(known, shown, None).T.tolist()  # type: ignore[call-overload]

    class_means = rounded(mean + by_class(centred) / people.clip(1e-9), is_reported)
    moments = [
        pair if pair[0] is not None else None
        for pair in rounded(np.stack([mean, deviation]), total > 0)
    ]
    return moments, mean_of(squares * (centred / unit)) / unit**2, class_means
