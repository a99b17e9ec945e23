"""The work that is timed. Each side imports its own libraries late, in its own environment."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

SCALES = {"small": 0.1, "usual": 1, "large": 10}

Call = Callable[[], Any]


@dataclass(frozen=True)
class Workload:
    """``data`` takes a scale; ``ours`` and ``peers`` take its result, and return what to time."""

    target: int
    data: Callable[[float], tuple[Any, ...]]
    ours: Callable[..., Call]
    peers: Callable[..., dict[str, Call]]
    agree: Callable[[Any, Any], bool]


def mass_pairs(n_classes: int, scale: float) -> tuple[Any, ...]:
    n = round((10_000 if n_classes <= 10 else 10_000 >> (n_classes - 10)) * scale)
    masses = np.random.default_rng(0).random((2, n, 2**n_classes))
    masses[:, :, 0] = 0
    masses[:, :, -1] += 2**n_classes / 8  # keeps the peer's cautious rule within float64's range
    masses /= masses.sum(axis=2, keepdims=True)
    return tuple(masses)


def our_belief(rule: str, first: Any, second: Any) -> Call:
    from evifuse.belief import Mass, combine

    return lambda: combine([Mass.from_dense(first), Mass.from_dense(second)], rule).pignistic()


def torchbelief(rule: str, first: Any, second: Any) -> dict[str, Call]:
    import torch
    from torchbelief.combine import cautious, dempster
    from torchbelief.decision import pignistic
    from torchbelief.frame import Frame

    frame, apply = (
        Frame(first.shape[1].bit_length() - 1),
        cautious if rule == "cautious" else dempster,
    )

    def run(rows: int) -> Any:
        chunks = zip(*(torch.from_numpy(m).split(rows) for m in (first, second)), strict=True)
        with torch.inference_mode():
            return torch.cat([pignistic(apply(*pair, frame)[0], frame) for pair in chunks]).numpy()

    chunk_sizes = {min(max(2**bits // first.shape[1], 1), len(first)) for bits in (15, 17, 19)}
    return {f"torchbelief (chunks of {rows})": partial(run, rows) for rows in chunk_sizes}


WORKLOADS: dict[str, Workload] = {
    **{
        f"{rule.capitalize()}, {n_classes} classes": Workload(
            3,
            partial(mass_pairs, n_classes),
            partial(our_belief, rule),
            partial(torchbelief, rule),
            partial(np.allclose, atol=1e-8),
        )
        for rule in ("dempster", "cautious")
        for n_classes in (3, 4, 10)
    },
}
