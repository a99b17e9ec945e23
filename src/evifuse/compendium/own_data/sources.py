"""What ``compare`` is given, read and checked."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, ClassVar

import pandas as pd
from pydantic import Field, PositiveInt

from evifuse.compendium.dispersed_2021.rules import PAPER_RULES
from evifuse.compendium.own_data.complete_objects import read_complete_objects
from evifuse.datasets import (
    Dataset,
    joined,
    local_tables,
    naming_columns,
    open_sources,
    require_classes,
)
from evifuse.errors import InputError
from evifuse.evaluation.methods import USUAL_K, Method, resolve_methods
from evifuse.running.parameters import Labelled, Parameters, Several, SeveralRepeats
from evifuse.sites import check_tables
from evifuse.tasks.seeds import rng_for

MAX_ROWS = 3000
"""Each table is sampled down to this many rows, which bounds the run time."""

_USUAL_METHODS = ("default", *PAPER_RULES)
_NEARLY_COMPLETE = 0.8  # of all the columns; a table's own rows then stand for complete objects
_RARE = 0.5  # of an equal share; the error then hardly notices whether that class is found


class ResplitGrid(Parameters):
    QUICK: ClassVar[dict[str, Any]] = {"repeats": 3}

    files: Several[str] = ("wine",)
    target: str | None = None
    test: str | None = None
    reading: dict[str, Any] = Field(default={})
    accept: Several[str] | None = None
    methods: Labelled = None
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = USUAL_K
    repeats: SeveralRepeats = 8
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3
    max_rows: Annotated[int, Field(ge=10)] = MAX_ROWS


@dataclass(frozen=True)
class Sources:
    """The checked ``datasets``; their tables as the sites of one ``data`` set; and the methods.

    ``test`` holds the complete objects, and ``with_test`` is ``data`` with them as its test part.
    """

    datasets: list[Dataset]
    data: Dataset
    with_test: Dataset | None
    methods: dict[str, Method]
    alignment: list[str]
    test: Dataset | None = None

    @cached_property
    def holdings(self) -> pd.DataFrame:
        """Columns × tables: which table has values of which."""
        return self.data.X.notna().groupby(self.data.sites, sort=False).any().T

    @property
    def is_one_table(self) -> bool:
        return self.holdings.shape[1] == 1

    @property
    def class_sizes(self) -> pd.Series:
        """Of the distinct objects that can be tested."""
        test = self.with_test
        return (self.data.y if test is None else test.y[test.is_test]).value_counts()

    @cached_property
    def people(self) -> pd.DataFrame:
        """The ``person`` and ``class`` of those objects; a person counts once in a class."""
        data = self.with_test or self.data
        person = data.y.index if data.groups is None else data.groups
        rows = pd.DataFrame({"person": person, "class": data.y})
        return (rows if self.with_test is None else rows[data.is_test]).drop_duplicates()

    @property
    def has_rare_class(self) -> bool:
        sizes = self.data.y.value_counts()
        return bool(sizes.min() < _RARE * sizes.mean())

    @property
    def can_rank(self) -> bool:
        """Whether some labelled objects have the columns that the methods would fuse."""
        return self.with_test is not None or bool(self.holdings.mean().min() >= _NEARLY_COMPLETE)


def prepare(grid: ResplitGrid) -> Sources:
    """Load the sources, and refuse now what would fail later."""
    datasets, accept = open_sources(grid.files, grid.target, grid.reading), grid.accept or ()
    samples = [_sampled(data, grid) for data in datasets]
    tables, target = local_tables(samples)
    if all(table[target].value_counts().max() < 3 for table in tables.values()):
        raise InputError("no class has three objects, which is too few to train and test")
    data = joined(samples)
    usual = [*_USUAL_METHODS, *["credal"] * (data.unlabelled is not None)]
    methods, alignment = resolve_methods(grid.methods or usual, usual=usual), []
    if len(tables) == 1:
        require_classes(data)
    else:
        agreed = [*accept, *naming_columns(datasets)]
        alignment = check_tables(tables, target, agreed, must_be_related=not grid.test)
        for method in methods.values():
            method.refuse_separate_tables()
    if not grid.test:
        return Sources(datasets, data, None, methods, alignment)
    if Path(grid.test).resolve() in (Path(file).resolve() for file in grid.files):
        raise InputError(f"{grid.test} is one of the tables; test on other objects")
    test = read_complete_objects(grid.test, datasets, data, grid.reading, accept)
    return Sources(datasets, data, joined(samples, test), methods, alignment, test)


def _sampled(data: Dataset, grid: ResplitGrid) -> Dataset:
    most = grid.max_rows * len(data.local_tables())
    if (rest := data.unlabelled) is not None:
        data = replace(data, unlabelled=rest[:: -(-len(rest) // most)])
    return data.at_most(most, rng_for("sample", grid.seed))
