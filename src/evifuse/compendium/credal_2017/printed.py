"""The 2017 paper's printed tables; our copy stops after Table 2."""

from evifuse.compendium.published import Published

PRINTED = Published("credal", keys=("dataset", "classifier", "clusterer"))
