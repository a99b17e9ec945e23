"""What the benchmarks find, each against the strongest rival of its kind."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from evifuse.compendium.beyond.benchmark.masses import DOMINANCE, FRAME
from evifuse.evaluation import Result, label_rivals
from evifuse.evaluation import table_rivals as rivals
from evifuse.report.claims import Effect, Finding
from evifuse.report.tables import wide

OURS = {"default": "DispersedClassifier()", "federated": "FederatedClassifier()"}


def tables(result: Result) -> list[Finding]:
    main, both = result.headline, (*rivals.APART, *rivals.POOLING)
    questions = [
        (" against the best way that shares no row", main, rivals.APART, "error"),
        (" against pooling all the rows", main, rivals.POOLING, "error"),
        (" against the best rival, where the columns differ most", "apart", both, "error"),
        (" against the best rival, where classes are skewed", "skewed", both, "error"),
        (": log loss, in hundredths", main, both, "log_loss"),
    ]
    return [
        _lead(name + text, replace(result, control=method), setting, others, measure)
        for method, name in OURS.items()
        for text, setting, others, measure in questions
    ]


def sites(result: Result) -> list[Finding]:
    pooled = rivals.OWN_WITH_SITE, rivals.BOOSTING_WITH_SITE
    kinds = {
        "each site alone": [rivals.ALONE],
        "the best federated rival": [rivals.FEDERATED_LOGISTIC, rivals.MAJORITY],
        "pooling all the rows": pooled,
    }
    measures = {"log_loss": "log loss, in hundredths", "error": "error"}
    adapted, fused = (replace(result, control=method) for method in ("federated", "default"))
    return [
        *(
            _lead(f"The adapted model against {kind}: {said}", adapted, "sites", others, measure)
            for measure, said in measures.items()
            for kind, others in kinds.items()
        ),
        _lead(
            "DispersedClassifier() against each site alone: log loss, in hundredths",
            fused,
            "sites",
            [rivals.ALONE],
            "log_loss",
        ),
    ]


def labels(result: Result) -> list[Finding]:
    outside, own, main = label_rivals.LABEL_RIVALS, [label_rivals.OWN_CLASSIFIER], result.headline
    return [
        *(
            _lead(f"CredalFusion() against the best outside rival: {group}", result, group, outside)
            for group in result.settings
        ),
        *(
            _lead(f"What the clustering adds to CredalFusion(): {group}", result, group, own)
            for group in result.settings
        ),
        _lead(
            "CredalFusion(): log loss, in hundredths", result, main, (*outside, *own), "log_loss"
        ),
    ]


def masses(sets: pd.DataFrame, unseen: pd.DataFrame) -> list[Finding]:
    """Each score of the masses against the best that needs no masses."""
    questions = (
        ("Sets from the masses: discounted accuracy", sets, "utility", DOMINANCE),
        ("The mass on the frame finds an unseen class: AUC", unseen, "auc", FRAME),
    )
    findings = []
    for text, tidy, measure, ours in questions:
        table = 100 * wide(tidy, ["dataset"], "method", measure)
        rival = table.drop(columns=ours).mean().idxmax()
        lead = Effect.of(f"lead over “{rival}”", table[ours] - table[rival], "data sets", margin=0)
        findings.append(Finding(text, lead))
    return findings


def _lead(
    text: str, result: Result, group: str, others: Collection[str], measure: str = "error"
) -> Finding:
    """Over the best of these rivals. The family of tests is all pairs of methods."""
    table = result.differences()
    chosen = (table[result.varied] == group) & (table["measure"] == measure)
    table = table[chosen & table["rival"].isin(others)]
    row = table.loc[table["theirs"].idxmin()]
    test = f"Wilcoxon over {len(result.cases(group))} data sets"
    lead = -100 * row[["difference", "high", "low"]]
    return Finding(
        text,
        Effect(
            f"lead over {result.words(row['rival'])}",
            lead["difference"],
            lead["high"],
            lead["low"],
            test,
            p=row["p"],
            p_of_family=row["holm"],
        ),
    )
