"""The verdicts on the network again, with each open choice made otherwise."""

import pandas as pd

from evifuse.compendium.dispersed_2021 import claims, repeated
from evifuse.compendium.dispersed_2021.network import ComparisonGrid
from evifuse.report.verdict_views import under_choices
from evifuse.tasks.runner import Runner


def verdicts(grid: ComparisonGrid, runner: Runner) -> pd.DataFrame:
    judged = {}
    for choice, widths, methods in repeated.under_each_choice(grid, runner):
        judged[choice] = [claims.table_2(widths), [claims.ties(methods)], claims.table_4(methods)]
    return under_choices(judged)
