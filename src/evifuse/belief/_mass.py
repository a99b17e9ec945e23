"""Mass functions over one frame, for a batch of objects."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evifuse.arrays import Floats, Mask
from evifuse.belief import _display
from evifuse.belief._decisions import Criterion, best_classes, per_class
from evifuse.belief._focal_sets import FocalSets, normalised
from evifuse.belief._lattice import (
    Lattice,
    Sets,
    allocate,
    power_set,
    union,
)
from evifuse.belief._rules import combined
from evifuse.belief._subsets import (
    Classes,
    as_matrix,
    bits_of,
    frame_of,
    members_of,
    name_of,
    over_subsets,
)
from evifuse.errors import InputError, listing
from evifuse.threads import for_blocks

_SUM_TOLERANCE = 1e-6  # admits float32 input
_EQUAL = 1e-9  # above the rounding of a transform over all subsets


@dataclass(frozen=True, eq=False, repr=False)
class Mass(FocalSets):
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

    Examples
    --------
    ``&`` is Dempster's rule, ``|`` the disjunctive one, and ``==`` allows for rounding.

    >>> witness = Mass.from_dict({"ab": 0.8, ...: 0.2}, classes="abc")
    >>> (witness & Mass.from_dict({"bc": 1}, "abc"))["b"]
    array([0.8])
    """

    @classmethod
    def from_dense(cls, masses: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """From an array (n, 2**c), or (2**c,) for one object.

        Parameters
        ----------
        masses : array of shape (n, 2**c) or (2**c,)
        classes : sequence, default 0, 1, …

        Returns
        -------
        Mass
        """
        values, frame = over_subsets(masses, classes)
        return cls._validated(frame, range(1, values.shape[1]), values)

    @classmethod
    def from_singletons(cls, masses: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """From an array (n, c + 1): each class's mass, then the frame's. Any c works.

        Parameters
        ----------
        masses : array of shape (n, c + 1)
        classes : sequence, default 0, 1, …

        Returns
        -------
        Mass
        """
        values = as_matrix(masses)
        n = values.shape[1] - 1
        if n == 1:
            return cls._validated(frame_of(classes, 1), (1,), values.sum(axis=1)[:, None])
        sets = (*(1 << k for k in range(n)), 2**n - 1)
        return cls._validated(frame_of(classes, n), sets, values)

    @classmethod
    def from_dict(cls, masses: Mapping[Any, ArrayLike], classes: Iterable[Hashable]) -> Mass:
        """From subsets and their masses, which are numbers or arrays (n,).

        Parameters
        ----------
        masses : mapping from a subset to its mass
        classes : sequence

        Returns
        -------
        Mass
        """
        frame = frame_of(classes, None)
        columns: dict[int, Any] = {0: 0.0, 2 ** len(frame) - 1: 0.0}
        for subset, mass in masses.items():
            bits = bits_of(subset, frame)
            columns[bits] = columns.get(bits, 0.0) + np.asarray(mass, dtype=np.float64)
        sets = tuple(sorted(columns))
        values = as_matrix(np.column_stack(np.broadcast_arrays(*(columns[bits] for bits in sets))))
        return cls._validated(frame, sets[1:], values)

    @classmethod
    def from_commonality(cls, q: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """The inverse of :meth:`commonality`.

        Parameters
        ----------
        q : array of shape (n, 2**c)
        classes : sequence, default 0, 1, …

        Returns
        -------
        Mass
        """
        values, frame = over_subsets(q, classes)
        masses = _on_power_set(
            len(frame),
            len(values),
            lambda lattice, rows: lattice.undo_superset_sums(values[rows].T),
        )
        return cls.from_dense(masses, frame)

    @classmethod
    def from_weights(cls, weights: ArrayLike, classes: Iterable[Hashable] | None = None) -> Mass:
        """The inverse of :meth:`weights`.

        Parameters
        ----------
        weights : array of shape (n, 2**c)
        classes : sequence, default 0, 1, …

        Returns
        -------
        Mass
        """
        values, frame = over_subsets(weights, classes)
        if not (values > 0).all():
            raise InputError("weights must be positive")

        def commonality(lattice: Lattice, rows: slice) -> Floats:
            # ln q(A) = Σ ln w(B) over the B that do not hold A
            sums = lattice.superset_sums(np.log(values[rows].T))
            return np.exp(sums[0] - sums)

        return cls.from_commonality(_on_power_set(len(frame), len(values), commonality), frame)

    @classmethod
    def _validated(cls, classes: Classes, sets: Sets, values: Floats) -> Mass:
        """``values`` has a column for each set and perhaps, before them, one for ∅."""
        shares, kept, has_negative = normalised(values, len(sets))
        has_conflict = values.shape[1] > len(sets) and np.count_nonzero(values[:, 0])
        total = kept + values[:, 0] if has_conflict else kept
        if (
            has_negative
            or not 1 - _SUM_TOLERANCE <= total.min() <= total.max() <= 1 + _SUM_TOLERANCE
        ):
            negative = np.count_nonzero(values < -1e-9, axis=1) > 0
            row = np.argmax(negative | ~(np.abs(total - 1) <= _SUM_TOLERANCE))
            problem = "has a negative mass" if negative[row] else f"sums to {total[row]:.7g}"
            raise InputError(f"masses must be non-negative and sum to 1, but row {row} {problem}")
        if not has_conflict:
            return cls(classes, sets, shares, np.zeros(len(values)))
        with np.errstate(divide="ignore"):
            return cls(classes, sets, shares, np.minimum(np.log(kept / total), 0))

    def __getitem__(self, key: Any) -> Any:
        """With positions, those objects' masses. With a subset, its mass m(A), (n,).

        Write a subset of numbered classes as a set: ``mass[{0, 2}]``.

        >>> Mass.from_dict({"ab": 0.8, ...: 0.2}, "abc")["ab"]
        array([0.8])
        """
        listed = isinstance(key, list) and any(isinstance(item, str) for item in key)
        if listed or key is ... or isinstance(key, str | set | frozenset | tuple):
            bits = bits_of(key, self.classes)
            return self._sum(lambda focal: focal == bits) if bits else self.conflict()
        rows: Any = [key] if isinstance(key, int | np.integer) else key
        return replace(
            self,
            shares=np.ascontiguousarray(self.shares[rows]),
            log_agreement=np.ascontiguousarray(self.log_agreement[rows]),
        )

    def __eq__(self, other: object) -> bool:
        """The same frame and objects, and the same masses but for rounding."""
        if not isinstance(other, Mass):
            return NotImplemented
        if (self.classes, len(self)) != (other.classes, len(other)):
            return False
        focal = union([self.sets, other.sets])
        sets = range(focal.stop) if isinstance(focal, range) else (0, *focal)
        return np.allclose(self.on(sets), other.on(sets), rtol=0, atol=_EQUAL)

    def __and__(self, other: Mass) -> Mass:
        """Dempster's rule."""
        return combine([self, other], "dempster")

    def __or__(self, other: Mass) -> Mass:
        """The disjunctive rule."""
        return combine([self, other], "disjunctive")

    def __repr__(self) -> str:
        if len(self) != 1 or len(self.sets) > 64:
            return f"Mass({len(self)} objects, {len(self.classes)} classes, {len(self.sets)} sets)"
        items = (f"{name_of(subset)}: {mass:.4g}" for subset, mass in self.to_dict().items())
        return f"Mass({', '.join(items)})"

    def to_frame(self) -> pd.DataFrame:
        """Mass, credibility and plausibility of the focal sets and the single classes.

        Returns
        -------
        DataFrame
            A row for each set or, with several objects, for each object and set.

        Examples
        --------
        >>> Mass.from_dict({"a": 0.7, ...: 0.3}, "ab").to_frame().loc["{b}"].tolist()
        [0.0, 0.0, 0.3]
        """
        measures = {
            "mass": self.__getitem__,
            "credibility": self.credibility,
            "plausibility": self.plausibility,
        }
        return _display.table(self, measures)

    def plot(self, ax: Any = None) -> Any:
        """Draw one object's masses, beside each set's interval from credibility to plausibility.

        Parameters
        ----------
        ax : matplotlib Axes, optional

        Returns
        -------
        matplotlib Axes
        """
        if len(self) != 1:
            raise InputError(f"plot one of the {len(self)} objects, such as mass[0]")
        return _display.draw(self.to_frame(), ax)

    def to_dict(self, row: int = 0) -> dict[Classes, float]:
        """One object's focal sets and masses, without those that are only rounding error.

        Parameters
        ----------
        row : int

        Returns
        -------
        dict from a tuple of classes to its mass
        """
        agreement = np.exp(self.log_agreement[row])
        found: dict[Classes, float] = {(): float(1 - agreement)} if agreement < 1 - 1e-14 else {}
        for position in np.flatnonzero(self.shares[row] > 1e-14):
            subset = members_of(self.sets[position], self.classes)
            found[subset] = float(agreement * self.shares[row, position])
        return found

    def commonality(self, subset: Any = None) -> Floats:
        """q(A) = Σ m(B) over B ⊇ A.

        Parameters
        ----------
        subset : class, collection of classes or ``...``, optional

        Returns
        -------
        ndarray of shape (n,), or (n, 2**c) without a subset
        """
        if subset is None:
            return self._transformed(lambda lattice, masses: lattice.superset_sums(masses))
        bits = bits_of(subset, self.classes)
        return self._sum(lambda focal: focal & bits == bits) + self.conflict() * (bits == 0)

    def credibility(self, subset: Any = None) -> Floats:
        """bel(A) = Σ m(B) over ∅ ≠ B ⊆ A.

        Parameters
        ----------
        subset : class, collection of classes or ``...``, optional

        Returns
        -------
        ndarray of shape (n,), or (n, 2**c) without a subset
        """
        if subset is None:
            return self._transformed(_subset_sums)
        bits = bits_of(subset, self.classes)
        return self._sum(lambda focal: focal & bits == focal)

    def plausibility(self, subset: Any = None) -> Floats:
        """pl(A) = Σ m(B) over the B that meet A.

        Parameters
        ----------
        subset : class, collection of classes or ``...``, optional

        Returns
        -------
        ndarray of shape (n,), or (n, 2**c) without a subset
        """
        if subset is None:
            credibility = self.credibility()
            return credibility[:, -1:] - credibility[:, ::-1]
        bits = bits_of(subset, self.classes)
        return self._sum(lambda focal: focal & bits != 0)

    def weights(self) -> Floats:
        """The conjunctive weights (Denœux 2008), with 1 for the frame.

        Returns
        -------
        ndarray of shape (n, 2**c)
        """

        def block(lattice: Lattice, rows: slice) -> Floats:
            return np.exp(self[rows].log_weights(lattice))

        return _on_power_set(len(self.classes), len(self), block)

    def discount_contextually(self, reliabilities: Mapping[Any, float]) -> Mass:
        """Discount by how reliable the source is where the truth lies in a given subset.

        With the chance 1 - β, a subset is added to what the source says (Mercier, Quost and
        Denœux 2008).

        Parameters
        ----------
        reliabilities : mapping from a subset to its β in [0, 1]

        Returns
        -------
        Mass

        Examples
        --------
        >>> Mass.from_dict({"a": 1}, "abc").discount_contextually({"b": 0.6})
        Mass({a}: 0.6, {a, b}: 0.4)
        """
        if not isinstance(reliabilities, Mapping) or not all(
            0 <= b <= 1 for b in reliabilities.values()
        ):
            raise InputError("expected a mapping from classes or subsets to numbers in [0, 1]")
        result = self
        for subset, kept in reliabilities.items():
            result |= Mass.from_dict({(): kept, subset: 1 - kept}, self.classes)
        return result

    def contour(self) -> Floats:
        """The plausibility of each class, (n, c).

        Returns
        -------
        ndarray of shape (n, c)
        """
        return per_class(self, "plausibility") * np.exp(self.log_agreement)[:, None]

    def pignistic(self) -> Floats:
        """Each set's mass shared among its classes, normalised, (n, c).

        Returns
        -------
        ndarray of shape (n, c)
        """
        self._refuse_total_conflict()
        return per_class(self, "pignistic")

    def decide(self, criterion: Criterion = "pignistic") -> Mask:
        """Mark the best classes, ties included; none in total conflict.

        Parameters
        ----------
        criterion : {"pignistic", "plausibility", "credibility", "interval_dominance"}
            The last keeps each class whose plausibility no other's credibility exceeds.

        Returns
        -------
        ndarray of shape (n, c)
        """
        return best_classes(self, criterion) & ~self.total_conflict[:, None]

    def decisions(self, criterion: Criterion = "pignistic") -> list[Classes]:
        """What :meth:`decide` marks, as labels: a tuple for each object.

        Parameters
        ----------
        criterion : str

        Returns
        -------
        list of tuples

        Examples
        --------
        >>> Mass.from_dict({"a": 0.4, "bc": 0.5, ...: 0.1}, "abc").decisions("interval_dominance")
        [('a', 'b', 'c')]
        """
        return [tuple(compress(self.classes, row)) for row in self.decide(criterion)]

    def _sum(self, counts: Callable[[Any], Any]) -> Floats:
        sets = np.array(self.sets, dtype=np.int64 if len(self.classes) < 63 else object)
        return self.shares @ counts(sets).astype(np.float64) * np.exp(self.log_agreement)

    def _transformed(self, transform: Callable[[Lattice, Floats], Floats]) -> Floats:
        def block(lattice: Lattice, rows: slice) -> Floats:
            return transform(lattice, self[rows].to_dense().T)

        return _on_power_set(len(self.classes), len(self), block)


def combine(
    sources: Iterable[Mass], rule: str = "dempster", *, repeats: Sequence[float] | None = None
) -> Mass:
    """Combine any number of sources, object by object; one with a single row serves all.

    Parameters
    ----------
    rule : str
        "conjunctive", "dempster", "disjunctive", "cautious", "bold", "yager", "dubois_prade",
        "pcr6" or "mean". Only "dempster" normalises, and raises :class:`TotalConflictError` where
        it cannot. The last four are not associative, nor is "cautious" on dogmatic masses:
        pass all sources in one call.
    repeats : whole numbers, one for each source
        For the first two rules: count each source that many times.
    """
    return Mass(**vars(combined(checked(sources), rule, repeats)))


def checked(sources: Iterable[Mass]) -> list[Mass]:
    sources = [] if isinstance(sources, Mass) else list(sources)
    if not sources or not all(isinstance(source, Mass) for source in sources):
        raise InputError("expected a list of one or more Mass objects")
    for source in sources:
        if source.classes != sources[0].classes:
            raise InputError(
                f"the frames differ: {listing(sources[0].classes)} "
                f"against {listing(source.classes)}"
            )
    if len(sizes := {len(source) for source in sources} - {1}) > 1:
        raise InputError(f"the sources have different numbers of objects: {sorted(sizes)}")
    return sources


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
