"""Round 1: what a site says about its table in the clear."""

import numpy as np

from evifuse.federated._encoding import check_size
from evifuse.local import visit_weights, without_codes
from evifuse.sites import FEWEST_PEOPLE, PEOPLE_DIGITS, ColumnSummary, Part, TableSummary, summarise
from evifuse.tabular import encode_target

_BLOCK_CELLS = 2**17  # that are summarised at once, which takes several copies of them


def describe(name: str, part: Part) -> TableSummary:
    """The names of the columns and classes, common categories, and rounded means and deviations.

    Nothing rests on under five people. Counts are of people, and are rounded to fives, since the
    difference of two exact counts could be that of a single person.
    """
    table, (classes, labels) = part.table, encode_target(part.y, part.table)
    check_size(len(table.attributes), len(classes))
    weights = visit_weights(table.groups, len(table))
    columns: list[ColumnSummary] = []
    n_blocks = min(-(-table.values.size // _BLOCK_CELLS), len(table.attributes))
    for block in np.array_split(np.arange(len(table.attributes)), n_blocks):
        some = without_codes(table.select(block))
        reported = summarise(name, some, classes, labels, FEWEST_PEOPLE).columns
        columns += map(_with_coarse_counts, reported, weights @ ~np.isnan(some.values), strict=True)
    widths = (len(one.levels) if one.kind == "categorical" else 1 for one in columns)
    check_size(sum(widths), len(classes))
    counts = [_coarse(people) for people in np.bincount(labels, weights)]
    return TableSummary(name=name, classes=classes.tolist(), class_counts=counts, columns=columns)


def _with_coarse_counts(column: ColumnSummary, people: float) -> ColumnSummary:
    levels = {level: _coarse(count) for level, count in column.levels.items()}
    return column.model_copy(update={"n_present": _coarse(people), "levels": levels})


def _coarse(people: float) -> int:
    people = round(float(people), PEOPLE_DIGITS)
    return FEWEST_PEOPLE * round(people / FEWEST_PEOPLE) if people >= FEWEST_PEOPLE else 0
