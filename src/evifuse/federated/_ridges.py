"""Round 3: a ridge regression needs only ΦᵀΦ and ΦᵀY, which are sums over rows."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.linalg import cholesky, solve_triangular
from scipy.special import softmax

from evifuse.arrays import Floats, Labels
from evifuse.federated._encoding import Encoding
from evifuse.federated._features import Features
from evifuse.federated._records import (
    BLOCK_ROWS,
    Record,
    Sums,
    added,
    check_array,
    symmetric,
    triangle,
)
from evifuse.federated._rows import Rows, are_enough
from evifuse.local import evidence
from evifuse.sites import Part
from evifuse.threads import for_blocks

_STRIPES = 8  # of a site's rows, for threads; a fixed number adds up alike on every run
_PENALTIES = np.logspace(-3, 4, 29)  # from nearly interpolating to nearly constant
_JITTER = 1e-6  # keeps the kernel of landmarks that nearly coincide regular
_ROUNDING = 1e-5  # of the sums of squares; added to them, it outweighs single precision's error
_MANY_ROWS = 10_000  # from here on, blocks are in single precision, which is twice as fast
_FLOOR = 0.4  # of a class's share; least squares is noisy near 0, and even goes below it
_SHARPENING = 1.2  # where the ridges explain everything; set on the development data
_MOST_LEVERAGE = 0.9  # beyond it, generalised cross-validation divides by nearly nothing


def gram_shapes(features: Features) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"people": features.people.shape}
    for i, size in enumerate(features.sizes):
        shapes |= {
            f"gram_{i}": (size * (size + 1) // 2,),
            f"sums_{i}": (size, len(features.people)),
        }
    return shapes


def gram_sums(part: Part, encoding: Encoding, features: Features) -> Sums:
    """They take every row, except those of a class with under five people at all the sites."""
    rows, is_modelled = Rows(part, encoding), are_enough(features.people)
    is_modelled &= are_enough(rows.weights @ is_modelled[rows.labels])
    dtype: Any = np.float32 if len(part.table) >= _MANY_ROWS else np.float64
    stripes: dict[int, Sums] = {}

    def of_block(points: Floats, labels: Labels, weights: Floats) -> Sums:
        counts = weights * is_modelled[labels]
        sums = {"people": np.bincount(labels, counts, len(is_modelled))}
        roots = np.sqrt(counts).astype(dtype)
        members = np.eye(len(is_modelled), dtype=dtype)[labels] * roots[:, None]
        for i, values in enumerate(features.of(points, dtype)):
            weighted = values if (roots == 1).all() else values * roots
            sums |= {f"gram_{i}": weighted @ weighted.T, f"sums_{i}": weighted @ members}
        return sums

    def sum_stripe(stripe: slice) -> None:
        stripes[stripe.start] = added(of_block(*block) for block in rows.blocks(stripe))

    for_blocks(sum_stripe, len(part.table), max(-(-len(part.table) // _STRIPES), BLOCK_ROWS))
    totals = added(stripes[start] for start in sorted(stripes))
    return {name: triangle(own) if "gram" in name else own for name, own in totals.items()}


class Ridge(Record):
    """It predicts each class's indicator.

    ``leverage`` is the mean weight of a person's own class in their prediction, and ``explained``
    the share of the indicators' variance that it explains, by cross-validation.
    """

    weights: np.ndarray
    intercept: np.ndarray
    leverage: float = Field(ge=0, le=_MOST_LEVERAGE)
    explained: float = Field(ge=0, le=1)

    @classmethod
    def fitted(cls, gram: Floats, sums: Floats, people: Floats, penalty: Floats) -> Self:
        """With the penalty of least generalised cross-validation error, which needs no rows."""
        n = max(people.sum(), 1)
        mean, shares = sums.sum(axis=1) / n, people / n
        root = cholesky(penalty + _JITTER * np.eye(len(penalty)), lower=True)
        centred = gram - n * np.outer(mean, mean) + np.diag(_ROUNDING * gram.diagonal())
        half = solve_triangular(root, centred, lower=True)
        spectrum, basis = np.linalg.eigh(solve_triangular(root, half.T, lower=True))
        spectrum, basis = spectrum.clip(0), solve_triangular(root.T, basis)
        moment = basis.T @ (sums - np.outer(mean, people))
        gains = 1 / (spectrum + _PENALTIES[:, None])
        variance = max(n * (1 - shares @ shares), 1)
        left = 1 - (2 * gains - gains**2 * spectrum) @ (moment**2).sum(axis=1) / variance
        leverages = (gains @ spectrum + 1) / n
        errors = left / (1 - leverages.clip(max=_MOST_LEVERAGE)) ** 2
        best = np.where(leverages < _MOST_LEVERAGE, errors, np.inf).argmin()
        weights = basis @ (gains[best, :, None] * moment)
        return cls(
            weights=weights,
            intercept=shares - mean @ weights,
            leverage=min(leverages[best], _MOST_LEVERAGE),
            explained=np.clip(1 - errors[best], 0, 1),
        )


class JointModel(Record):
    """A ridge for each set of features. It holds no row, and may be handed to anyone."""

    encoding: Encoding
    features: Features
    ridges: list[Ridge]

    @classmethod
    def fitted(cls, totals: Sums, encoding: Encoding, features: Features) -> Self:
        ridges = [
            Ridge.fitted(symmetric(totals[f"gram_{i}"]), totals[f"sums_{i}"], totals["people"], own)
            for i, own in enumerate(features.penalties())
        ]
        return cls(encoding=encoding, features=features, ridges=ridges)

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        self.features.check_against(self.encoding)
        for ridge, size in zip(self.ridges, self.features.sizes, strict=True):
            check_array(ridge.weights, size, len(self.prior))
            check_array(ridge.intercept, len(self.prior))
        return self

    @property
    def prior(self) -> Floats:
        people = self.features.people.clip(1)  # a class of a site that was too small to count
        return np.asarray(people / people.sum())

    def probabilities(self, points: Floats, own_labels: Labels | None = None) -> Floats:
        """The ridges' geometric mean, sharpened by as much as they explain.

        Least squares gives calibrated probabilities where classes overlap, and timid ones where
        they lie apart. A class with under five people gets its share. For rows that were in the
        sums, ``own_labels`` takes their own classes out again, as leaving them out would.
        """
        prior, is_modelled = self.prior, are_enough(self.features.people)
        predicted = np.tile(prior, (len(points), 1))
        if is_modelled.any():
            sources = [evidence(p, prior, _FLOOR) for p in self._predictions(points, own_labels)]
            # With this factor, the floor does not flatten a prediction near the class shares.
            pooled = np.log(prior) + (1 + _FLOOR) * np.mean(sources, axis=0)
            sharpness = 1 + _SHARPENING * max(ridge.explained for ridge in self.ridges)
            shares = softmax(sharpness * pooled[:, is_modelled], axis=1)
            predicted[:, is_modelled] = shares * prior[is_modelled].sum()
        return predicted

    def _predictions(self, points: Floats, own_labels: Labels | None) -> Iterator[Floats]:
        for ridge, values in zip(self.ridges, self.features.of(points), strict=True):
            predicted = values.T @ ridge.weights + ridge.intercept
            if own_labels is not None:
                predicted[np.arange(len(predicted)), own_labels] -= ridge.leverage
                predicted /= 1 - ridge.leverage
            yield predicted
