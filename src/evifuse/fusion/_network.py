"""The 2021 paper's fuser: a Keras network with one hidden layer over the decision profile."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags, check_random_state, check_scalar

from evifuse.arrays import Floats, Indices, Labels, Singles
from evifuse.errors import unknown
from evifuse.tabular import NumericEncoder, Table, TableClassifier

_FARTHEST = 1e15  # single precision still holds the square


class NetworkFuser(TableClassifier):
    """One hidden layer, trained by Adam on cross-entropy.

    ``X`` is profiles of shape (n, L, c), or any table; its categories are one-hot encoded.

    Parameters
    ----------
    hidden_ratio : float
        Hidden units for each input.
    n_updates : int
        Adam steps, over shuffled epochs of ``batch_size`` rows.
    activation : str
        Any Keras activation.
    output : {"softmax", "sigmoid"}
        With "sigmoid" each class has its own logistic unit.
    scale_inputs : bool
        Centre and scale the inputs on the training rows. The paper does not, and its raw
        similarities, all near 1, need many times more updates. An abstention (NaN) enters
        as 0, which after scaling is the mean.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    weights_ : list of ndarray
        The hidden kernel and bias, then the output's.

    Examples
    --------
    >>> profiles = [[[0.9, 0.2]], [[0.8, 0.3]], [[0.1, 0.7]], [[0.2, 0.9]]]
    >>> NetworkFuser(random_state=0).fit(profiles, [0, 0, 1, 1]).predict([[[0.9, 0.1]]])
    array([0])
    """

    def __init__(
        self,
        hidden_ratio: float = 4.0,
        *,
        n_updates: int = 500,
        batch_size: int = 32,
        activation: str = "relu",
        output: Literal["softmax", "sigmoid"] = "softmax",
        scale_inputs: bool = True,
        random_state: Any = None,
    ) -> None:
        self.hidden_ratio = hidden_ratio
        self.n_updates = n_updates
        self.batch_size = batch_size
        self.activation = activation
        self.output = output
        self.scale_inputs = scale_inputs
        self.random_state = random_state

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _fit(self, table: Table, labels: Labels) -> None:
        self.encoder_ = NumericEncoder(impute=False).fit(table)
        X = self.encoder_.transform(table)
        self.centre_, self.spread_ = self._scaling(X)
        (self.weights_,), _ = self._train(X, labels, len(self.classes_), [np.arange(len(X))])

    def class_scores(self, X: Any) -> Floats:
        """The output units, (n, c).

        Parameters
        ----------
        X : profiles of shape (n, L, c), or table of shape (n, p)

        Returns
        -------
        ndarray of shape (n, c)
        """
        from evifuse.fusion._keras import predict

        table = self._query_table(X)
        X = self.encoder_.transform(table)
        inputs = _scaled(X, self.centre_, self.spread_)
        # XLA rounds differently for each shape, so a fixed one keeps a row's result its own.
        padded = np.pad(inputs, ((0, -len(X) % 256), (0, 0))).reshape(-1, 256, X.shape[1])
        blocks = [predict(self.weights_, b, self.activation, self.output) for b in padded]
        return np.concatenate(blocks, dtype=np.float64)[: len(X)]

    def _probabilities(self, table: Table) -> Floats:
        scores = self.class_scores(table) + 1e-300
        return scores / scores.sum(axis=1, keepdims=True)

    def cross_val_scores(self, X: Any, labels: Labels, n_classes: int, folds: Indices) -> Singles:
        """Held-out outputs (repeats, n, c), from one network for each repeat and fold.

        ``folds`` (repeats, n) numbers each row's fold. All the networks share one compiled
        program, and their outputs cover ``n_classes`` even where a fold lacks a class.

        Parameters
        ----------
        X : profiles of shape (n, L, c), or table of shape (n, p)
        labels : ndarray of shape (n,)
            Each class as its position.
        n_classes : int
        folds : ndarray of shape (repeats, n)

        Returns
        -------
        ndarray of shape (repeats, n, c)
        """
        X = np.asarray(_flat(X), dtype=np.float64)
        held_out = [(r, row == fold) for r, row in enumerate(folds) for fold in np.unique(row)]
        training = [np.flatnonzero(~rows) for _, rows in held_out]
        _, outputs = self._train(X, labels, n_classes, training)
        scores = np.empty((len(folds), len(X), n_classes), dtype=np.float32)
        for (repeat, rows), output in zip(held_out, outputs, strict=True):
            scores[repeat, rows] = output[rows]
        return scores

    def _table(self, X: Any) -> Table:
        return Table.of(_flat(X))

    def _scaling(self, X: Floats) -> tuple[Any, Any]:
        if not self.scale_inputs:
            return 0.0, 1.0
        known = np.ma.masked_invalid(X)
        spread = known.std(axis=0).filled(0)
        return known.mean(axis=0).filled(0), np.where(spread > 1e-12, spread, np.inf)

    def _train(
        self,
        X: Floats,
        labels: Labels,
        n_classes: int,
        training: Sequence[Indices],
    ) -> tuple[list[list[Singles]], Singles]:
        from evifuse.fusion._training import train

        check_scalar(self.hidden_ratio, "hidden_ratio", Real, min_val=1e-3)
        check_scalar(self.n_updates, "n_updates", Integral, min_val=1)
        check_scalar(self.batch_size, "batch_size", Integral, min_val=1)
        if self.output not in ("softmax", "sigmoid"):
            raise unknown("output", self.output, ("softmax", "sigmoid"))
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        shape = (X.shape[1], max(round(self.hidden_ratio * X.shape[1]), 1), n_classes)
        return train(
            [initial_weights(shape, rng) for _ in training],
            np.stack([_scaled(X, *self._scaling(X[rows])) for rows in training]),
            np.eye(n_classes, dtype=np.float32)[labels],
            np.stack([epochs(rows, self.n_updates, self.batch_size, rng) for rows in training]),
            self.activation,
            self.output,
        )


def initial_weights(shape: tuple[int, int, int], rng: np.random.Generator) -> list[Singles]:
    """Keras's defaults, Glorot-uniform kernels and zero biases, from our own generator."""
    weights = []
    for fan_in, fan_out in (shape[:2], shape[1:]):
        limit = np.sqrt(6 / (fan_in + fan_out))
        weights += [rng.uniform(-limit, limit, (fan_in, fan_out)), np.zeros(fan_out)]
    return [layer.astype(np.float32) for layer in weights]


def epochs(
    rows: Indices, n_updates: int, batch_size: int, rng: np.random.Generator
) -> NDArray[np.int32]:
    """Batches (updates, batch size) of reshuffled rows; -1 pads each epoch's last batch."""
    n_epochs = -(-n_updates // -(-len(rows) // batch_size))
    shuffled = rng.permuted(np.tile(rows.astype(np.int32), (n_epochs, 1)), axis=1)
    padded = np.pad(shuffled, ((0, 0), (0, -len(rows) % batch_size)), constant_values=-1)
    return padded.reshape(-1, batch_size)[:n_updates]


def _flat(X: Any) -> Any:
    array = np.asarray(X) if isinstance(X, list | tuple) else X
    return array.reshape(len(array), -1) if getattr(array, "ndim", 2) == 3 else X


def _scaled(X: Floats, centre: Any, spread: Any) -> Singles:
    return np.nan_to_num((X - centre) / spread).clip(-_FARTHEST, _FARTHEST).astype(np.float32)
