"""Our default methods beside their rivals, on data sets that played no part in making them."""

from evifuse.running.study import Part, Study

PART = Part(
    "Our methods, on untouched data",
    introduction="20 data sets that played no part in development. Each figure is a mean over "
    "them, beside that of the strongest rival.",
    studies=(
        Study("beyond/benchmark", seconds=190),
        Study("beyond/few_labels", seconds=430),
    ),
)
