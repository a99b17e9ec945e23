"""The parameters by which every notebook is given its data."""

from typing import Any, ClassVar

from pydantic import Field

from evifuse.datasets import Dataset, open_sources, require_classes
from evifuse.running.parameters import Labelled, Parameters
from evifuse.tasks.seeds import rng_for


class DataGrid(Parameters):
    MAX_ROWS: ClassVar[int]
    """A larger data set is sampled down to this, which bounds a notebook's run time."""

    datasets: Labelled = None
    target: Any = None
    reading: dict[str, Any] = Field(default={})

    def open(self) -> list[Dataset]:
        loaded = open_sources(self.datasets, self.target, self.reading)
        for data in loaded:
            require_classes(data)
        return loaded

    def names(self) -> list[str]:
        return [data.name for data in self.open()]

    def load(self) -> list[Dataset]:
        return [d.at_most(self.MAX_ROWS, rng_for("sample", self.seed, d.name)) for d in self.open()]
