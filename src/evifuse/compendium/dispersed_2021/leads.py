"""Where the network's lead over the sum rule comes from."""

import pandas as pd

from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE, Cases
from evifuse.compendium.dispersed_2021.repeated import N_REPETITIONS
from evifuse.compendium.dispersed_2021.ties_task import broken_ties
from evifuse.report.output import Shown, in_words, say
from evifuse.report.tables import INTERVALS, View, wide, with_interval
from evifuse.stats import mean_interval
from evifuse.tasks.runner import Runner

TIES_WRONG, TIES_BROKEN = "ties count as errors", "ties broken"


def by_dataset(errors: pd.DataFrame, grid: Cases, runner: Runner) -> pd.DataFrame:
    """The lead in points, when the rule's ties are errors and when they are not."""
    tasks = ({"case": case} for case in grid.cases(N_REPETITIONS))
    broken = pd.DataFrame(runner.map(broken_ties, tasks, "broken ties")).assign(method=TIES_BROKEN)
    rows = []
    for name, own in pd.concat([errors, broken]).groupby("dataset", sort=False):
        repetitions = 100 * wide(own, ["draw"], "method", "e_one")
        for label, rule in ((TIES_WRONG, "sum"), (TIES_BROKEN, TIES_BROKEN)):
            rows.append(
                (
                    name,
                    label,
                    *mean_interval(repetitions[rule] - repetitions["network"], TEST_SHARE),
                )
            )
    return pd.DataFrame(rows, columns=["dataset", "ties", "estimate", "low", "high"])


def view(leads: pd.DataFrame) -> View:
    text = leads.assign(text=with_interval(leads, "estimate", "low", "high", 1))
    cells = text.pivot(index="dataset", columns="ties", values="text")
    return View(cells.loc[leads["dataset"].unique(), [TIES_WRONG, TIES_BROKEN]], key=INTERVALS)


def in_sentences(leads: pd.DataFrame) -> Shown:
    broken = leads[leads["ties"] == TIES_BROKEN].set_index("dataset")
    top = broken["estimate"].idxmax()
    others = [f"{lead:.1f} on {name}" for name, lead in broken["estimate"].drop(top).items()]
    return say(
        f"With the ties broken, the network leads by {broken['estimate'][top]:.1f} points on "
        f"{top}, and by {in_words(others)}. The lead's interval lies above zero on "
        f"{in_words(broken.index[broken['low'] > 0], 'no data set')}."
    )
