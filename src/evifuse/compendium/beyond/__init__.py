"""Our own methods, and the questions that the papers leave for later."""

from evifuse.running.study import Part, Study

PART = Part(
    "Beyond the papers",
    introduction="Our own claims are judged in the same way. The papers' data sets were used in "
    "developing these methods.",
    studies=(
        Study("beyond/dispersed", seconds=200),
        Study("beyond/hospitals", seconds=5),
        Study("beyond/credal", seconds=300),
        Study("beyond/artificial", seconds=40),
        Study("beyond/network", after=("dispersed/table_2",), seconds=60),
    ),
)
