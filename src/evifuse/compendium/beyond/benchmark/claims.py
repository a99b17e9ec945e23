"""What the benchmarks find, each against the strongest rival of its kind."""

from __future__ import annotations

from collections.abc import Collection

import pandas as pd

from evifuse.compendium.beyond.benchmark import label_rivals, table_rivals
from evifuse.compendium.beyond.benchmark.findings import Findings
from evifuse.report.claims import Claim, verdict
from evifuse.report.output import p_value

_LEVEL = 0.05
_HARM = 0.02  # in error; a smaller loss on one data set is within the noise of its draws


def tables(findings: Findings) -> list[Claim]:
    pooled = (table_rivals.POOLED, table_rivals.POOLED_LOGISTIC)
    apart = (table_rivals.VOTE, table_rivals.BEST_TABLE, "sum")
    main, name = findings.headline, "DispersedClassifier()"
    return [
        _ahead(f"{name} errs less than other ways that share no row", findings, main, apart),
        _ahead("It errs less than pooling all the rows", findings, main, pooled),
        _ahead("Its log loss is the lowest", findings, main, (*apart, *pooled), "log_loss"),
        _ahead("It errs less than pooling where classes are skewed", findings, "skewed", pooled),
    ]


def labels(findings: Findings, pairs: pd.DataFrame) -> list[Claim]:
    rivals, main = label_rivals.RIVALS, findings.headline
    change = pairs["fused"] - pairs["alone"]
    worst = pairs.loc[change.idxmax()]
    return [
        *(
            _ahead(f"CredalFusion() errs less than its rivals: {group}", findings, group, rivals)
            for group in findings.groups
        ),
        _ahead("Its log loss is below its rivals'", findings, main, rivals, "log_loss"),
        _ahead(
            "The clustering adds to its classifier", findings, main, [label_rivals.OWN_CLASSIFIER]
        ),
        Claim(
            "Fusing never costs a classifier over two points",
            "",
            f"the error changes by {100 * change.max():+.1f} points at worst "
            f"({worst['classifier']} on {worst['dataset']})",
            verdict(change.max() <= _HARM, (change <= _HARM).mean() >= 1 - _LEVEL),
        ),
    ]


def _ahead(
    claim: str, findings: Findings, group: str, rivals: Collection[str], measure: str = "error"
) -> Claim:
    """Holds if ours is significantly ahead of the best of these; in part if only its mean is."""
    table = findings.differences()
    chosen = (table[findings.setting] == group) & (table["measure"] == measure)
    table = table[chosen & table["rival"].isin(rivals)]
    row = table.loc[table["theirs"].idxmin()]
    found = (
        f"{row['ours']:.3f} against {row['theirs']:.3f} for {row['rival']} "
        f"(Holm's p = {p_value(row['holm'])})"
    )
    ahead = row["difference"] < 0
    return Claim(claim, "", found, verdict(ahead and row["holm"] < _LEVEL, ahead))
