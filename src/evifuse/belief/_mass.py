"""Mass functions over one frame, for a batch of objects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats, Mask
from evifuse.belief._lattice import (
    BLOCK_VALUES,
    Lattice,
    Sets,
    allocate,
    membership,
    positions,
    power_set,
    union,
)
from evifuse.errors import InputError, listing, unknown
from evifuse.threads import for_blocks
from evifuse.ties import top_set

Classes = tuple[Hashable, ...]

_SUM_TOLERANCE = 1e-6  # admits float32 input


class TotalConflictError(InputError):
    """The sources leave no class possible for some object."""


@dataclass(frozen=True, eq=False, repr=False)
class Mass:
    """n mass functions that share their focal sets. Build one with a ``from_…`` method.

    A *subset* argument is a class, a collection of classes, or ``...`` for the frame;
    ``"ab"`` also works if the classes are letters. Without it, a method returns all
    subsets, (n, 2**c), with bit k of the index for class k.

    Attributes
    ----------
    classes : tuple
    sets : sequence of int
        The non-empty focal sets in ascending order, with bit k for class k.
    shares : ndarray of shape (n, len(sets))
        Their masses, normalised; all 0 in total conflict.
    log_agreement : ndarray of shape (n,)
        ln(1 - m(∅)). As a logarithm, it stays exact however close to total the conflict is.
    """

    classes: Classes
    sets: Sets
    shares: Floats
    log_agreement: Floats

    @classmethod
    def from_dense(cls, masses: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """From an array (n, 2**c), or (2**c,) for one object."""
        values, frame = _over_subsets(masses, classes)
        return cls._validated(frame, range(1, values.shape[1]), values[:, 1:], values[:, 0])

    @classmethod
    def from_singletons(cls, masses: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """From an array (n, c + 1): each class's mass, then the frame's. Any c works."""
        values = _matrix(masses)
        n = values.shape[1] - 1
        if n == 1:
            return cls._validated(_frame(classes, 1), (1,), values.sum(axis=1)[:, None], 0.0)
        sets = (*(1 << k for k in range(n)), 2**n - 1)
        return cls._validated(_frame(classes, n), sets, values, 0.0)

    @classmethod
    def from_dict(cls, masses: Mapping[Any, ArrayLike], classes: Iterable[Hashable]) -> Mass:
        """From subsets and their masses, which are numbers or arrays (n,)."""
        frame = _frame(classes, None)
        columns: dict[int, Any] = {0: 0.0, 2 ** len(frame) - 1: 0.0}
        for subset, mass in masses.items():
            bits = _bits(subset, frame)
            columns[bits] = columns.get(bits, 0.0) + np.asarray(mass, dtype=np.float64)
        sets = tuple(sorted(columns))
        values = np.column_stack(np.broadcast_arrays(*(columns[bits] for bits in sets)))
        return cls._validated(frame, sets[1:], values[:, 1:], values[:, 0])

    @classmethod
    def from_commonality(cls, q: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """The inverse of :meth:`commonality`."""
        values, frame = _over_subsets(q, classes)
        masses = _on_power_set(
            len(frame),
            len(values),
            lambda lattice, rows: lattice.undo_superset_sums(values[rows].T),
        )
        return cls.from_dense(masses, frame)

    @classmethod
    def from_weights(cls, weights: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """The inverse of :meth:`weights`."""
        values, frame = _over_subsets(weights, classes)
        if not (values > 0).all():
            raise InputError("weights must be positive")

        def commonality(lattice: Lattice, rows: slice) -> Floats:
            return np.exp(log_commonality_from(lattice, np.log(values[rows].T)))

        return cls.from_commonality(_on_power_set(len(frame), len(values), commonality), frame)

    @classmethod
    def scaled(cls, classes: Classes, sets: Sets, values: Floats, log_scale: Any = 0.0) -> Mass:
        """From masses of non-empty sets times exp(``log_scale``), unchecked; ∅ gets the rest."""
        shares = allocate(*values.shape)
        return cls(
            classes, sets, shares, log_agreement_of(normalise_into(shares, values), log_scale)
        )

    @classmethod
    def _validated(cls, classes: Classes, sets: Sets, values: Floats, empty: Any) -> Mass:
        shares, kept, lows = allocate(*values.shape), np.empty(len(values)), [np.min(empty)]

        def take_in(rows: slice) -> None:
            block = shares[rows]
            block[:] = values[rows]
            if (least := block.min()) < 0:
                lows.append(least)
                np.maximum(block, 0, out=block)
            with np.errstate(invalid="ignore"):
                kept[rows] = normalise_into(block, block)

        for_blocks(take_in, len(values), max(BLOCK_VALUES // values.shape[1], 1), brief=True)
        total, lowest = kept + empty, min(lows)
        with np.errstate(divide="ignore", invalid="ignore"):
            log_agreement = np.minimum(np.log(kept / total), 0)
        if not (lowest >= -1e-9 and np.abs(total - 1).max() <= _SUM_TOLERANCE):
            negative = (values < -1e-9).any(axis=1) | (empty < -1e-9)
            row = np.argmax(negative | ~(np.abs(total - 1) <= _SUM_TOLERANCE))
            problem = "has a negative mass" if negative[row] else f"sums to {total[row]:.7g}"
            raise InputError(f"masses must be non-negative and sum to 1, but row {row} {problem}")
        return cls(classes, sets, shares, log_agreement)

    def __len__(self) -> int:
        return len(self.shares)

    def __getitem__(self, rows: Any) -> Mass:
        """The masses of some objects."""
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return replace(self, shares=self.shares[rows], log_agreement=self.log_agreement[rows])

    def __repr__(self) -> str:
        if len(self) != 1 or len(self.sets) > 64:
            return f"Mass({len(self)} objects, {len(self.classes)} classes, {len(self.sets)} sets)"
        items = ((", ".join(map(str, subset)), mass) for subset, mass in self.to_dict().items())
        return "Mass(" + ", ".join(f"{{{names}}}: {mass:.4g}" for names, mass in items) + ")"

    def to_dict(self, row: int = 0) -> dict[Classes, float]:
        """One object's focal sets and masses, without those that are only rounding error."""
        agreement = np.exp(self.log_agreement[row])
        found: dict[Classes, float] = {(): float(1 - agreement)} if agreement < 1 - 1e-14 else {}
        for position in np.flatnonzero(self.shares[row] > 1e-14):
            subset = tuple(c for k, c in enumerate(self.classes) if self.sets[position] >> k & 1)
            found[subset] = float(agreement * self.shares[row, position])
        return found

    def to_dense(self) -> Floats:
        """The masses of all subsets, (n, 2**c); column 0 is the conflict."""
        return self.on(power_set(len(self.classes)).sets)

    def on(self, sets: Sets) -> Floats:
        """The masses laid out on ``sets``, which start with ∅ and hold the focal ones."""
        masses = allocate(len(self), len(sets))
        masses[:, positions(self.sets, sets)] = self.shares
        masses *= np.exp(self.log_agreement)[:, None]
        masses[:, 0] = self.conflict()
        return masses

    def conflict(self) -> Floats:
        """m(∅), (n,). It may round to 1 without being total; see ``total_conflict``."""
        return 0.0 - np.expm1(self.log_agreement)

    @property
    def total_conflict(self) -> Mask:
        """Which objects have no possible class."""
        return np.isneginf(self.log_agreement)

    def commonality(self, subset: Any = None) -> Floats:
        """q(A) = Σ m(B) over B ⊇ A."""
        if subset is None:
            return self._transformed(lambda lattice, masses: lattice.superset_sums(masses))
        bits = _bits(subset, self.classes)
        return self._sum(lambda focal: focal & bits == bits) + self.conflict() * (bits == 0)

    def credibility(self, subset: Any = None) -> Floats:
        """bel(A) = Σ m(B) over ∅ ≠ B ⊆ A."""
        if subset is None:
            return self._transformed(_subset_sums)
        bits = _bits(subset, self.classes)
        return self._sum(lambda focal: focal & bits == focal)

    def plausibility(self, subset: Any = None) -> Floats:
        """pl(A) = Σ m(B) over the B that meet A."""
        if subset is None:
            credibility = self.credibility()
            return credibility[:, -1:] - credibility[:, ::-1]
        bits = _bits(subset, self.classes)
        return self._sum(lambda focal: focal & bits != 0)

    def weights(self) -> Floats:
        """The conjunctive weights (Denœux 2008), with 1 for the frame."""

        def block(lattice: Lattice, rows: slice) -> Floats:
            return np.exp(self[rows].log_weights(lattice))

        return _on_power_set(len(self.classes), len(self), block)

    def log_commonality(self, lattice: Lattice) -> Floats:
        """ln q on a lattice that holds the focal sets, (sets, n)."""
        log_q = lattice.superset_sums(lattice.place(self.sets, self.shares))
        with np.errstate(divide="ignore"):
            np.log(log_q, out=log_q)
        log_q += self.log_agreement
        log_q[0] = 0
        return log_q

    def log_weights(self, lattice: Lattice) -> Floats:
        """ln w on a lattice that holds the focal sets, (sets, n)."""
        log_q = self.log_commonality(lattice)
        if np.isneginf(log_q[-1]).any():
            raise InputError("weights need some mass on the frame; discount a dogmatic mass first")
        return log_weights_from(lattice, log_q)

    def discount(self, reliability: ArrayLike) -> Mass:
        """Keep the share ``reliability``, a number or (n,), and give the frame the rest."""
        kept = np.atleast_1d(np.asarray(reliability, dtype=np.float64))
        fits = kept.ndim == 1 and (1 in (len(kept), len(self)) or len(kept) == len(self))
        if not fits or not ((kept >= 0) & (kept <= 1)).all():
            raise InputError("reliability must be one number in [0, 1], or one for each object")
        # A fully reliable source keeps its scale as a logarithm, however small it is.
        log_scale = np.where(kept == 1, self.log_agreement, 0.0)
        factor = np.where(kept == 1, 1.0, kept * np.exp(self.log_agreement))
        sets = union([self.sets, (2 ** len(self.classes) - 1,)])
        values = allocate(len(factor), len(sets))
        values[:, : len(self.sets)] = self.shares * factor[:, None]
        values[:, -1] += 1 - kept
        return Mass.scaled(self.classes, sets, values, log_scale)

    def normalise(self) -> Mass:
        """Without the conflict; total conflict is an error."""
        self._refuse_total_conflict()
        return replace(self, log_agreement=np.zeros(len(self)))

    def contour(self) -> Floats:
        """The plausibility of each class, (n, c)."""
        return self._per_class("plausibility") * np.exp(self.log_agreement)[:, None]

    def pignistic(self) -> Floats:
        """Each set's mass shared among its classes, normalised, (n, c)."""
        self._refuse_total_conflict()
        return self._per_class("pignistic")

    def decide(
        self, criterion: Literal["pignistic", "plausibility", "credibility"] = "pignistic"
    ) -> Mask:
        """The best classes, ties included, (n, c); the empty set in total conflict."""
        if criterion not in _SHARING:
            raise unknown("criterion", criterion, _SHARING)
        return top_set(self._per_class(criterion)) & ~self.total_conflict[:, None]

    def _per_class(self, criterion: str) -> Floats:
        total = np.zeros((len(self), len(self.classes)))
        for start in range(0, len(self.sets), 4096):
            block = slice(start, start + 4096)
            members = membership(self.sets[block], len(self.classes)).astype(np.float64)
            size = members.sum(axis=1, keepdims=True)
            total += self.shares[:, block] @ (members * _SHARING[criterion](size))
        return total

    def _sum(self, counts: Callable[[Any], Any]) -> Floats:
        sets = np.array(self.sets, dtype=np.int64 if len(self.classes) < 63 else object)
        return self.shares @ counts(sets).astype(np.float64) * np.exp(self.log_agreement)

    def _transformed(self, transform: Callable[[Lattice, Floats], Floats]) -> Floats:
        def block(lattice: Lattice, rows: slice) -> Floats:
            return transform(lattice, self[rows].to_dense().T)

        return _on_power_set(len(self.classes), len(self), block)

    def _refuse_total_conflict(self) -> None:
        if len(rows := np.flatnonzero(self.total_conflict)):
            raise TotalConflictError(
                f"total conflict in the rows {listing(rows)}; `total_conflict` marks them, and "
                "`decide()` gives them the empty set"
            )


_SHARING: dict[str, Callable[[Floats], Any]] = {
    "pignistic": lambda size: 1 / size,
    "plausibility": lambda size: 1.0,
    "credibility": lambda size: size == 1,
}


def normalise_into(shares: Floats, values: Floats) -> Floats:
    """Write each row of ``values`` over its sum into ``shares``, and return the sums."""
    total = values @ np.ones(values.shape[1])
    if total.min() > 1e-300:
        np.multiply(values.T, 1 / total, out=shares.T)
    else:
        np.divide(values.T, np.where(total > 0, total, 1), out=shares.T)
    return total


def log_agreement_of(total: Floats, log_scale: Any) -> Floats:
    with np.errstate(divide="ignore"):
        return np.minimum(np.log(total) + log_scale, 0.0)


def log_weights_from(lattice: Lattice, log_q: Floats) -> Floats:
    log_w = lattice.undo_superset_sums(log_q)
    log_w *= -1
    log_w[-1] = 0
    return log_w


def log_commonality_from(lattice: Lattice, log_w: Floats) -> Floats:
    """ln q(A) = Σ ln w(B) over the B that do not hold A."""
    sums = lattice.superset_sums(log_w)
    return sums[0] - sums


def _subset_sums(lattice: Lattice, masses: Floats) -> Floats:
    masses[0] = 0
    return lattice.superset_sums(masses[::-1].copy())[::-1]  # reversing takes complements


def _on_power_set(n_classes: int, n: int, block: Callable[[Lattice, slice], Floats]) -> Floats:
    lattice = power_set(n_classes)
    out = allocate(n, len(lattice.sets))
    for_blocks(
        lambda rows: np.copyto(out[rows], block(lattice, rows).T), n, lattice.block_rows, brief=True
    )
    return out


def _matrix(values: ArrayLike) -> Floats:
    matrix = np.atleast_2d(np.asarray(values, dtype=np.float64))
    if matrix.ndim != 2 or not len(matrix) or matrix.shape[1] < 2:
        raise InputError(f"expected a row for each object, not the shape {np.shape(values)}")
    return matrix


def _over_subsets(values: ArrayLike, classes: Iterable[Hashable] | None) -> tuple[Floats, Classes]:
    matrix = _matrix(values)
    n_classes = matrix.shape[1].bit_length() - 1
    if matrix.shape[1] != len(power_set(n_classes).sets):
        raise InputError(f"expected 2**c columns, one for each subset, not {matrix.shape[1]}")
    return matrix, _frame(classes, n_classes)


def _frame(classes: Iterable[Hashable] | None, size: int | None) -> Classes:
    frame = tuple(range(size or 0) if classes is None else classes)
    if not frame or len(set(frame)) != len(frame) or size not in (None, len(frame)):
        raise InputError(f"expected {size or 'some'} distinct classes, not {listing(frame)}")
    return frame


def _bits(subset: Any, classes: Classes) -> int:
    if subset is ...:
        return 2 ** len(classes) - 1
    single = not isinstance(subset, Iterable) or (
        isinstance(subset, Hashable) and subset in classes
    )
    if isinstance(subset, str) and not set(subset) <= set(classes):
        single = True
    members = {subset} if single else set(subset)
    for stranger in members - set(classes):
        raise unknown("class", stranger, classes)
    return sum(1 << classes.index(member) for member in members)
