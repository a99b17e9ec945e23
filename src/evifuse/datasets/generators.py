"""The artificial data that the 2021 paper describes, after Weka's RandomRBF."""

import numpy as np
import pandas as pd

from evifuse.datasets._dataset import Dataset
from evifuse.datasets._manifest import Split
from evifuse.errors import InputError


def random_rbf(
    rng: np.random.Generator,
    *,
    n_objects: int = 399,
    n_attributes: int = 30,
    n_classes: int = 7,
    n_centres: int = 50,
) -> Dataset:
    """Objects around weighted random centres in the unit cube, each with a class and a spread.

    An object lies in a random direction from its centre, at a Gaussian distance.

    >>> random_rbf(np.random.default_rng(0), n_attributes=20).X.shape
    (399, 20)
    """
    if min(n_objects, n_attributes, n_classes) < 1 or n_centres < n_classes:
        raise InputError("random_rbf needs positive sizes, and a centre for each class")
    centres = rng.random((n_centres, n_attributes))
    classes = np.append(np.arange(n_classes), rng.integers(n_classes, size=n_centres - n_classes))
    weights, spreads = rng.random((2, n_centres))
    chosen = rng.choice(n_centres, n_objects, p=weights / weights.sum())
    offsets = rng.uniform(-1, 1, (n_objects, n_attributes))
    offsets *= (rng.normal(0, spreads[chosen]) / np.linalg.norm(offsets, axis=1))[:, None]
    X = pd.DataFrame(centres[chosen] + offsets).add_prefix("a")
    y = pd.Series([f"c{label}" for label in classes[chosen]], name="class")
    return Dataset("random_rbf", X, y, splitting=Split(test_share=0.25))
