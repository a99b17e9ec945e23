"""Refuse tables that seem to mean different things by the same names."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from evifuse.dispersed._federation import Federation
from evifuse.dispersed._local import labelled
from evifuse.dispersed._summary import ColumnSummary, summarise
from evifuse.errors import TablesDisagreeError, listing, unknown
from evifuse.tabular import as_number, encode_target, fold


def check_agreement(federation: Federation, target: object, accept: Collection[object]) -> None:
    """Raise at the first disagreement whose column is not accepted."""
    names, shared = federation.names, federation.shared_columns()
    known = {fold(name): name for name in (target, *shared)}
    accepted = {fold(name) for name in accept}
    for stranger in accepted - known.keys():
        raise unknown("column to accept", stranger, known.values())
    classes = [set(positions) for positions in federation.class_positions]
    if fold(target) not in accepted and (apart := _apart(classes, lambda a, b: bool(a & b))):
        a, b = (f"{names[i]!r} has {listing(federation.summaries[i].classes)}" for i in apart)
        raise TablesDisagreeError(f"the tables share no class: {a}, and {b}", target)
    for name, holders in shared.items():
        columns = list(holders.values())
        if fold(name) not in accepted and (apart := _apart(columns, _overlap)):
            a, b = (f"{names[list(holders)[i]]!r} holds {_content(columns[i])}" for i in apart)
            raise TablesDisagreeError(f"the tables disagree on column {name!r}: {a}, and {b}", name)


def check_tables(
    tables: Mapping[str, Any], target: str, accept: Collection[object], *, must_be_related: bool
) -> list[str]:
    """Check frames without fitting a model, and say how they fit together."""
    parts = {name: labelled(name, table, target) for name, table in tables.items()}
    federation = Federation(
        [summarise(name, p.table, *encode_target(p.y, p.table)) for name, p in parts.items()]
    )
    check_agreement(federation, target, accept)
    if must_be_related and fold(target) not in map(fold, accept):
        _refuse_strangers(federation, target)
    return federation.alignment()


def _refuse_strangers(federation: Federation, target: str) -> None:
    """A table with other columns and other classes; a code such as 1 is shared by chance."""
    holds = federation.holdings > 0
    for name, own, counts in zip(federation.names, holds, federation.counts, strict=True):
        if not counts.all() and holds[:, own].sum(axis=0).max(initial=0) < 2:
            raise TablesDisagreeError(
                f"the tables seem to have nothing to do with each other: {name!r} shares no column "
                "with the others, and lacks the classes "
                + listing(federation.classes[counts == 0]),
                target,
            )


def _apart(items: Sequence[Any], linked: Callable[[Any, Any], bool]) -> tuple[int, int] | None:
    """Two items that no chain of links connects."""
    if all(linked(items[0], other) for other in items[1:]):
        return None
    _, group = connected_components(np.array([[linked(a, b) for b in items] for a in items]))
    return (0, int(group.argmax())) if group.any() else None


def _overlap(a: ColumnSummary, b: ColumnSummary) -> bool:
    if a.span and b.span:
        low, high = sorted((a.span, b.span))
        # A few values can lie apart by chance, but hardly by a factor of five.
        chance = 2 / math.comb(min(a.n_present, 20) + min(b.n_present, 20), min(a.n_present, 20))
        other_unit = min(a.n_present, b.n_present) > 1 and 0 < 5 * low[1] < high[0]
        # Such as the codes 0 and 1 against 1 and 2.
        shifted = low[1] == high[0] and low[1] - low[0] == high[1] - high[0] > 0
        return (high[0] <= low[1] and not shifted) or (chance > 0.002 and not other_unit)
    if span := a.span or b.span:  # codes that one table calls categories and the other numbers
        codes = [as_number(fold(level)) for level in a.levels or b.levels]
        return all(code is not None and code % 1 == 0 for code in codes) and any(
            code is not None and span[0] <= code <= span[1] for code in codes
        )
    return not set(map(fold, a.levels)).isdisjoint(map(fold, b.levels))


def _content(column: ColumnSummary) -> str:
    if column.span:
        return f"numbers from about {column.span[0]:.4g} to {column.span[1]:.4g}"
    return f"the categories {listing(column.levels)}"
