"""Cross-validate one shape of network. Kept apart, so that few edits retrain the grid."""

from typing import Any

from evifuse.arrays import Floats, Indices, Labels, Singles
from evifuse.fusion import NetworkFuser


def held_out_outputs(
    profiles: Floats,
    labels: Labels,
    folds: Indices,
    settings: dict[str, Any],
) -> Singles:
    """Outputs (repeats, n, c), each from the network that did not train on that object."""
    return NetworkFuser(**settings).cross_val_scores(profiles, labels, profiles.shape[2], folds)


def cost(task: dict[str, Any]) -> float:
    """Roughly the microseconds that a task takes: compiling, then each update."""
    weights = task["profiles"][0].size ** 2 * task["settings"]["hidden_ratio"]
    n_networks = len(task["folds"]) * (task["folds"].max() + 1)
    return float(6e5 + n_networks * task["settings"]["n_updates"] * (4 + weights / 700))
