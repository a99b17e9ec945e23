"""The features of a row, which are the same at every site, whichever columns it has."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator
from sklearn.utils import check_random_state

from evifuse.arrays import Floats, Indices, Mask
from evifuse.federated._encoding import Encoding
from evifuse.federated._imputation import conditional
from evifuse.federated._moments import Gaussians
from evifuse.federated._records import Record, check_array
from evifuse.federated._rows import are_enough
from evifuse.tabular import fold

MOST_LANDMARKS = 400  # and as many products; files and time grow with the square
_PEOPLE_A_LANDMARK = 2  # with many more weights than cells, a model could give its rows back
_SPREAD = 1.2  # of the landmarks, against that of the rows, so that they enclose them
_FARTHEST = 4.0  # standard deviations; a severe case counts as if it lay there
_LEAST_VARIANCE = 0.1  # of a number whose variance was about 1 in round 1
_NOISE = 0.01  # a variance that is added before one column is predicted from others
_FLOOR, _SHRINKAGE = 0.05, 0.6  # added to variances before whitening: flat, and by columns / people
_LEAST_SIGNAL = 1e-4  # a variance between the classes, so that no column is ignored
_SMOOTHING = 1e-4  # rounds off a distance's tip, where the root would amplify rounding
_STEPS_A_NUMBER, _MOST_STEPS = 5, 1500  # a wide table gets fewer steps for each number
_OUTER_STEP = 1.6  # standard deviations
_NUMBER_SLOPE, _INDICATOR_SLOPE = 1.5, 2.0  # of a step; harder ones did no better
_FACTORS = (2, 3)  # of the products of steps; a set of features for each
_MOST_SETS = 8  # of either kind; a plan with more is not ours


class Features(Record):
    """Several sets of features of the encoded columns. None of these arrays holds a row.

    - For each of the ``metrics``, a kernel between a row and each of the ``landmarks``, which are
      random points. The metrics are plain, weighted by relevance, and whitened.
    - A soft step at each of the ``thresholds``, which gives an additive model.
    - For each array of ``products``, those of some steps, like the leaves of shallow trees.

    For missing values, the features are about their expectation under the ``covariance``.
    """

    people: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    covariance: np.ndarray
    landmarks: np.ndarray
    metrics: list[np.ndarray] = Field(max_length=_MOST_SETS)
    step_columns: np.ndarray
    thresholds: np.ndarray
    slopes: np.ndarray
    products: list[np.ndarray] = Field(max_length=_MOST_SETS)

    @classmethod
    def drawn(cls, found: Gaussians, encoding: Encoding, random_state: Any) -> Self:
        """From the moments of round 2."""
        rng = np.random.default_rng(check_random_state(random_state).randint(2**31))
        shares, is_number = found.people / found.people.sum(), encoding.is_number
        between = (found.offsets.T * shares) @ found.offsets
        variances = (found.within + between).diagonal().clip(_LEAST_VARIANCE)
        scale = np.where(is_number, variances**-0.5, 1)
        within, between = (matrix * np.outer(scale, scale) for matrix in (found.within, between))
        offsets = found.offsets[_landmark_classes(found.people, encoding)] * scale
        noise = rng.standard_normal(offsets.shape) @ np.linalg.cholesky(within).T
        landmarks = offsets + _SPREAD * noise
        relevance = np.sqrt((between.diagonal() + _LEAST_SIGNAL) / (within.diagonal() + _NOISE))
        spectrum, basis = np.linalg.eigh(within)
        floor = _FLOOR + _SHRINKAGE * encoding.width / (found.people_a_column + 1)
        whitening = (basis / np.sqrt(spectrum + floor)) @ basis.T
        metrics = np.eye(encoding.width), np.diag(relevance), whitening
        columns, thresholds = _steps(encoding, found.mean)
        sides = landmarks[:, columns] > thresholds
        chances = relevance[columns] * (sides.var(axis=0) + 1 / len(sides))
        return cls(
            people=found.people,
            mean=found.mean,
            scale=scale,
            covariance=within + between + _NOISE * np.eye(encoding.width),
            landmarks=landmarks,
            metrics=[one / np.linalg.norm(landmarks @ one, axis=1).mean() for one in metrics],
            step_columns=columns,
            thresholds=thresholds,
            slopes=np.where(is_number[columns], _NUMBER_SLOPE, _INDICATOR_SLOPE),
            products=[_products(sides, chances, n, rng) for n in _FACTORS],
        )

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        p, m, s = self.mean.size, len(np.atleast_1d(self.landmarks)), self.thresholds.size
        if not (0 < m <= MOST_LANDMARKS and 0 < s <= _MOST_STEPS + p):
            raise ValueError("it has too many features")
        check_array(self.people, self.people.size)
        check_array(self.landmarks, m, p)
        for array in (self.mean, self.scale):
            check_array(array, p)
        for array in (self.covariance, *self.metrics):
            check_array(array, p, p)
        for array in (self.thresholds, self.slopes):
            check_array(array, s)
        _check_positions(self.step_columns, (s,), p)
        for factors in self.products:
            _check_positions(factors, (min(factors.size // m, max(_FACTORS)), m), 2 * s)
        np.linalg.cholesky(self.covariance)
        if self.people.min() < 0 or not self.people.sum():
            raise ValueError("it counts nobody")
        return self

    def check_against(self, encoding: Encoding) -> None:
        if (len(self.mean), len(self.people)) != (encoding.width, len(encoding.classes)):
            raise ValueError("the features are of other columns or classes")

    @property
    def sizes(self) -> list[int]:
        """The number of features in each set."""
        m = len(self.landmarks)
        return [m] * len(self.metrics) + [len(self.thresholds)] + [m] * len(self.products)

    def of(self, points: Floats, dtype: Any = np.float64) -> Iterator[Floats]:
        """Each set's (features, n)."""
        centred = ((points - self.mean) * self.scale).clip(-_FARTHEST, _FARTHEST)
        filled, variances = conditional(centred, self.covariance)
        for metric in self.metrics:
            mapped = self.landmarks @ metric, filled @ metric, variances @ (metric**2).sum(axis=1)
            yield _kernel(*(array.astype(dtype) for array in mapped))
        filled, variances = (
            array.T.astype(dtype, order="C")[self.step_columns] for array in (filled, variances)
        )
        slopes, thresholds = (
            array.astype(dtype)[:, None] for array in (self.slopes, self.thresholds)
        )
        # An uncertain value flattens a step: MacKay's approximation of the sigmoid's expectation.
        steps = np.tanh(
            slopes * (filled - thresholds) / np.sqrt(1 + np.pi / 2 * slopes**2 * variances)
        )
        yield steps
        sides = np.vstack([1 - steps, 1 + steps]) / 2
        for first, *others in self.products:
            product = sides[first]
            for factor in others:
                product *= sides[factor]
            yield product

    def penalties(self) -> list[Floats]:
        """Each set's matrix P, for the penalty βᵀPβ: the landmarks' kernel, or a plain ridge."""
        mapped = [self.landmarks @ metric for metric in self.metrics]
        kernels = [_kernel(own, own, np.zeros(len(own))) for own in mapped]
        return kernels + [size * np.eye(size) for size in self.sizes[len(kernels) :]]


def _kernel(landmarks: Floats, points: Floats, variances: Floats) -> Floats:
    """‖l‖ + ‖x‖ − ‖l − x‖, the kernel of Brownian motion, which has no width to choose."""
    own, theirs = (landmarks**2).sum(axis=1), (points**2).sum(axis=1) + variances + _SMOOTHING
    # With two more columns, one product gives the whole squared distances.
    left = np.column_stack([-2 * landmarks, own, np.ones_like(own)])
    kernel = left @ np.vstack([points.T, np.ones_like(theirs), theirs])
    np.subtract(np.sqrt(theirs), np.sqrt(kernel, out=kernel), out=kernel)
    kernel += np.sqrt(own + _SMOOTHING)[:, None]
    return kernel


def _landmark_classes(people: Floats, encoding: Encoding) -> Indices:
    """In proportion to the roots of the classes' shares, so that a rare class gets several."""
    n = int(np.clip(people.sum() // _PEOPLE_A_LANDMARK, 2, MOST_LANDMARKS))
    # By their spelling, since a file gives as text the classes that a frame holds as numbers.
    order = np.argsort([fold(label) for label in encoding.classes], kind="stable")
    bounds = np.sqrt(people * are_enough(people))[order].cumsum()
    return order[np.searchsorted(bounds, bounds[-1] * (np.arange(n) + 0.5) / n)]


def _steps(encoding: Encoding, mean: Floats) -> tuple[Indices, Floats]:
    """Each step's column and threshold: several along a number, and one for an indicator."""
    n = len(encoding.numbers)
    each = min(_STEPS_A_NUMBER, _MOST_STEPS // max(n, 1))
    along = _OUTER_STEP * np.linspace(1 - each, each - 1, each) / (each - 1 or 1)
    columns = np.repeat(np.arange(encoding.width), np.where(encoding.is_number, each, 1))
    return columns, np.concatenate([np.tile(along, n), 0.5 - mean[n:]])


def _products(sides: Mask, chances: Floats, n_factors: int, rng: np.random.Generator) -> Indices:
    """For each landmark, some random steps, each on the side where the landmark lies."""
    steps = rng.choice(len(chances), (n_factors, len(sides)), p=chances / chances.sum())
    return np.asarray(steps + len(chances) * sides[np.arange(len(sides)), steps])


def _check_positions(positions: Indices, shape: tuple[int, ...], size: int) -> None:
    check_array(positions, *shape, dtype=np.int64)
    if not 0 <= positions.min() <= positions.max() < size:
        raise ValueError("a position is out of range")
