"""What we find of our own methods and studies, each against the strongest rival."""

from collections.abc import Sequence

import pandas as pd

from evifuse.compendium.beyond.dispersed import SCALED, TIES_BROKEN
from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.compendium.wording import words
from evifuse.report.claims import Effect, Finding
from evifuse.report.tables import wide


def dispersed(errors: pd.DataFrame) -> list[Finding]:
    repetitions = 100 * wide(errors, ["draw"], "method", "e_one")
    return [
        _lead(
            "DispersedClassifier on the 2021 data, without labelled test objects",
            repetitions,
            "default",
            ["sum", TIES_BROKEN],
            "repetitions",
            TEST_SHARE,
        ),
        _lead(
            "DispersedClassifier, calibrated on the network's labelled objects",
            repetitions,
            "calibrated",
            ["network", SCALED],
            "repetitions",
            TEST_SHARE,
        ),
    ]


def credal(gains: pd.DataFrame, own: pd.Series) -> list[Finding]:
    """From the accuracy of the paper's classifiers, and our ``own`` error, on each data set."""
    errors = (100 - wide(gains, ["dataset"], "classifier", "alone")).assign(ours=100 * own)
    text = "CredalFusion against the best of the 2017 paper's untuned classifiers"
    return [_lead(text, errors, "ours", errors.columns.drop("ours"), "data sets")]


def _lead(
    text: str,
    errors: pd.DataFrame,
    ours: str,
    rivals: Sequence[str],
    over: str,
    test_share: float = 0.0,
) -> Finding:
    rival = errors[list(rivals)].mean().idxmin()
    lead = errors[rival] - errors[ours]
    return Finding(
        text,
        Effect.of(f"its lead over “{words(rival)}”", lead, over, test_share=test_share, margin=0),
    )
