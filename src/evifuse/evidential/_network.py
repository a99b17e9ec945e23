"""The evidential neural network (Denœux 2000)."""

import warnings
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_scalar

from evifuse.arrays import Floats, Labels
from evifuse.evidential._adam import adam_steps
from evifuse.evidential._base import EvidentialClassifier, squared_error
from evifuse.tabular import Table
from evifuse.threads import one_blas_thread
from evifuse.ties import jittered

_MOST_SUPPORT = 0.99
_LOGIT_UNIT = 3.0  # a logit must move about this far to switch a prototype on or off


class Parameters(NamedTuple):
    """For P prototypes: (P, d), (P,), (P, c) and (P,)."""

    prototypes: Floats
    gamma: Floats
    beta: Floats
    alpha_raw: Floats


class EvidentialNetwork(EvidentialClassifier):
    """Prototypes as sources of evidence, fitted by Adam on the squared error.

    Prototype k has the support s = 0.99 σ(α_k) exp(-γ_k² ‖x - w_k‖² / 2), which it shares
    among the classes in proportion to β_kq². An iteration takes time and memory in
    proportion to rows × prototypes × classes.

    Parameters
    ----------
    n_prototypes : int, default three for each class
    max_iter : int
        Steps on all the rows. Their size falls to zero, so the fit ends at the same place on
        every processor; L-BFGS would amplify rounding into other decisions.
    scale : bool
        Standardise the columns first. The start, γ = 0.1, suits that scale.

    Attributes
    ----------
    parameters_ : named tuple of prototypes, gamma, beta and alpha_raw
    cost_ : float
        Half the mean squared training error.

    Examples
    --------
    >>> EvidentialNetwork(2, random_state=0).fit([[0], [1], [8], [9]], [0, 0, 1, 1]).predict([[7]])
    array([1])
    """

    def __init__(
        self,
        n_prototypes: int | None = None,
        *,
        max_iter: int = 150,
        scale: bool = True,
        random_state: Any = None,
    ) -> None:
        self.n_prototypes = n_prototypes
        self.max_iter = max_iter
        self.scale = scale
        self.random_state = random_state

    def _fit(self, table: Table, labels: Labels) -> None:
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        points = self._training_points(table)
        start = self._start(points, labels)
        self.parameters_, self.cost_ = descend(start, points, labels, self.max_iter)
        self.n_iter_ = self.max_iter

    def _start(self, points: Floats, labels: Labels) -> Parameters:
        from sklearn.cluster import KMeans  # slow to import

        wanted = 3 * len(self.classes_) if self.n_prototypes is None else self.n_prototypes
        size = min(check_scalar(wanted, "n_prototypes", Integral, min_val=1), len(points))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than that
            kmeans = KMeans(size, n_init=1, random_state=self.random_state).fit(jittered(points))
        counts = np.full((size, len(self.classes_)), 0.01)  # a β of 0 would have no gradient
        np.add.at(counts, (kmeans.labels_, labels), 1)
        beta = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
        return Parameters(kmeans.cluster_centers_, np.full(size, 0.1), beta, np.zeros(size))

    def _evidence(self, points: Floats) -> tuple[Floats, Labels]:
        parameters, evidence, nearest = self.parameters_, [], []
        for start in range(0, len(points), 1024):
            squared, _, shares, ratios = _forward(parameters, points[start : start + 1024])
            evidence.append(_log_product(ratios))
            nearest.append(shares.argmax(axis=1)[squared.argmin(axis=0)])
        return np.hstack(evidence), np.concatenate(nearest)


def descend(
    start: Parameters, points: Floats, labels: Labels, n_steps: int
) -> tuple[Parameters, float]:
    """The parameters that Adam reaches, and their cost."""
    # Each parameter moves in a unit of its own, so that the data's unit does not matter.
    spread = np.sqrt(points.var(axis=0).mean()) or 1.0
    scales = (spread, 1 / (spread * np.sqrt(points.shape[1])), 1.0, _LOGIT_UNIT)
    sizes = [part.size for part in start]
    units, ends = np.repeat(scales, sizes), np.cumsum(sizes)
    vector = np.concatenate(start, axis=None)
    pieces = zip(np.split(vector, ends[:-1]), start, strict=True)
    parameters = Parameters(*(piece.reshape(part.shape) for piece, part in pieces))  # views

    def gradient() -> Floats:
        return np.concatenate(cost(parameters, points, labels)[1], axis=None) * units

    with one_blas_thread():
        for step in adam_steps(gradient, n_steps):
            vector -= units * step
    return parameters, cost(parameters, points, labels)[0]


def cost(parameters: Parameters, points: Floats, labels: Labels) -> tuple[float, Parameters]:
    """The training cost and its gradient."""
    prototypes, gamma, beta, alpha_raw = parameters
    squared, odds, shares, ratios = _forward(parameters, points)
    value, slope = squared_error(_log_product(ratios), labels)
    by_ratio = np.divide(slope, ratios, out=ratios)
    by_share = (by_ratio @ odds[:, :, None])[:, :, 0]
    by_log_support = (shares[:, None] @ by_ratio)[:, 0] * odds * (1 + odds)
    total = by_log_support.sum(axis=1)
    centred = by_share - (by_share * shares).sum(axis=1, keepdims=True)
    return value, Parameters(
        gamma[:, None] ** 2 * (by_log_support @ points - total[:, None] * prototypes),
        -gamma * (by_log_support * squared).sum(axis=1),
        2 * beta * centred / (beta**2).sum(axis=1, keepdims=True),
        total * expit(-alpha_raw),
    )


def _forward(parameters: Parameters, points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Squared distances and odds s / (1 - s), (P, n); class shares; pl / m(frame), (P, c, n)."""
    prototypes, gamma, beta, alpha_raw = parameters
    squared = -2 * prototypes @ points.T + np.einsum("ij,ij->i", points, points)
    squared = np.maximum(squared + (prototypes**2).sum(axis=1)[:, None], 0)
    exponent = np.maximum(-0.5 * gamma[:, None] ** 2 * squared, -200)  # subnormals are slow
    support = _MOST_SUPPORT * expit(alpha_raw)[:, None] * np.exp(exponent)
    odds = support / (1 - support)
    shares = beta**2 / (beta**2).sum(axis=1, keepdims=True)
    ratios = shares[:, :, None] * odds[:, None]
    ratios += 1
    return squared, odds, shares, ratios


def _log_product(ratios: Floats) -> Floats:
    """Σ ln over the prototypes. A ratio is at most 100, so 128 of them cannot overflow."""
    groups = range(0, len(ratios), 128)
    return np.sum([np.log(ratios[start : start + 128].prod(axis=0)) for start in groups], axis=0)
