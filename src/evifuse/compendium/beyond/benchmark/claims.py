"""What the benchmarks find, each against the strongest rival of its kind."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from evifuse.compendium.beyond.benchmark.masses import DOMINANCE, FRAME
from evifuse.evaluation import Result, label_rivals
from evifuse.evaluation import table_rivals as rivals
from evifuse.report.claims import LOG_LOSS, Effect, Finding
from evifuse.report.tables import wide


def tables(result: Result) -> list[Finding]:
    main, both = result.headline, (*rivals.APART, *rivals.POOLING)
    questions = [
        ("the best rival that shares no rows", main, rivals.APART, "error"),
        ("the best model of the pooled rows", main, rivals.POOLING, "error"),
        ("the best rival, where the tables share few columns", "apart", both, "error"),
        ("the best rival, where the classes are shared out unevenly", "skewed", both, "error"),
        ("the best rival, in log loss", main, both, "log_loss"),
    ]
    return [
        _lead(replace(result, control=method), *question)
        for method in ("default", "federated")
        for question in questions
    ]


def sites(result: Result) -> list[Finding]:
    kinds = {
        "each site alone": [rivals.ALONE],
        "the best federated rival": [rivals.FEDERATED_LOGISTIC, rivals.MAJORITY],
        "the best model of the pooled rows": [rivals.OWN_WITH_SITE, rivals.BOOSTING_WITH_SITE],
    }
    adapted, fused = (replace(result, control=method) for method in ("federated", "default"))
    return [
        *(
            _lead(adapted, f"{kind} at real sites, in {name}", "sites", others, measure)
            for measure, name in (("log_loss", "log loss"), ("error", "error"))
            for kind, others in kinds.items()
        ),
        _lead(fused, "each site alone, in log loss", "sites", [rivals.ALONE], "log_loss"),
    ]


def labels(result: Result) -> list[Finding]:
    outside, own = label_rivals.LABEL_RIVALS, [label_rivals.OWN_CLASSIFIER]
    kinds = {"the best rival": outside, "its own classifier without the clustering": own}
    return [
        *(
            _lead(result, f"{kind} ({condition})", condition, others)
            for kind, others in kinds.items()
            for condition in result.settings
        ),
        _lead(result, "all the others, in log loss", result.headline, (*outside, *own), "log_loss"),
    ]


def masses(sets: pd.DataFrame, unseen: pd.DataFrame) -> list[Finding]:
    """Each score of the masses against the best that needs no masses."""
    questions = (
        (
            "Sets of classes from the masses against sets from the probabilities",
            sets,
            "utility",
            DOMINANCE,
        ),
        ("The mass on the frame against other signs of an unseen class", unseen, "auc", FRAME),
    )
    units = {"utility": "points of discounted accuracy", "auc": "points of AUC"}
    findings = []
    for text, tidy, measure, ours in questions:
        table = 100 * wide(tidy, ["dataset"], "method", measure)
        rival = table.drop(columns=ours).mean().idxmax()
        subject, leads = f"the lead over “{rival}”", table[ours] - table[rival]
        lead = Effect.of(subject, leads, "data sets", margin=0, unit=units[measure])
        findings.append(Finding(text, lead))
    return findings


def _lead(
    result: Result, against: str, group: str, others: Collection[str], measure: str = "error"
) -> Finding:
    """Over the best of these rivals. The family of tests is all pairs of methods."""
    table = result.differences()
    chosen = (table[result.varied] == group) & (table["measure"] == measure)
    table = table[chosen & table["rival"].isin(others)]
    row = table.loc[table["theirs"].idxmin()]
    test = f"Wilcoxon's test over {len(result.cases(group))} data sets"
    scale, unit = (100, "points") if measure == "error" else (1, LOG_LOSS)
    lead, low, high = -scale * row[["difference", "high", "low"]]
    return Finding(
        f"{result.words(result.control)} against {against}",
        Effect(
            f"the lead over “{result.words(row['rival'])}”",
            lead,
            low,
            high,
            test,
            p=row["p"],
            p_limit=row["p"],
            p_of_family=row["holm"],
            unit=unit,
        ),
    )
