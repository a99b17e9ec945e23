"""Run the methods and the references on the resplits of the tables, or on complete objects."""

from collections import defaultdict
from dataclasses import replace
from itertools import cycle

import numpy as np

from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.datasets import Dataset
from evifuse.evaluation.methods import FUSIONS, Method
from evifuse.evaluation.repetitions import SITES, WHOLE, Outcome, TablesRepetition, outcome
from evifuse.evaluation.table_rivals import POOLED, TABLE_RIVALS
from evifuse.tasks.runner import Runner
from evifuse.ties import break_ties

WHOLE_TABLE, BALANCED = "whole table", " (balanced)"
UNCUT = ("credal", "federated")
"""The methods that get a single table whole, as ``evifuse predict`` would give it to them."""
_FEW_CELLS = 50_000  # in all the tables; they take seconds

Outcomes = dict[str, dict[int, Outcome]]
"""By the row's name in the report, and the split."""


def outcomes(sources: Sources, data: Dataset, grid: ResplitGrid, runner: Runner) -> Outcomes:
    """A data set with a test part has one split. With a rare class, ``BALANCED`` rows are added."""
    repeats, share = (grid.repeats, 1 - grid.test_share) if data.is_test is None else (1, None)
    entries = _entries(sources)
    fits = [
        (label, method, TablesRepetition(data, layout, number, grid.seed, n_tables, share, only))
        for number, n_tables in zip(range(repeats), cycle(grid.n_tables))
        for label, (method, layout, only) in entries.items()
    ]
    # A user's own code, or JAX, may not bear threads.
    is_ours = not any(one.is_own or one.needs_linked_rows for one in sources.methods.values())
    runner = replace(runner, in_threads=is_ours and data.X.size <= _FEW_CELLS)
    tasks = [
        {"method": method, "repetition": repetition, "k": grid.k} for _, method, repetition in fits
    ]
    found: Outcomes = defaultdict(dict)
    for (label, method, repetition), own in zip(
        fits, runner.map(outcome, tasks, "fits"), strict=True
    ):
        if own is not None:
            found[label][repetition.number] = own
            if sources.has_rare_class and method.gives_probabilities:
                found[label + BALANCED][repetition.number] = _balanced(own)
    return dict(found)


def _entries(sources: Sources) -> dict[str, tuple[Method, str, str | None]]:
    """Each row's method, its layout, and the only table that it gets, if any."""
    methods = list(sources.methods.values())[: None if sources.can_rank else 1]
    cut, own = ("paper", WHOLE) if sources.is_one_table else (SITES, SITES)
    entries: dict[str, tuple[Method, str, str | None]] = {
        method.label: (method, own if method.spec in UNCUT else cut, None) for method in methods
    }
    for name, table in sources.data.local_tables().items():
        if table[sources.data.y.name].nunique() > 1:
            label = WHOLE_TABLE if sources.is_one_table else f"{name} alone"
            only = None if sources.is_one_table else name
            entries[label] = Method(label, FUSIONS["default"]), own, only
    return entries | {POOLED: (Method(POOLED, TABLE_RIVALS[POOLED]), own, None)}


def _balanced(own: Outcome) -> Outcome:
    """Decided as if all classes were equally common."""
    ratios = own.answer.probabilities / np.where(own.prior, own.prior, 1)
    decisions = break_ties(ratios, own.prior).argmax(axis=1)
    return replace(own, answer=own.answer._replace(decisions=decisions))
