"""5 sources × 5,000 objects × 4 classes. pusion's evidence rule does not square its distances."""

from collections.abc import Callable
from typing import Any

import numpy as np

COMBINERS = {
    "borda": "BordaCountCombiner",
    "vote": "MacroMajorityVoteCombiner",
    "templates_euclidean": "DecisionTemplatesCombiner",
    "evidence": "DempsterShaferCombiner",
}


def data(rule: str, scale: float) -> tuple[Any, ...]:
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=round(5000 * scale))
    profiles = rng.random((len(labels), 5, 4)) + 0.4 * np.eye(4)[labels, None]
    return profiles / profiles.sum(axis=2, keepdims=True), labels


def ours(rule: str, profiles: Any, labels: Any) -> Callable[[], Any]:
    from evifuse.fusion import fuse, learn_templates

    templates = learn_templates(profiles, labels)
    if rule == "vote":  # pusion gives a tie to the last class
        return lambda: 3 - fuse(profiles, rule)[:, ::-1].argmax(axis=1)
    return lambda: fuse(profiles, rule, templates).argmax(axis=1)


def peers(rule: str, profiles: Any, labels: Any) -> dict[str, Callable[[], Any]]:
    import pusion

    combiner, tensor = getattr(pusion, COMBINERS[rule])(), profiles.swapaxes(0, 1).copy()
    if rule == "vote":
        tensor = np.eye(4)[tensor.argmax(axis=2)]
    if hasattr(combiner, "train"):
        combiner.train(tensor, np.eye(4)[labels])
    return {"pusion": lambda: combiner.combine(tensor).argmax(axis=1)}
