"""Round 2: each class's mean, and one covariance within the classes."""

from typing import NamedTuple

import numpy as np

from evifuse.arrays import Floats
from evifuse.federated._encoding import Encoding
from evifuse.federated._records import Sums, added, symmetric, triangle
from evifuse.federated._rows import Rows, are_enough
from evifuse.sites import PEOPLE_DIGITS, Part

_PRIOR_PEOPLE = 1.0  # at the overall mean, in each class; and with the usual variance
_UNCORRELATED_PEOPLE = 2.0  # behind each pair of columns, which shrinks a covariance of few
_INDICATOR_VARIANCE = 0.2  # of a category that about a third of the people have
_LEAST_EIGENVALUE = 1e-3  # covariances from different people need not be positive definite


class Gaussians(NamedTuple):
    """The ``people`` of each class, the overall ``mean``, and each class's ``offsets`` from it."""

    people: Floats
    mean: Floats
    offsets: Floats
    within: Floats
    people_a_column: float


def moment_shapes(encoding: Encoding) -> dict[str, tuple[int, ...]]:
    c, p = len(encoding.classes), encoding.width
    half = (p * (p + 1) // 2,)
    return {
        "people": (c,),
        "counts": (c + 1, p),
        "sums": (c + 1, p),
        "scatter": half,
        "pairs": half,
    }


def moment_sums(part: Part, encoding: Encoding) -> Sums:
    """Each column's count and sum in each class, and the scatter around the site's class means.

    In each column, the classes with under five people are told together as one more class, or
    not at all if that is still too few. So no subtraction gives them away.
    """
    rows, n_classes = Rows(part, encoding, hide_rare=True), len(encoding.classes)

    def by_class(points: Floats, members: Floats) -> Sums:
        return {"counts": members @ ~np.isnan(points), "sums": members @ np.nan_to_num(points)}

    whole = added(by_class(x, np.eye(n_classes)[y].T * w) for x, y, w in rows.blocks())
    is_reported = are_enough(whole["counts"])
    rest_is_reported = are_enough((whole["counts"] * ~is_reported).sum(axis=0))
    counts, sums = (
        np.vstack([own * is_reported, (own * ~is_reported).sum(axis=0) * rest_is_reported])
        for own in whole.values()
    )
    sizes = np.where(is_reported, counts[:-1], counts[-1])
    means = np.where(is_reported, sums[:-1], sums[-1]) / np.where(sizes > 0, sizes, np.nan)
    freedom = np.sqrt(1 - 1 / sizes.clip(1))  # each mean uses up one person

    def products(residuals: Floats, free: Floats, weights: Floats) -> Sums:
        used = ~np.isnan(residuals) * (roots := np.sqrt(weights)[:, None])
        factors = {"scatter": np.nan_to_num(residuals) * roots, "pairs": used * free, "both": used}
        return {name: factor.T @ factor for name, factor in factors.items()}

    paired = added(products(x - means[y], freedom[y], w) for x, y, w in rows.blocks())
    is_paired = are_enough(paired.pop("both"))
    people = np.bincount(rows.labels, rows.weights, n_classes) * are_enough(rows.weights.sum())
    return {"people": people, "counts": counts, "sums": sums} | {
        name: triangle(matrix * is_paired) for name, matrix in paired.items()
    }


def gaussians(totals: Sums, encoding: Encoding) -> Gaussians:
    counts, sums = totals["counts"], totals["sums"]
    mean = sums.sum(axis=0) / counts.sum(axis=0).clip(1)
    offsets = (sums - counts * mean)[:-1] / (counts[:-1] + _PRIOR_PEOPLE)
    scatter, pairs = symmetric(totals["scatter"]), symmetric(totals["pairs"])
    within = scatter / (pairs + _UNCORRELATED_PEOPLE)
    usual = _PRIOR_PEOPLE * np.where(encoding.is_number, 1, _INDICATOR_VARIANCE)
    np.fill_diagonal(within, (scatter.diagonal() + usual) / (pairs.diagonal() + _PRIOR_PEOPLE))
    spectrum, basis = np.linalg.eigh(within)
    within = (basis * spectrum.clip(_LEAST_EIGENVALUE)) @ basis.T
    people = totals["people"].round(PEOPLE_DIGITS)
    return Gaussians(people, mean, offsets, within, float(pairs.diagonal().mean()))
