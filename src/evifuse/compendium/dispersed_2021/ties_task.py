"""The sum rule with its ties broken. Kept apart, so that few edits run it again."""

from typing import Any

import numpy as np

from evifuse.compendium.dispersed_2021.protocol import Case
from evifuse.fusion import fuse
from evifuse.ties import break_ties


def broken_ties(case: Case) -> dict[str, Any]:
    """Its error when a tie goes to the class with the most training objects."""
    split = case.split()
    sizes = np.bincount(split.train_labels, minlength=split.n_classes)
    supports = break_ties(fuse(case.profiles(split, split.test)[0], "sum"), sizes / sizes.sum())
    error = np.mean(supports.argmax(axis=1) != split.test_labels)
    return case.key | {"draw": case.number, "e_one": error}
