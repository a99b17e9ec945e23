"""What we find of our own methods and studies, each against the strongest rival."""

from collections.abc import Sequence

import pandas as pd

from evifuse.compendium.beyond.dispersed import SCALED, TIES_BROKEN
from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.wording import words
from evifuse.evaluation.table_rivals import POOLED
from evifuse.report.claims import Effect, Finding
from evifuse.report.tables import wide


def dispersed(errors: pd.DataFrame) -> list[Finding]:
    draws = 100 * wide(errors, ["draw"], "method", "e_one")
    return [
        _lead(
            "DispersedClassifier() on the 2021 data, without labelled test objects",
            draws,
            "default",
            ["sum", TIES_BROKEN],
            "draws",
            TEST_SHARE,
        ),
        _lead(
            "DispersedClassifier(), calibrated on the network's labelled objects",
            draws,
            "calibrated",
            ["network", SCALED],
            "draws",
            TEST_SHARE,
        ),
    ]


def credal(gains: pd.DataFrame, own: pd.Series) -> list[Finding]:
    """From the accuracy of the paper's classifiers, and our ``own`` error, on each data set."""
    errors = (100 - wide(gains, ["dataset"], "classifier", "alone")).assign(ours=100 * own)
    text = "CredalFusion() against the best of the 2017 paper's untuned classifiers"
    return [_lead(text, errors, "ours", errors.columns.drop("ours"), "data sets")]


def artificial(errors: pd.DataFrame) -> list[Finding]:
    """Each repeat is a newly generated data set, on which all the factors are varied."""
    draws, rules = 100 * wide(errors, ["draw"], "method", "e_one"), ["sum", "vote", "evidence"]
    return [
        _lead("The network on harder artificial data", draws, "network", rules, "generated sets"),
        _lead(
            "DispersedClassifier() on harder artificial data",
            draws,
            "default",
            [*rules, "network"],
            "generated sets",
        ),
    ]


def network(
    activations: pd.DataFrame, widths: pd.DataFrame, ambiguous: pd.DataFrame
) -> list[Finding]:
    by_activation = 100 * wide(activations, ["dataset"], "activation", "e")
    scaled = 100 * wide(widths.query("inputs == 'scaled'"), ["dataset"], "hidden_ratio", "e")
    sets = 100 * wide(ambiguous, ["dataset"], "threshold", "e")
    size = ambiguous.loc[ambiguous["threshold"] == 0.1, "d_mean"].mean()
    return [
        _lead(
            "The network: ReLU against the best other activation",
            by_activation,
            "relu",
            by_activation.columns.drop("relu"),
            "data sets",
        ),
        _lead(
            "The network: width 4 on scaled inputs",
            scaled.rename(columns="width {:g}".format),
            "width 4",
            ["width 1"],
            "data sets",
        ),
        Finding(
            "The network: answers that may name several classes",
            Effect.of(
                f"fewer misses, at {size:.1f} classes an answer",
                sets[1.0] - sets[0.1],
                "data sets",
                margin=0,
            ),
        ),
    ]


def hospitals(findings: Findings) -> list[Finding]:
    errors, share = 100 * findings.by_split("error"), findings.grid.test_share
    alone = errors.filter(like=" alone").columns
    return [
        _lead(
            "Four hospitals fused, on all their patients", errors, "default", alone, "splits", share
        ),
        _lead(
            "Four hospitals fused, against sharing all rows",
            errors,
            "default",
            [POOLED],
            "splits",
            share,
        ),
    ]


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
        text, Effect.of(f"lead over {words(rival)}", lead, over, test_share=test_share, margin=0)
    )
