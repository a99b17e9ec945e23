"""The combination rules by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from evifuse.belief import _conjunctive, _enumeration
from evifuse.belief._focal_sets import FocalSets
from evifuse.belief._lattice import MAX_CLASSES, allocate, positions, power_set, union
from evifuse.errors import InputError, unknown
from evifuse.threads import for_blocks

Rule = Callable[[Sequence[FocalSets]], FocalSets]

_DUAL_VALUES = 2**19  # in a block: 8 objects of 16 classes, and too few to start threads of its own


def combined(sources: Sequence[FocalSets], rule: str, repeats: Sequence[float] | None) -> FocalSets:
    if rule not in _RULES:
        raise unknown("rule", rule, _RULES)
    if repeats is None:
        return _RULES[rule](sources)
    valid = len(repeats) == len(sources) and all(times >= 1 and times % 1 == 0 for times in repeats)
    if not valid or rule not in ("conjunctive", "dempster"):
        raise InputError("repeats needs a positive whole number a source, and a conjunctive rule")
    return _RULES[rule]([_conjunctive.conjunctive(sources, repeats)])


def _conjunctive_rule(sources: Sequence[FocalSets]) -> FocalSets:
    if len(sources[0].classes) > MAX_CLASSES:
        try:
            _conjunctive.lattice_of(sources)
        except InputError:  # too many possible intersections, but perhaps few real ones
            return _enumeration.by_intersection(sources)
    return _conjunctive.conjunctive(sources)


def _disjunctive(sources: Sequence[FocalSets]) -> FocalSets:
    """Sparse sources pair by pair; dense ones as the conjunctive rule on complements."""
    result, *others = sources
    for other in others:
        pair, n_classes = [result, other], len(result.classes)
        if n_classes > MAX_CLASSES or len(result.sets) * len(other.sets) <= 2**n_classes:
            result = _enumeration.by_union(pair)
        else:
            result = _dual(_conjunctive.conjunctive, pair)
    return result


def _bold(sources: Sequence[FocalSets]) -> FocalSets:
    """The cautious rule's dual (Denœux 2008). Masses without conflict get its limit."""
    return _dual(_conjunctive.cautious, sources)


def _dual(rule: Rule, sources: Sequence[FocalSets]) -> FocalSets:
    """The rule on the complements. Those are dense, so only a block of them is held at once."""
    classes, n = sources[0].classes, max(map(len, sources))
    sets = power_set(len(classes)).sets[1:]
    shares, log_agreement = allocate(n, len(sets)), np.empty(n)

    def work(rows: slice) -> None:
        part = _complement(rule([_complement(_rows(source, rows)) for source in sources]))
        shares[rows], log_agreement[rows] = part.shares, part.log_agreement

    for_blocks(work, n, max(_DUAL_VALUES // len(sets), 1))
    return FocalSets(classes, sets, shares, log_agreement)


def _rows(source: FocalSets, rows: slice) -> FocalSets:
    """One object serves for all."""
    own = rows if len(source) > 1 else slice(None)
    return FocalSets(source.classes, source.sets, source.shares[own], source.log_agreement[own])


def _complement(source: FocalSets) -> FocalSets:
    dense = source.to_dense()
    return FocalSets.scaled(source.classes, range(1, dense.shape[1]), dense[:, -2::-1])


def _yager(sources: Sequence[FocalSets]) -> FocalSets:
    """The conflict counts as ignorance."""
    both = _conjunctive_rule(sources)
    return replace(both, log_agreement=np.zeros(len(both))).discount(np.exp(both.log_agreement))


def _mean(sources: Sequence[FocalSets]) -> FocalSets:
    sets = union([source.sets for source in sources])
    values = allocate(max(map(len, sources)), len(sets))
    scale = np.max(np.broadcast_arrays(-1e300, *(s.log_agreement for s in sources)), axis=0)
    for source in sources:
        weight = np.exp(source.log_agreement - scale) / len(sources)
        values[:, positions(source.sets, sets)] += source.shares * weight[:, None]
    return FocalSets.scaled(sources[0].classes, sets, values, scale)


_RULES: dict[str, Rule] = {
    "conjunctive": _conjunctive_rule,
    "dempster": lambda sources: _conjunctive_rule(sources).normalise(),
    "disjunctive": _disjunctive,
    "cautious": _conjunctive.cautious,
    "bold": _bold,
    "yager": _yager,
    "dubois_prade": _enumeration.dubois_prade,
    "pcr6": _enumeration.pcr6,
    "mean": _mean,
}
RULES = tuple(_RULES)
