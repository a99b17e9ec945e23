"""Table 3 of the 2021 paper: the fusion rules, over random splits and dispersals."""

from dataclasses import replace
from typing import Any, ClassVar

import pandas as pd
from pydantic import PositiveInt

from evifuse.compendium.dispersed_2021.protocol import Case, Cases
from evifuse.evaluation.methods import FUSIONS, Method, resolve_methods
from evifuse.evaluation.table_rivals import TABLE_RIVALS
from evifuse.fusion import (
    TrainedRule,
    fuse,
    learn_templates,
    learner_for,
    top_set,
)
from evifuse.running.parameters import Labelled, Several
from evifuse.stats import set_measures
from evifuse.tasks.runner import Runner

PAPER_RULES = ("sum", "borda", "vote", "templates", "evidence")
MEASURES = ["e", "e_one", "d_mean"]


class RuleChoice(Cases):
    methods: Labelled = PAPER_RULES
    held_out_templates: bool = False

    def rules(self) -> dict[str, Method]:
        """Without the paper's network, which is cross-validated in its own way."""
        methods = resolve_methods(self.methods, FUSIONS | TABLE_RIVALS, PAPER_RULES)
        rules = {label: one for label, one in methods.items() if one.thing != "network"}
        return rules or resolve_methods(PAPER_RULES)


class RuleGrid(RuleChoice):
    QUICK: ClassVar[dict[str, Any]] = {**Cases.QUICK, "repeats": 3}

    repeats: PositiveInt = 30
    k_choices: Several[PositiveInt] = (1, 5, 10)


def rule_errors(grid: RuleChoice, runner: Runner, n_repetitions: int = 1) -> pd.DataFrame:
    """The three measures for each case, repetition and rule. The tables show repetition 0."""
    return _measure(grid, grid.cases(n_repetitions), runner, "fusion rules")


def k_errors(grid: RuleGrid, runner: Runner) -> pd.DataFrame:
    """e_one for each k, averaged over the rules and dispersions of up to five repetitions.

    The paper too judges k on the test objects. No table uses the outcome.
    """
    cases = [replace(c, k=k) for c in grid.cases(min(grid.repeats, 5)) for k in grid.k_choices]
    errors = _measure(grid, cases, runner, "choice of k")
    return errors.groupby(["dataset", "k"], sort=False, as_index=False)["e_one"].mean()


def spread(repetitions: pd.DataFrame) -> pd.DataFrame:
    """Each cell's mean, standard deviation and range over the repetitions, a row a measure."""
    keys = ["dataset", "n_tables", "method"]
    long = repetitions.melt(keys, MEASURES, var_name="measure")
    cells = long.groupby([*keys, "measure"], sort=False)["value"]
    return cells.agg(mean="mean", sd="std", low="min", high="max").reset_index()


def with_printed(cells: pd.DataFrame, printed: pd.DataFrame) -> pd.DataFrame:
    """Add the printed value, and whether it lies in our range (it has three decimals)."""
    keys = ["dataset", "n_tables", "method"]
    long = printed.melt(keys, MEASURES, var_name="measure", value_name="printed")
    cells = cells.merge(long, how="left")
    inside = cells["printed"].between(cells["low"] - 5e-4, cells["high"] + 5e-4)
    return cells.assign(inside=inside.astype("boolean").mask(cells["printed"].isna()))


def _measure(grid: RuleChoice, cases: list[Case], runner: Runner, label: str) -> pd.DataFrame:
    shared = {"rules": grid.rules(), "held_out": grid.held_out_templates}
    results = runner.map(score_rules, ({"case": case, **shared} for case in cases), label)
    return pd.DataFrame([row for rows in results for row in rows])


def score_rules(case: Case, rules: dict[str, Method], held_out: bool) -> list[dict[str, Any]]:
    split = case.split()
    seen, profiles = case.profiles(split, split.train, split.test)
    templates = learn_templates(
        case.held_out_profiles(split) if held_out else seen, split.train_labels
    )
    rows = []
    for name, method in rules.items():
        seed = case.seed_for(name)
        if method.fuses_profiles:
            with method.running_on(case.data.name):
                if (learner := learner_for(rule := method.load())) is not None:
                    rule = TrainedRule(
                        learner, case.held_out_profiles(split), split.train_labels, seed
                    )
                sets = top_set(fuse(profiles, rule, templates))
        else:
            sets = case.problem(split, seed).answer(method, case.k, case.missing).sets()
        measures = set_measures(sets, split.test_labels)
        rows.append(case.key | {"k": case.k, "draw": case.number, "method": name} | measures)
    return rows
