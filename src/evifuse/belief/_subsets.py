"""Frames and their subsets, as users write them."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats
from evifuse.belief._lattice import (
    power_set,
)
from evifuse.errors import InputError, listing, unknown

Classes = tuple[Hashable, ...]


def as_matrix(values: ArrayLike) -> Floats:
    matrix = np.array(values, np.float64, copy=None, order="C", ndmin=2)
    if matrix.ndim != 2 or not len(matrix) or matrix.shape[1] < 2:
        raise InputError(f"expected a row for each object, not the shape {np.shape(values)}")
    return matrix


def over_subsets(values: ArrayLike, classes: Iterable[Hashable] | None) -> tuple[Floats, Classes]:
    matrix = as_matrix(values)
    n_classes = matrix.shape[1].bit_length() - 1
    if matrix.shape[1] != len(power_set(n_classes).sets):
        raise InputError(f"expected 2**c columns, one for each subset, not {matrix.shape[1]}")
    return matrix, frame_of(classes, n_classes)


def frame_of(classes: Iterable[Hashable] | None, size: int | None) -> Classes:
    frame = tuple(range(size or 0) if classes is None else classes)
    if not frame or len(set(frame)) != len(frame) or size not in (None, len(frame)):
        raise InputError(f"expected {size or 'some'} distinct classes, not {listing(frame)}")
    return frame


def bits_of(subset: Any, classes: Classes) -> int:
    if subset is ...:
        return 2 ** len(classes) - 1
    single = not isinstance(subset, Iterable) or (
        isinstance(subset, Hashable) and subset in classes
    )
    if isinstance(subset, str) and not set(subset) <= set(classes):
        single = True
    members = {subset} if single else set(subset)
    for unmatched_name in members - set(classes):
        raise unknown("class", unmatched_name, classes)
    return sum(1 << classes.index(member) for member in members)


def members_of(bits: int, classes: Classes) -> Classes:
    return tuple(one for position, one in enumerate(classes) if bits >> position & 1)


def name_of(members: Classes) -> str:
    return "{" + ", ".join(map(str, members)) + "}"
