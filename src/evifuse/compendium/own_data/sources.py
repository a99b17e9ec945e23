"""What ``compare`` is given, read and checked."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

import pandas as pd
from pydantic import Field, PositiveInt

from evifuse.arrays import Indices
from evifuse.compendium.dispersed_2021.rules import PAPER_RULES
from evifuse.compendium.own_data.complete_objects import CompleteObjects, read_complete_objects
from evifuse.datasets import Dataset, linked_rows, local_tables, open_sources, require_classes
from evifuse.dispersed import DispersedClassifier
from evifuse.dispersed.methods import Method, resolve_methods
from evifuse.errors import InputError, TablesDisagreeError, listing
from evifuse.neighbors import GowerKNN
from evifuse.running.parameters import Parameters, Several, SeveralRepeats
from evifuse.tabular import fold, unify
from evifuse.tasks.seeds import rng_for

Tables = dict[str, pd.DataFrame]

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
    methods: Several[str] | None = None
    n_tables: Several[PositiveInt] = (5,)
    k: PositiveInt = 5
    repeats: SeveralRepeats = 8
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3
    max_rows: Annotated[int, Field(ge=10)] = MAX_ROWS


@dataclass(frozen=True)
class Sources:
    """Checked tables, in one spelling, and the methods to compare on them.

    ``groups`` are each table's rows that an identifier links, and ``unlabelled`` its rows
    without a class.
    """

    datasets: list[Dataset]
    tables: Tables
    target: str
    methods: dict[str, Method]
    alignment: list[str]
    groups: dict[str, Indices] | None
    unlabelled: Tables
    test: CompleteObjects | None

    @property
    def class_sizes(self) -> pd.Series:
        return pd.concat([table[self.target] for table in self.tables.values()]).value_counts()

    @property
    def has_rare_class(self) -> bool:
        return bool(self.class_sizes.min() < _RARE * self.class_sizes.mean())

    @property
    def holdings(self) -> pd.DataFrame:
        """Columns × tables: which table has which."""
        held = {
            name: pd.Series(True, table.columns.drop(self.target))
            for name, table in self.tables.items()
        }
        return pd.concat(held, axis=1).notna()

    @property
    def can_rank(self) -> bool:
        """Whether some labelled objects have the columns that the methods would fuse."""
        return self.test is not None or bool(self.holdings.mean().min() >= _NEARLY_COMPLETE)


def prepare(grid: ResplitGrid) -> Sources:
    """Load the sources, and refuse now what would fail later."""
    datasets = open_sources(grid.files, grid.target, grid.reading)
    samples = [
        data.at_most(grid.max_rows * len(data.local_tables()), rng_for("sample", grid.seed))
        for data in datasets
    ]
    everything, target = local_tables(samples, unlabelled=True)
    alignment: list[str] = []
    if len(everything) == 1:
        require_classes(datasets[0])
    else:
        model = DispersedClassifier(GowerKNN(), fuser="sum")
        alignment = model.fit_tables(everything, target, accept=grid.accept or ()).alignment_
        everything = _in_one_spelling(everything, target)
    tables = {name: rows[rows[target].notna()] for name, rows in everything.items()}
    rests = {name: rows[rows[target].isna()] for name, rows in everything.items()}
    unlabelled = {
        name: rows[:: -(-len(rows) // grid.max_rows)] for name, rows in rests.items() if len(rows)
    }
    if all(table[target].value_counts().max() < 3 for table in tables.values()):
        raise InputError("no class has three objects, which is too few to train and test")
    usual = [*_USUAL_METHODS, *["credal"] * bool(unlabelled)]
    methods = resolve_methods(grid.methods or usual, usual)
    for name, method in methods.items():
        if method.needs_linked_rows and len(tables) > 1:
            raise InputError(f"method {name!r} needs labelled objects that span all the tables")
    test = None
    if grid.test:
        if Path(grid.test).resolve() in (Path(file).resolve() for file in grid.files):
            raise InputError(f"{grid.test} is one of the tables; test on other objects")
        test = read_complete_objects(
            grid.test, datasets, tables, target, grid.reading, grid.accept or ()
        )
    sources = Sources(
        datasets, tables, target, methods, alignment, _groups(samples, tables), unlabelled, test
    )
    if test is None and fold(target) not in map(fold, grid.accept or ()):
        _refuse_strangers(sources)
    return sources


def _groups(datasets: list[Dataset], tables: Tables) -> dict[str, Indices] | None:
    if (linked := linked_rows(datasets)) is None:
        return None
    pairs = zip(datasets, linked, strict=True)
    parts = (own[table.index] for data, own in pairs for table in data.local_tables().values())
    return dict(zip(tables, parts, strict=True))


def _refuse_strangers(sources: Sources) -> None:
    """A table with other columns and other classes; a code such as 1 is shared by chance."""
    holdings, classes = sources.holdings, set(sources.class_sizes.index)
    for name, table in sources.tables.items():
        own = set(table[sources.target])
        if own != classes and not holdings.drop(columns=name)[holdings[name]].any(axis=None):
            raise TablesDisagreeError(
                f"the tables seem to have nothing to do with each other: {name!r} shares no "
                f"column with the others, and lacks the classes {listing(sorted(classes - own))}",
                sources.target,
            )


def _in_one_spelling(tables: Tables, target: str) -> Tables:
    """Respell columns, classes and categories alike, so that the rows can be pooled."""
    names = unify([list(table) for table in tables.values()])
    frames = [
        table.set_axis(own, axis=1) for table, own in zip(tables.values(), names, strict=True)
    ]
    for name in dict.fromkeys(name for own in names for name in own):
        holders = [frame for frame in frames if name in frame]
        if any(frame[name].dtype.kind == "O" for frame in holders):
            columns = [frame[name].astype("category") for frame in holders]
            spelled = unify([list(map(str, column.cat.categories)) for column in columns])
            levels = list(dict.fromkeys(level for own in spelled for level in own))
            ordered = all(own == levels for own in spelled) and columns[0].cat.ordered
            for frame, column, own in zip(holders, columns, spelled, strict=True):
                text = column.cat.rename_categories(own).astype("str")
                frame[name] = text if name == target else pd.Categorical(text, levels, ordered)
    return dict(zip(tables, frames, strict=True))
