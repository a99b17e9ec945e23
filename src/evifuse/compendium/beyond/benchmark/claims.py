"""What the benchmarks find, each against the strongest rival of its kind."""

from __future__ import annotations

from collections.abc import Collection

from evifuse.compendium.beyond.benchmark import label_rivals, table_rivals
from evifuse.compendium.beyond.benchmark.findings import Findings
from evifuse.report.claims import Effect, Finding
from evifuse.report.wording import words

POOLED = (table_rivals.POOLED, table_rivals.POOLED_LOGISTIC)
APART = (table_rivals.VOTE, table_rivals.BEST_TABLE, "sum")


def tables(findings: Findings) -> list[Finding]:
    main, name = findings.headline, "DispersedClassifier()"
    return [
        _lead(f"{name} against the best way that shares no row", findings, main, APART),
        _lead(f"{name} against pooling all the rows", findings, main, POOLED),
        _lead(f"{name} against pooling, where classes are skewed", findings, "skewed", POOLED),
        _lead(f"{name}: log loss, in hundredths", findings, main, (*APART, *POOLED), "log_loss"),
    ]


def labels(findings: Findings) -> list[Finding]:
    rivals, own, main = label_rivals.RIVALS, [label_rivals.OWN_CLASSIFIER], findings.headline
    return [
        *(
            _lead(
                f"CredalFusion() against the best outside rival: {group}", findings, group, rivals
            )
            for group in findings.groups
        ),
        *(
            _lead(f"What the clustering adds to CredalFusion(): {group}", findings, group, own)
            for group in findings.groups
        ),
        _lead(
            "CredalFusion(): log loss, in hundredths", findings, main, (*rivals, *own), "log_loss"
        ),
    ]


def _lead(
    text: str, findings: Findings, group: str, rivals: Collection[str], measure: str = "error"
) -> Finding:
    """Over the best of these rivals. The family of tests is all pairs of methods."""
    table = findings.differences()
    chosen = (table[findings.setting] == group) & (table["measure"] == measure)
    table = table[chosen & table["rival"].isin(rivals)]
    row = table.loc[table["theirs"].idxmin()]
    test = f"Wilcoxon over {len(findings.by_dataset(group))} data sets"
    lead = -100 * row[["difference", "high", "low"]]
    return Finding(
        text,
        Effect(
            f"lead over {words(row['rival'])}",
            lead["difference"],
            lead["high"],
            lead["low"],
            test,
            p=row["p"],
            p_of_family=row["holm"],
        ),
    )
