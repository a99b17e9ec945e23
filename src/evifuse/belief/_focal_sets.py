"""How mass functions are stored: all that the combination rules need of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from evifuse.arrays import Floats, Mask
from evifuse.belief._kernels import log_commonality, normalise_rows
from evifuse.belief._lattice import Lattice, Sets, allocate, places, positions, power_set, union
from evifuse.belief._subsets import Classes
from evifuse.errors import InputError, listing
from evifuse.threads import for_blocks

_VALUES_A_PASS = 2**18  # one pass is quick, so threads pay only on far more than a block


class TotalConflictError(InputError):
    """The sources leave no class possible for some object."""


@dataclass(frozen=True, eq=False, repr=False)
class FocalSets:
    """The focal sets of n mass functions, and their masses. ``Mass`` describes the fields."""

    classes: Classes
    sets: Sets
    shares: Floats
    log_agreement: Floats

    @classmethod
    def scaled(cls, classes: Classes, sets: Sets, values: Floats, log_scale: Any = 0.0) -> Self:
        """From masses of non-empty sets times exp(``log_scale``), unchecked; ∅ gets the rest."""
        shares, kept, _ = normalised(np.ascontiguousarray(values), len(sets))
        with np.errstate(divide="ignore"):
            return cls(classes, sets, shares, np.minimum(np.log(kept) + log_scale, 0.0))

    def __len__(self) -> int:
        return len(self.shares)

    def to_dense(self) -> Floats:
        """The masses of all subsets, (n, 2**c); column 0 is the conflict.

        Returns
        -------
        ndarray of shape (n, 2**c)
        """
        return self.on(power_set(len(self.classes)).sets)

    def on(self, sets: Sets) -> Floats:
        """The masses laid out on ``sets``, which start with ∅ and hold the focal ones."""
        masses = allocate(len(self), len(sets))
        masses[:, positions(self.sets, sets)] = self.shares
        masses *= np.exp(self.log_agreement)[:, None]
        masses[:, 0] = self.conflict()
        return masses

    def conflict(self) -> Floats:
        """m(∅), (n,). It may round to 1 without being total; see ``total_conflict``.

        Returns
        -------
        ndarray of shape (n,)
        """
        return 0.0 - np.expm1(self.log_agreement)

    @property
    def total_conflict(self) -> Mask:
        """Which objects have no possible class."""
        return np.isneginf(self.log_agreement)

    def log_commonality(self, lattice: Lattice, rows: slice = slice(None), n: int = 0) -> Floats:
        """ln q on a lattice that holds the focal sets, (sets, rows). One object serves for n."""
        own = rows if len(self) > 1 else slice(None)
        log_q = np.empty((len(lattice.sets), len(range(n or len(self))[rows])))
        where = places(self.sets, lattice)
        log_commonality(
            self.shares[own],
            self.log_agreement[own],
            where,
            lattice.runs,
            log_q.shape[1],
            log_q.reshape(-1),
        )
        return log_q

    def log_weights(self, lattice: Lattice) -> Floats:
        """ln w on a lattice that holds the focal sets, (sets, n)."""
        log_q = self.log_commonality(lattice)
        if np.isneginf(log_q[-1]).any():
            raise InputError("weights need some mass on the frame; discount a dogmatic mass first")
        log_w = -lattice.transform(log_q, -1.0)
        log_w[-1] = 0
        return log_w

    def discount(self, reliability: ArrayLike) -> Self:
        """Keep the share ``reliability``, a number or (n,), and give the frame the rest.

        Parameters
        ----------
        reliability : float, or array of shape (n,)

        Returns
        -------
        Mass
        """
        rates = np.nan if isinstance(reliability, Mapping) else reliability
        kept = np.atleast_1d(np.asarray(rates, dtype=np.float64))
        if kept.shape not in ((1,), (len(self),)) or not ((kept >= 0) & (kept <= 1)).all():
            raise InputError(
                f"reliability must be one number in [0, 1], or one for each of the {len(self)} "
                "objects; for one a class, use discount_contextually"
            )
        # A fully reliable source keeps its scale as a logarithm, however small it is.
        log_scale = np.where(kept == 1, self.log_agreement, 0.0)
        factor = np.where(kept == 1, 1.0, kept * np.exp(self.log_agreement))
        sets = union([self.sets, (2 ** len(self.classes) - 1,)])
        values = allocate(len(factor), len(sets))
        values[:, : len(self.sets)] = self.shares * factor[:, None]
        values[:, -1] += 1 - kept
        return self.scaled(self.classes, sets, values, log_scale)

    def normalise(self) -> Self:
        """Without the conflict; total conflict is an error.

        Returns
        -------
        Mass
        """
        self._refuse_total_conflict()
        return replace(self, log_agreement=np.zeros(len(self)))

    def _refuse_total_conflict(self) -> None:
        if self.log_agreement.min(initial=0) == -np.inf:
            rows = np.flatnonzero(self.total_conflict)
            raise TotalConflictError(
                f"total conflict in the rows {listing(rows)}; `total_conflict` marks them, and "
                "`decide()` gives them the empty set"
            )


def normalised(values: Floats, n_sets: int) -> tuple[Floats, Floats, bool]:
    """The last columns over their sums; those sums; and whether a value is negative."""
    shares, kept, negative = allocate(len(values), n_sets), np.empty(len(values)), []

    def work(rows: slice) -> None:
        negative.append(normalise_rows(values[rows], shares[rows], kept[rows]))

    for_blocks(work, len(values), max(_VALUES_A_PASS // n_sets, 1), brief=True)
    return shares, kept, any(negative)
