"""Our own methods, and the questions that the papers leave for later."""

from evifuse.compendium.dispersed_2021.drift import network_errors
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import Tolerance, conclusions_on_moving_cells

PART = Part(
    "Beyond the papers, on their data",
    introduction="Development results: the papers' data and the hospitals were used in making our "
    "methods, so they flatter them.",
    studies=(
        Study(
            "beyond/dispersed",
            after=("dispersed/table_4",),
            seconds=80,
            tolerances={
                "dispersed": (
                    *(
                        Tolerance(("e_one",), 0.01, 0.001, {"method": name})
                        for name in ("network", "network (scaled inputs)")
                    ),
                ),
                **conclusions_on_moving_cells("dispersed"),
            },
        ),
        Study("beyond/hospitals", seconds=5),
        Study("beyond/credal", seconds=55),
        Study(
            "beyond/artificial",
            seconds=30,
            tolerances={
                **conclusions_on_moving_cells("artificial"),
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
                **conclusions_on_moving_cells("network"),
            },
        ),
    ),
)
