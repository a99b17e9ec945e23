"""Refuse tables that seem to mean different things by the same names."""

from collections.abc import Collection, Hashable
from typing import Any

from scipy.sparse.csgraph import connected_components

from evifuse.errors import TablesDisagreeError, listing, unknown
from evifuse.sites._class_checks import check_class_codes, check_swapped_labels
from evifuse.sites._column_checks import check_columns
from evifuse.sites._federation import Federation
from evifuse.sites._parts import local_parts
from evifuse.sites._summary import summarise
from evifuse.tabular import encode_target, fold


def check_agreement(
    federation: Federation, target: object, accept: Collection[object], *, labels: bool = True
) -> None:
    """Raise at the first disagreement whose column is not accepted.

    Without ``labels``, a table may contradict the others, which a fusion can outvote.
    """
    accepted = {fold(name) for name in accept}
    known = {fold(name): name for name in (target, *federation.columns)} if accepted else {}
    for unmatched_name in accepted - known.keys():
        raise unknown("column to accept", unmatched_name, known.values())
    if len(federation.names) == 1:
        return
    if checks_classes := fold(target) not in accepted:
        _refuse_other_classes(federation, target)
    check_columns(federation, accepted)
    if checks_classes:
        check_class_codes(federation, target, accepted)
        if labels:
            check_swapped_labels(federation, target, accepted)


def check_tables(
    tables: Any,
    target: Hashable,
    accept: Collection[object],
    groups: Any = None,
    *,
    must_be_related: bool = False,
) -> list[str]:
    """Check frames without fitting a model, and say how they fit together."""
    parts = local_parts(tables, target, groups)
    federation = Federation(
        [summarise(name, p.table, *encode_target(p.y, p.table)) for name, p in parts.items()]
    )
    check_agreement(federation, target, accept)
    if must_be_related and fold(target) not in map(fold, accept):
        _refuse_unrelated(federation, target)
    return federation.alignment()


def _refuse_other_classes(federation: Federation, target: object) -> None:
    """Two tables need no class in common, if others link them."""
    has = federation.has_class.astype(float)
    _, group = connected_components(has @ has.T)
    if group.any():
        pair = (federation.summaries[i] for i in (0, group.argmax()))
        a, b = (f"{one.name!r} has {listing(one.classes)}" for one in pair)
        raise TablesDisagreeError(f"the tables share no class: {a}, and {b}", target)


def _refuse_unrelated(federation: Federation, target: object) -> None:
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
