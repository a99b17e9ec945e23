"""Tests of significance as tables and sentences."""

from collections.abc import Callable, Mapping

import pandas as pd

from evifuse.report.claims import LEVEL
from evifuse.report.output import Shown, p_value, say
from evifuse.report.run import Run
from evifuse.report.tables import View
from evifuse.stats import compare


def tests_table(
    run: Run,
    name: str,
    sources: Mapping[str, pd.DataFrame],
    test: Callable[..., float] | None = None,
) -> Shown:
    """Friedman's and Wilcoxon's tests on each source's cases × methods table.

    The first source is ours; another one is shown only if it covers the same cells.
    """
    ours = next(iter(sources.values()))
    if ours.shape[1] < 2 or len(ours) < 2:
        return say("There are no tests, as they need at least two methods and two rows.")
    complete = {source: errors.reindex_like(ours) for source, errors in sources.items()}
    tidy = (
        pd.concat(
            {
                s: compare(e, test).to_frame()
                for s, e in complete.items()
                if e.notna().all(axis=None)
            },
            names=["source"],
        )
        .reset_index("source")
        .reset_index(drop=True)
    )
    first, second = (tidy[name].map(run.words) for name in ("first", "second"))
    pairs = tidy.assign(pair=(first + " – " + second).str.removesuffix(" – "))
    p = pd.concat(
        {
            source: part.set_index(["test", "pair"])[["p", "holm"]]
            for source, part in pairs.groupby("source", sort=False)
        },
        axis=1,
    )
    p = p["ours"] if p.columns.levshape[0] == 1 else p
    caption = f"The p-values of the tests over the table's {len(ours)} rows."
    key = (
        "Holm's p is the same p-value after a correction for the number of pairs. "
        "Bold marks a value below 0.05."
    )
    return run.table(name, tidy, caption, View(p.map(p_value), p < LEVEL, key))
