"""The verdicts on the mechanism again, with each open choice made otherwise."""

from typing import Any

import pandas as pd

from evifuse.compendium.credal_2017 import audit, claims
from evifuse.compendium.credal_2017.printed import PRINTED
from evifuse.compendium.credal_2017.tables import CleanGrid
from evifuse.report.verdict_views import under_choices
from evifuse.tasks.runner import Runner

CHOICES: dict[str, dict[str, Any]] = {
    "our choices": {},
    "scaled attributes": {"scale": True},
    "equation 26 with the own cluster's neatness": {"own_cluster": True},
    "α capped at 0.9": {"max_reliability": 0.9},
    "8 clusters": {"n_clusters": 8},
    "30% for training": {"train_share": 0.3},
    "9 neighbours, 20 prototypes": {"k": 9, "evidential_k": 9, "n_prototypes": 20},
}


def verdicts(grid: CleanGrid, runner: Runner) -> pd.DataFrame:
    """The audit's other two readings that need no test label count as choices too."""
    printed = audit.explain_printed(PRINTED.table(2))
    cells = {choice: audit.varied(grid, runner, **change) for choice, change in CHOICES.items()}
    judged = {
        name: claims.under_a_choice(audit.with_printed(own, printed)) for name, own in cells.items()
    }
    whole = audit.with_printed(audit.readings(grid, runner), printed)
    for reading in ("posterior", "normalised"):
        # What the clusters change is measured under the usable reading alone.
        gain, (perfect, _) = claims.under_a_choice(whole.assign(usable=whole[reading]))
        judged[audit.READINGS[reading]] = [gain, [perfect]]
    return under_choices(judged)
