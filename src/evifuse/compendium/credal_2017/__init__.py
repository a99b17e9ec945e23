"""Karem, Dhibi, Martin and Bouhlel (2017): a classifier fused with a clustering."""

from dataclasses import replace

from evifuse.compendium.credal_2017.noise import NOISE_DATA
from evifuse.running.study import NOTEBOOKS, Part, Study
from evifuse.running.tolerances import (
    SENSITIVITY_OF_MOVING_CELLS,
    TESTS_OF_MOVING_CELLS,
    Tolerance,
    conclusions_on_moving_cells,
)

_READINGS = ("unfused", "usable", "posterior", "normalised", "mechanism_2012", "real_class")
_INFORMATION = ("log10_agreement", "as_without_clusters")


def _moving(*columns: str) -> Tolerance:
    """In points. On a dozen training rows, two k-means++ seeds can be exactly as good, and
    rounding then chooses the evidential network's start.
    """
    return Tolerance(columns, cell=0.7, mean=0.1, where={"classifier": "evidential_network"})


def _tolerances(number: int) -> dict[str, tuple[Tolerance, ...]]:
    return {
        f"table_{number}": (_moving("accuracy", "changed"), replace(_moving("sd"), cell=1.1)),
        f"table_{number}_tests": TESTS_OF_MOVING_CELLS,
        **conclusions_on_moving_cells(f"table_{number}"),
    }


def _like_table_4(number: int, seconds: float) -> Study:
    return Study(
        f"credal/table_{number}",
        seconds=seconds,
        tolerances=_tolerances(number),
        source=NOTEBOOKS / "credal" / "table_4.ipynb",
        title=f"2017, Table {number}: noise on {NOISE_DATA[number]}",
        values={"table": number, "datasets": NOISE_DATA[number], "dataset": NOISE_DATA[number]},
    )


PART = Part(
    "2017: credal fusion",
    introduction="Belief functions fuse a classifier with a clustering: Karem, Dhibi, Martin and "
    "Bouhlel, IJECE 7(2):1071–1087. We have not seen the authors' code, and our copy lost its "
    "symbols and stops after Table 2. These verdicts are on our reconstruction, which cannot show "
    "what the authors did.",
    studies=(
        Study("credal/method", has_claims=False),
        Study("credal/table_1"),
        Study("credal/table_2", seconds=20, tolerances=_tolerances(2)),
        Study("credal/table_3", seconds=10, tolerances=_tolerances(3)),
        Study("credal/table_4", seconds=10, tolerances=_tolerances(4)),
        _like_table_4(5, seconds=20),
        _like_table_4(6, seconds=70),
        _like_table_4(7, seconds=10),
        _like_table_4(8, seconds=20),
        _like_table_4(9, seconds=20),
        Study(
            "credal/audit",
            seconds=20,
            tolerances={
                "audit": (_moving(*_READINGS, *_INFORMATION),),
                "audit_distances": (
                    Tolerance(("all cells", "cells printed below 100%"), 0.7, 0.2),
                ),
                "audit_information": (Tolerance(_INFORMATION, cell=0.1, mean=0.02),),
                **conclusions_on_moving_cells("audit"),
            },
        ),
        Study(
            "credal/sensitivity",
            after=("credal/audit",),
            seconds=35,
            has_claims=False,
            tolerances={"sensitivity": SENSITIVITY_OF_MOVING_CELLS},
        ),
    ),
)
