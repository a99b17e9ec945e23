"""The 2021 paper's three measures."""

import numpy as np
from numpy.typing import ArrayLike


def set_measures(decisions: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """Score decision sets (n, c) against the true class indices (n,).

    ``e`` is the share of sets without the true class, ``e_one`` the share that are not
    exactly the true class, and ``d_mean`` their mean size.

    >>> set_measures([[True, True], [False, True]], [0, 1])
    {'e': 0.0, 'e_one': 0.5, 'd_mean': 1.5}
    """
    sets = np.asarray(decisions, dtype=bool)
    hit, size = sets[np.arange(len(sets)), np.asarray(labels)], sets.sum(axis=1)
    return {
        "e": float((~hit).mean()),
        "e_one": float((~hit | (size != 1)).mean()),
        "d_mean": float(size.mean()),
    }
