"""A data frame as a data set, with its own labels, names and types."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from evifuse.datasets._dataset import Dataset
from evifuse.errors import InputError, listing
from evifuse.reading import Sheet, column_options, inspect_sheet
from evifuse.tabular import with_numbers

_RETYPING = {"nominal", "numeric", "ordered", "missing"}


def with_named_index(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Hashable]]:
    """The frame with the named levels of its index as columns, and their names."""
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()]
        raise InputError(f"repeated column names: {listing(repeated)}")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    return (frame.reset_index(levels) if levels else frame).reset_index(drop=True), levels


def from_frame(
    name: str, given: pd.DataFrame, target: Hashable, options: Mapping[str, Any]
) -> Dataset:
    """Identifiers are recognised as in a file, in the index too, which is never an attribute."""
    frame, levels = with_named_index(given)
    if frame.empty:
        raise InputError(f"a table needs rows and columns, but has the shape {frame.shape}")
    own_names = {str(label): label for label in frame}
    sheet = Sheet.of(with_numbers(frame))  # or they would be identifiers: each has its own text
    found = inspect_sheet(sheet, target=str(target), **column_options(options))
    roles = {own_names[column.name]: column.role for column in found.columns}
    attributes, ids, ignored, (target,) = (
        [label for label in frame if roles[label] == role]
        for role in ("feature", "id", "ignore", "target")
    )
    ignored += [label for label in attributes if label in levels]
    attributes = [label for label in attributes if label not in levels]
    if not attributes:
        raise InputError("it needs at least one attribute beside the class")
    typed = found.frame.rename(columns=own_names)
    X = (typed if _RETYPING & options.keys() else frame)[attributes]
    identifiers = typed[ids] if ids else None
    notes = tuple(found.notes)
    return Dataset(
        name, X, frame[target], identifiers, notes=notes, ignored=frame[ignored]
    ).labelled()
