"""Seeds from names, so that adding a data set or a worker changes no other number."""

import hashlib

import numpy as np


def seed_for(*names: object) -> int:
    """A 32-bit seed that depends on the names alone."""
    digest = hashlib.sha256("\0".join(map(str, names)).encode()).digest()
    return int.from_bytes(digest[:4], "little")


def rng_for(*names: object) -> np.random.Generator:
    """A generator with that seed."""
    return np.random.default_rng(seed_for(*names))
