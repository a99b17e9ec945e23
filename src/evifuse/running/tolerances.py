"""How far a table's cells may move from one processor to another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tolerance:
    """For some ``columns``, in the rows that have all the values in ``where``.

    Each cell may move by ``cell``. Rounding moves cells both ways, and a change of method
    mostly one way, so their ``mean`` may move by much less. Without limits, the cells are not
    compared: that is for what follows from moving cells by a jump, such as a p-value or a
    sentence.
    """

    columns: tuple[str, ...]
    cell: float = math.inf
    mean: float = math.inf
    where: Mapping[str, object] = field(default_factory=dict)

    @property
    def compares(self) -> bool:
        return math.isfinite(self.cell)


TESTS_OF_MOVING_CELLS = (Tolerance(("statistic", "p", "holm"), where={"source": "ours"}),)
_MOVING_EFFECTS = ("measure", "estimate", "low", "high")
# Among dozens of verdicts, some rest on a p-value so near the level that rounding takes it across.
SENSITIVITY_OF_MOVING_CELLS = (
    Tolerance((*_MOVING_EFFECTS, "borderline", "survives")),
    Tolerance(("verdict",), where={"borderline": True}),
)


def conclusions_on_moving_cells(study: str) -> dict[str, tuple[Tolerance, ...]]:
    """The verdicts must still be equal, but not the numbers and sentences behind them."""
    tests = ("p", "p_limit", "holm", "holm_limit", "outcome", "test", "printed")
    return {
        f"{study}_claims": (Tolerance(("ours", "printed")),),
        f"{study}_effects": (Tolerance((*_MOVING_EFFECTS, *tests)),),
    }
