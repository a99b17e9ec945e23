"""Przybyła-Kasperek and Marfo (2021): a network fuses k-NN scores from independent tables."""

from evifuse.compendium.dispersed_2021.drift import network_errors
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import CLAIMS_ON_MOVING_CELLS, TESTS_OF_MOVING_CELLS, Tolerance

PART = Part(
    "2021: dispersed tables",
    introduction="A neural network fuses k-NN predictions from independent tables: "
    "Przybyła-Kasperek and Marfo, Entropy 23(12):1568. The error e_one counts a tie as wrong; "
    "e forgives a tie that holds the true class.",
    studies=(
        Study("dispersed/table_1"),
        Study(
            "dispersed/table_2",
            seconds=440,
            tolerances={
                "table_2": (network_errors("e", "e_one", mean=0.0005),),
                "table_2_tests": TESTS_OF_MOVING_CELLS,
                "table_2_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
        Study("dispersed/table_3", seconds=20),
        Study(
            "dispersed/table_4",
            after=("dispersed/table_2", "dispersed/table_3"),
            tolerances={
                "table_4": (
                    network_errors("e", "e_one", mean=0.0015, method="network"),
                    Tolerance(("hidden_ratio",), where={"method": "network"}),  # the best of equals
                ),
                "table_4_tests": TESTS_OF_MOVING_CELLS,
                "table_4_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
    ),
)
