"""Our own methods, and the questions that the papers leave for later."""

from evifuse.compendium.dispersed_2021.drift import network_errors
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import CLAIMS_ON_MOVING_CELLS, TESTS_OF_MOVING_CELLS, Tolerance

PART = Part(
    "Beyond the papers, on their data",
    introduction="Development results: the papers' data and the hospitals were used in making our "
    "methods, so they flatter them.",
    studies=(
        Study(
            "beyond/dispersed",
            seconds=160,
            tolerances={
                "dispersed": (
                    Tolerance(("e_one",), cell=0.01, mean=0.001, where={"method": "network"}),
                ),
                "dispersed_tests": TESTS_OF_MOVING_CELLS,
                "dispersed_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
        Study("beyond/hospitals", seconds=5),
        Study("beyond/credal", seconds=55),
        Study(
            "beyond/artificial",
            seconds=50,
            tolerances={
                "artificial": (
                    Tolerance(
                        ("e_one", "low", "high"),
                        cell=0.005,
                        mean=0.0005,
                        where={"method": "network"},
                    ),
                ),
            },
        ),
        Study(
            "beyond/network",
            after=("dispersed/table_2",),
            seconds=45,
            tolerances={
                "network_width": (network_errors("e", mean=0.0005),),
                "network_activations": (network_errors("e", mean=0.0005),),
                "network_sets": (network_errors("e", "e_one", "d_mean", mean=0.0005),),
                "network_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
    ),
)
