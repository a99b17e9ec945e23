"""Our own methods, and the questions that the papers leave for later."""

from evifuse.compendium.dispersed_2021.drift import network_errors
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import CLAIMS_ON_MOVING_CELLS, TESTS_OF_MOVING_CELLS, Tolerance

# In points. The discounts are fitted by L-BFGS, on evidence in single precision.
_FUSED = (Tolerance(("fused", "gain"), cell=1.5, mean=0.02),)

PART = Part(
    "Beyond the papers",
    introduction="Our own claims are judged in the same way. The papers' data sets were used in "
    "developing these methods.",
    studies=(
        Study(
            "beyond/dispersed",
            seconds=240,
            tolerances={
                "dispersed": (
                    Tolerance(("e_one",), cell=0.007, mean=0.001, where={"method": "network"}),
                ),
                "dispersed_tests": TESTS_OF_MOVING_CELLS,
                "dispersed_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
        Study("beyond/hospitals", seconds=5),
        Study(
            "beyond/credal",
            seconds=300,
            tolerances={
                "credal": _FUSED,
                "credal_by_classifier": _FUSED,
                "credal_baselines": (
                    Tolerance(("accuracy",), cell=0.25, mean=0.05, where={"method": "fused"}),
                ),
                "credal_ablation": (Tolerance(("gain",), cell=0.15, mean=0.05),),
                "credal_tests": TESTS_OF_MOVING_CELLS,
                "credal_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
        Study(
            "beyond/artificial",
            seconds=25,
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
            seconds=55,
            tolerances={
                "network_width": (network_errors("e", mean=0.0005),),
                "network_activations": (network_errors("e", mean=0.0005),),
                "network_sets": (network_errors("e", "e_one", "d_mean", mean=0.0005),),
                "network_claims": CLAIMS_ON_MOVING_CELLS,
            },
        ),
    ),
)
