"""Our own methods on the papers' data, and which of their parts earns what."""

from evifuse.running.study import Part, Study
from evifuse.running.tolerances import Tolerance, conclusions_on_moving_cells

PART = Part(
    "Beyond the papers, on their data",
    introduction="Development results: the papers' data were used in making our "
    "methods, so they flatter them.",
    studies=(
        Study(
            "beyond/dispersed",
            after=("dispersed/table_4",),
            seconds=45,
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
        Study("beyond/credal", seconds=40),
    ),
)
