"""Our default methods beside their rivals, on data sets that they were not tuned on."""

from evifuse.running.study import Part, Study
from evifuse.running.tolerances import TESTS_OF_MOVING_CELLS, Tolerance

_ERROR = ("error", "error_low", "error_high")
_LOG_LOSS = ("log_loss", "log_loss_low", "log_loss_high")
_DIFFERENCE = ("ours", "theirs", "difference", "low", "high", "lead")
_GAINS = ("log_loss_alone", "log_loss_joined", "gain", "low", "high")
_EFFECTS = Tolerance(("estimate", "low", "high"), cell=1e-6, mean=1e-6)  # their last digits
_SPREADING = "label spreading"  # among duplicate rows, rounding chooses its neighbours


def _last_digits(*columns: str) -> Tolerance:
    """A log loss follows fitted weights, whose last digits move."""
    return Tolerance(columns, cell=1e-6, mean=1e-6)


PART = Part(
    "Our methods, on evaluation data",
    introduction="Our methods were not tuned on these data sets, but DispersedClassifier and "
    "CredalFusion were revised after we had seen their results on them. Each finding is against "
    "the strongest rival of its kind.",
    studies=(
        Study("beyond/methods", has_claims=False),
        Study(
            "beyond/benchmark",
            seconds=330,
            tolerances={
                "benchmark": (_last_digits("log_loss"),),
                "benchmark_effects": (_EFFECTS,),
                "benchmark_summary": (_last_digits(*_LOG_LOSS),),
                "benchmark_differences": (_last_digits(*_DIFFERENCE),),
            },
        ),
        Study(
            "beyond/sites",
            seconds=120,
            tolerances={
                "sites": (_last_digits("log_loss"),),
                "sites_gains": (_last_digits(*_GAINS),),
                "sites_datasets": (_last_digits(*_GAINS),),
                "sites_summary": (_last_digits(*_LOG_LOSS),),
                "sites_effects": (_EFFECTS,),
            },
        ),
        Study(
            "beyond/few_labels",
            seconds=200,
            tolerances={
                "few_labels": (
                    _last_digits("log_loss"),
                    Tolerance(("error", "log_loss"), 0.03, 0.001, {"method": _SPREADING}),
                ),
                "few_labels_summary": (
                    _last_digits(*_LOG_LOSS),
                    Tolerance((*_ERROR, *_LOG_LOSS), 0.001, 0.0005, {"method": _SPREADING}),
                ),
                "few_labels_subset": (
                    Tolerance(("all 20", "the other 12"), 0.001, 0.0005, {"method": _SPREADING}),
                ),
                "few_labels_differences": (
                    _last_digits(*_DIFFERENCE),
                    Tolerance(_DIFFERENCE, 0.001, 0.0005, {"rival": _SPREADING}),
                    Tolerance(("holm", "holm_control")),
                    Tolerance(("p",), where={"rival": _SPREADING}),
                ),
                "few_labels_tests": TESTS_OF_MOVING_CELLS,
                # Holm's correction is over all pairs, and those with label spreading move.
                "few_labels_claims": (Tolerance(("ours",)),),
                "few_labels_effects": (_EFFECTS, Tolerance(("holm", "holm_limit"))),
            },
        ),
    ),
)
