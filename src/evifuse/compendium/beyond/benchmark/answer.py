"""A benchmark's outcome in words that need no statistics."""

from math import comb

import pandas as pd

from evifuse.compendium.beyond.benchmark.grids import SuiteGrid
from evifuse.compendium.beyond.benchmark.views import ranking
from evifuse.evaluation import Result
from evifuse.evaluation.table_rivals import POOLS_ROWS
from evifuse.report.claims import LEVEL
from evifuse.report.output import Shown, in_words, say

_WHERE = {
    "independent": "over the layouts in which no row is in two tables",
    "sites": "at the data's own sites",
}


def in_sentences(result: Result) -> Shown:
    """Which method made the fewest mistakes, whether that could be chance, and the exceptions."""
    errors, words = ranking(result), result.words
    best, n_datasets = errors.index[0], result.scores["dataset"].nunique()
    opening = (
        f"The fewest mistakes were made by {_winners(result, errors)}. "
        f"It gave the wrong class to {errors[best]:.1%} of the test cases, which it had not seen. "
        f"That is the mean of {n_datasets} data set{'s' * (n_datasets > 1)}, {where(result)}."
    )
    others = []
    if best in POOLS_ROWS and len(apart := errors.drop(list(POOLS_ROWS), errors="ignore")):
        others.append(
            "That method needs all the rows in one place. Of those that share no rows, the best "
            f"is {_winners(result, apart)}, with {apart.iloc[0]:.1%}."
        )
    if result.control != best and result.control in errors:
        place = (errors < errors[result.control]).sum() + 1
        others.append(
            f"The method of interest, {words(result.control)}, is number {place} of "
            f"{len(errors)}, with {errors[result.control]:.1%}."
        )
    return say(opening, " ".join(others), _certainty(result, best), _by_setting(result))


def _winners(result: Result, errors: pd.Series) -> str:
    first, *equal = map(result.words, errors.index[errors == errors.min()])
    return first + f" (level with {in_words(equal)})" * bool(equal)


def where(result: Result) -> str:
    """The main setting, as the end of a sentence."""
    kind = result.words(result.varied, "measure")
    return _WHERE.get(result.headline, f"in the {kind} “{result.headline}”")


def _certainty(result: Result, best: str) -> str:
    tests, (n_cases, n_methods) = result.tests(), result.cases().shape
    if result.cases().index.name == "dataset" and comb(n_methods, 2) / 2 ** (n_cases - 1) >= LEVEL:
        return (
            f"This ranking could be chance: {n_cases} data sets are too few for a test to "
            f"separate {n_methods} methods, however far apart they are."
        )
    pairs = tests[(tests["first"] == best) | (tests["second"] == best)]
    rivals = pairs["first"].mask(pairs["first"] == best, pairs["second"]).map(result.words)
    beaten, close = rivals[pairs["holm"] < LEVEL], rivals[~(pairs["holm"] < LEVEL)]
    sentences = [
        f"The lead of {result.words(best)} over {in_words(own)} {judgement}."
        for own, judgement in ((beaten, "is significant"), (close, "may be chance"))
        if len(own)
    ]
    return " ".join(sentences)


def _by_setting(result: Result) -> str:
    single = [name for name, values in result.settings.items() if len(values) == 1]
    if len(single) < 2:
        return ""
    won: dict[str, list[str]] = {}
    for setting in single:
        winners = _winners(result, ranking(result, setting))
        won.setdefault(winners, []).append(f"“{setting}”")
    each = "; ".join(f"{method} in {in_words(settings)}" for method, settings in won.items())
    kind = result.words(result.varied, "measure")
    return f"Taking each {kind} on its own, the lowest error is that of {each}."


def data_used(grid: SuiteGrid, result: Result) -> Shown:
    names, n = result.scores["dataset"].unique(), grid.n_repetitions
    times = {1: "once", 2: "twice"}.get(n, f"{n} times")
    protocol = (
        f"Each is split at random {times}. One with over "
        f"{grid.max_rows:,} rows is first sampled down to that."
    )
    if grid.datasets is not None or getattr(grid, "site", None):
        return say(f"The data sets are {in_words(names)}. {protocol}")
    return say(
        f"The data are our {len(names)} evaluation data sets, from the UCI repository. {protocol}",
        "No setting of our methods was tuned on them, but they are not untouched. A prototype of "
        "DispersedClassifier was scored on them once. It and CredalFusion were revised after we "
        "had seen their results here, with changes that were chosen on development data. "
        "FederatedClassifier was fixed before its first run here.",
    )
