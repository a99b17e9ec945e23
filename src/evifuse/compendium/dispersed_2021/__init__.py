"""Przybyła-Kasperek and Marfo (2021): a network fuses k-NN scores from independent tables."""

from evifuse.compendium.dispersed_2021.drift import network_errors
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import (
    SENSITIVITY_OF_MOVING_CELLS,
    TESTS_OF_MOVING_CELLS,
    Tolerance,
    conclusions_on_moving_cells,
)

PART = Part(
    "2021: dispersed tables",
    introduction="A neural network fuses k-NN predictions from independent tables: "
    "Przybyła-Kasperek and Marfo, Entropy 23(12):1568. An error counts a tie as wrong, unless "
    "ties are said to be forgiven.",
    studies=(
        Study("dispersed/method", has_claims=False),
        Study("dispersed/table_1"),
        Study(
            "dispersed/table_2",
            seconds=500,
            tolerances={
                "table_2": (network_errors("e", "e_one", mean=0.0005),),
                "table_2_tests": TESTS_OF_MOVING_CELLS,
                **conclusions_on_moving_cells("table_2"),
            },
        ),
        Study("dispersed/table_3", seconds=20),
        Study(
            "dispersed/table_4",
            after=("dispersed/table_2", "dispersed/table_3"),
            seconds=150,
            tolerances={
                "table_4": (
                    network_errors("e", "e_one", mean=0.0015, method="network"),
                    Tolerance(("hidden_ratio",), where={"method": "network"}),  # the best of equals
                ),
                "table_4_leads": (Tolerance(("estimate", "low", "high"), cell=0.6, mean=0.2),),
                "table_4_tests": TESTS_OF_MOVING_CELLS,
                **conclusions_on_moving_cells("table_4"),
            },
        ),
        Study(
            "dispersed/sensitivity",
            after=("dispersed/table_4",),
            seconds=750,
            has_claims=False,
            tolerances={"sensitivity": SENSITIVITY_OF_MOVING_CELLS},
        ),
    ),
)
