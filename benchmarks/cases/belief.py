"""10,000 dense pairs, combined and then decided. Our time includes validating them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


def data(rule: str, n_classes: int, scale: float) -> tuple[Any, ...]:
    n = round(10_000 * scale)
    masses = np.random.default_rng(0).random((2, n, 2**n_classes))
    masses[:, :, 0] = 0
    masses[:, :, -1] += 2**n_classes / 8  # keeps the peer's cautious rule within float64's range
    masses /= masses.sum(axis=2, keepdims=True)
    return tuple(masses)


def ours(rule: str, n_classes: int, first: Any, second: Any) -> Callable[[], Any]:
    from evifuse.belief import Mass, combine

    return lambda: combine([Mass.from_dense(first), Mass.from_dense(second)], rule).pignistic()


def peers(rule: str, n_classes: int, first: Any, second: Any) -> dict[str, Callable[[], Any]]:
    import torch
    from torchbelief.combine import cautious, dempster
    from torchbelief.decision import pignistic
    from torchbelief.frame import Frame

    frame, apply = Frame(n_classes), cautious if rule == "cautious" else dempster

    def run(rows: int) -> Any:
        chunks = zip(*(torch.from_numpy(m).split(rows) for m in (first, second)), strict=True)
        with torch.inference_mode():
            return torch.cat([pignistic(apply(*pair, frame)[0], frame) for pair in chunks]).numpy()

    # The largest inputs take too long to try every chunk size.
    tried = (17,) if first.size > 2**25 else (15, 17, 19)
    chunk_sizes = {min(max(2**bits >> n_classes, 1), len(first)) for bits in tried}
    return {f"torchbelief (chunks of {rows})": partial(run, rows) for rows in chunk_sizes}
