"""What the benchmarks find, each against the strongest rival of its kind."""

from collections.abc import Collection

from evifuse.evaluation import Result, label_rivals, table_rivals
from evifuse.report.claims import Effect, Finding

POOLED = (table_rivals.POOLED, table_rivals.POOLED_LOGISTIC)
APART = (table_rivals.VOTE, table_rivals.BEST_TABLE, "sum")


def tables(result: Result) -> list[Finding]:
    main, name = result.headline, "DispersedClassifier()"
    return [
        _lead(f"{name} against the best way that shares no row", result, main, APART),
        _lead(f"{name} against pooling all the rows", result, main, POOLED),
        _lead(f"{name} against pooling, where classes are skewed", result, "skewed", POOLED),
        _lead(f"{name}: log loss, in hundredths", result, main, (*APART, *POOLED), "log_loss"),
    ]


def labels(result: Result) -> list[Finding]:
    rivals, own, main = label_rivals.LABEL_RIVALS, [label_rivals.OWN_CLASSIFIER], result.headline
    return [
        *(
            _lead(f"CredalFusion() against the best outside rival: {group}", result, group, rivals)
            for group in result.settings
        ),
        *(
            _lead(f"What the clustering adds to CredalFusion(): {group}", result, group, own)
            for group in result.settings
        ),
        _lead("CredalFusion(): log loss, in hundredths", result, main, (*rivals, *own), "log_loss"),
    ]


def _lead(
    text: str, result: Result, group: str, rivals: Collection[str], measure: str = "error"
) -> Finding:
    """Over the best of these rivals. The family of tests is all pairs of methods."""
    table = result.differences()
    chosen = (table[result.varied] == group) & (table["measure"] == measure)
    table = table[chosen & table["rival"].isin(rivals)]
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
