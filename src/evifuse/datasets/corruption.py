"""Seeded damage to data: missing cells, attribute noise and label noise."""

from typing import Literal

import numpy as np
import pandas as pd

from evifuse.arrays import Indices, Labels, Mask
from evifuse.errors import InputError

Corruption = Literal["none", "missing", "attribute_noise", "label_noise"]


def corrupted(
    X: pd.DataFrame,
    train_labels: Labels,
    n_classes: int,
    kind: Corruption,
    share: float,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, Labels]:
    """All the rows and the training labels, of which one is damaged in the named way."""
    if kind == "label_noise":
        return X, redraw_labels(train_labels, n_classes, share, rng)
    damage = {"missing": remove_cells, "attribute_noise": randomise_cells}.get(kind)
    return damage(X, share, rng) if damage else X, train_labels


def remove_cells(X: pd.DataFrame, share: float, rng: np.random.Generator) -> pd.DataFrame:
    """Make a random share of the cells missing."""
    return X.mask(_chosen(X.shape, share, rng))


def randomise_cells(X: pd.DataFrame, share: float, rng: np.random.Generator) -> pd.DataFrame:
    """Redraw a share of the cells, uniformly over the column's range or categories."""
    noisy = {}
    for (name, column), chosen in zip(X.items(), _chosen(X.shape, share, rng).T, strict=True):
        values = column.dropna().unique()
        if not len(values):
            noisy[name] = column
        elif column.dtype.kind in "fiu":
            redrawn = rng.uniform(values.min(), values.max(), len(X))
            noisy[name] = column.astype(float).mask(chosen, redrawn)
        else:
            noisy[name] = column.mask(chosen, values[rng.integers(len(values), size=len(X))])
    return pd.DataFrame(noisy)


def redraw_labels(
    labels: Labels, n_classes: int, share: float, rng: np.random.Generator
) -> Indices:
    """Redraw a share of the class indices uniformly; some land on their old class."""
    redrawn = rng.integers(n_classes, size=len(labels))
    return np.where(_chosen(labels.shape, share, rng), redrawn, labels)


def _chosen(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Mask:
    if not 0 <= share <= 1:
        raise InputError(f"a share must lie between 0 and 1, not {share}")
    size = int(np.prod(shape))
    return (rng.permutation(size) < round(share * size)).reshape(shape)
