"""A site's rows as the sums take them: encoded in blocks, and within the site's own floors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evifuse.arrays import Floats, Labels, Mask
from evifuse.federated._encoding import Encoding
from evifuse.federated._records import BLOCK_ROWS
from evifuse.local import visit_weights
from evifuse.sites import FEWEST_PEOPLE, PEOPLE_DIGITS, Part


def are_enough(people: Floats | float) -> Mask:
    """The floor is a constant of the site's own code, so no plan can lower it."""
    return np.asarray(np.round(people, PEOPLE_DIGITS) >= FEWEST_PEOPLE)


class Rows:
    """Each row weighs one over its person's visits, so that every sum counts people.

    A column in which under five people have a value is left out. With ``hide_rare``, so is a
    category of under five people, and the values of a few people in an otherwise constant column.
    """

    def __init__(self, part: Part, encoding: Encoding, *, hide_rare: bool = False) -> None:
        self.table, self.encoding = part.table, encoding
        self.labels = encoding.labels(part)
        self.weights = visit_weights(part.table.groups, len(part.table))
        layout = encoding.layout
        self.hidden = np.zeros((len(part.table), len(layout.attributes)), bool, order="F")
        for j, position in enumerate(part.table.locate(layout)):
            if position is not None:
                one = layout.select([j])
                values = part.table.select([position]).conform(one, lenient=one.names).values[:, 0]
                if hide_rare:
                    self.hidden[:, j] = self._rare(values, layout.attributes[j].kind == "nominal")
                shown = ~(np.isnan(values) | self.hidden[:, j])
                self.hidden[:, j] |= ~are_enough(self.weights @ shown)

    def blocks(self, rows: slice = slice(None)) -> Iterator[tuple[Floats, Labels, Floats]]:
        """The points, classes and weights of some rows at a time."""
        start, stop, _ = rows.indices(len(self.table))
        for first in range(start, stop, BLOCK_ROWS):
            block = slice(first, min(first + BLOCK_ROWS, stop))
            table = self.encoding.conformed(self.table.take(block))
            table = replace(table, values=np.where(self.hidden[block], np.nan, table.values))
            yield self.encoding.points(table), self.labels[block], self.weights[block]

    def _rare(self, values: Floats, is_category: bool) -> Mask:
        present = ~np.isnan(values)
        if is_category:
            codes = np.nan_to_num(values + 1).astype(np.intp)  # unlisted categories are 0
            return present & ~are_enough(np.bincount(codes, self.weights * present))[codes]
        odd = present & (values != np.median(values[present])) if present.any() else present
        return odd & ~are_enough(self.weights @ odd)
