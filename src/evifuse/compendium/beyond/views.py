"""Our own methods and studies: summaries and figures."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.compendium.wording import words
from evifuse.evaluation import Result
from evifuse.report.figures import forest, intervals
from evifuse.report.output import Shown, say
from evifuse.report.tables import wide


def means(
    tidy: pd.DataFrame, keys: Sequence[str], value: str, methods: Sequence[str]
) -> pd.DataFrame:
    """The mean of a value for the given methods, in their order."""
    ordered = pd.DataFrame({"method": methods}).merge(tidy)
    return ordered.groupby([*keys, "method"], sort=False, as_index=False)[value].mean()


def against_default(errors: pd.DataFrame, methods: Sequence[str]) -> Figure:
    """For each data set, each method's error minus the default's, paired by repetition."""
    tables = {}
    for name, own in errors.groupby("dataset", sort=False):
        repetitions = 100 * wide(own, ["draw"], "method", "e_one")[list(methods)]
        tables[str(name)] = intervals(
            repetitions.drop(columns="default").sub(repetitions["default"], axis=0), TEST_SHARE
        )
    return forest(tables, "error minus DispersedClassifier's (points)", words)


def ablation(result: Result) -> pd.DataFrame:
    """The default's mean accuracy, whole and without each part."""
    return result.summary().eval("accuracy = 100 - 100 * error")[
        ["method", "corruption", "accuracy"]
    ]


def ablation_figure(result: Result) -> Figure:
    """What is lost without each part, paired by case."""
    errors = {setting: 100 * result.cases(setting) for setting in result.settings}
    tables = {
        k: intervals(e.drop(columns="fused").sub(e["fused"], axis=0)) for k, e in errors.items()
    }
    return forest(tables, "accuracy lost (points)", across=3)


def parts_in_words(parts: pd.DataFrame) -> Shown:
    rates = wide(parts, ["corruption"], "method", "accuracy")
    return say(
        *(
            f"In the condition “{condition}”, the accuracy changes by "
            f"{row['without the clustering'] - row['fused']:+.1f} points if we remove the "
            f"clustering, and by {row['without unlabelled rows'] - row['fused']:+.1f} if we "
            "cluster only the labelled rows."
            for condition, row in rates.iterrows()
        )
    )
