"""The 2021 paper's claims. Each effect is measured the same way on its numbers and on our draws."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evifuse.compendium.dispersed_2021.draws import CLAIMED_WIDTH
from evifuse.compendium.dispersed_2021.printed import PRINTED, mended_table_2
from evifuse.compendium.dispersed_2021.protocol import OUR_K, TEST_SHARE
from evifuse.compendium.dispersed_2021.views import CASE
from evifuse.compendium.wording import words
from evifuse.report.claims import MARGIN, Claim, Effect
from evifuse.report.tables import wide

_INSIDE = 85  # per cent; of 30 draws, the range would hold 94% of cells from one more


def table_1(ours: pd.DataFrame) -> list[Claim]:
    theirs = PRINTED.table(1).set_index("dataset")
    equal = ours.set_index("dataset").loc[theirs.index, theirs.columns] == theirs
    effect = Effect.counted("sizes that are equal, in per cent", equal.stack(), 100)
    return [Claim("The data sets and splits have the stated sizes", [effect])]


def table_2(draws: pd.DataFrame) -> list[Claim]:
    """The printed effects are of the table with its misprints mended."""
    effect = partial(_effect, draws, mended_table_2(), "hidden_ratio", "e")

    def lead(width: float) -> Effect:
        return effect(
            f"lead of 4 × over {width:g} ×", lambda t: (t[width] - t[CLAIMED_WIDTH]).mean()
        )

    narrowest, *others = sorted(set(draws["hidden_ratio"]) - {CLAIMED_WIDTH})
    claims = [Claim("A wide hidden layer beats a narrow one", [lead(narrowest)])]
    if others:
        claims.append(
            Claim("About 4 × the inputs is the best width", list(map(lead, others[::-1])))
        )
    return claims


def table_3(draws: pd.DataFrame, cells: pd.DataFrame, by_k: pd.DataFrame) -> list[Claim]:
    inside = cells[cells["measure"] == "e_one"].groupby("dataset", sort=False)["inside"]
    ranges = [
        Effect.counted(f"printed errors inside our range, {name}", met.astype(bool), _INSIDE)
        for name, met in inside
    ]
    best_k = wide(by_k, ["dataset"], "k", "e_one").idxmin(axis=1)
    ours_is_best = best_k == best_k.index.map(OUR_K)
    return [
        Claim(
            "The rules' errors can be reproduced",
            sorted(ranges, key=lambda one: one.estimate),
            lacking="our copy lacks k and the local tables",
        ),
        ties(draws),
        Claim(
            "The paper's k is the best of the three that it tried",
            [Effect.counted("data sets on which our own k is the best of ours", ours_is_best, 100)],
            lacking="our copy lost its values",
        ),
    ]


def ties(draws: pd.DataFrame) -> Claim:
    effect = partial(_effect, draws, PRINTED.table(3), "method", "d_mean")

    def extra(rule: str, **claimed: Any) -> Effect:
        return effect(
            f"tied classes in 100 answers, {words(rule)}", lambda t: t[rule].mean() - 100, **claimed
        )

    decisive = [extra(rule, side=-1, bound=MARGIN) for rule in ("templates", "evidence")]
    return Claim(
        "Sum, Borda and vote tie; templates and evidence do not",
        [*map(extra, ("vote", "borda", "sum")), *decisive],
    )


def table_4(draws: pd.DataFrame) -> list[Claim]:
    """The printed effects are of the network at its best width in each row."""
    network = PRINTED.table(4).query("method == 'network'")
    printed = pd.concat([network.assign(e=network["e_one"], d_mean=1.0), PRINTED.table(3)])
    strict, lenient, size = (
        partial(_effect, draws, printed, "method", m) for m in ("e_one", "e", "d_mean")
    )
    by_rule = draws[draws["method"] != "network"]
    rules = list(by_rule.groupby("method")["e_one"].mean().sort_values().index)

    def lead(rule: str) -> Effect:
        return strict(f"lead over {words(rule)}", lambda t: (t[rule] - t["network"]).mean())

    def rules_lead(name: str) -> Effect:
        text, side = f"lead of each row's best rule on {name}", -1 if name == "artificial" else 1
        return lenient(
            text, lambda t: (t["network"] - t[rules].min(axis=1))[name].mean(), side=side
        )

    no_more = {"side": -1, "bound": MARGIN}
    no_ties = size(
        "its tied classes in 100 answers", lambda t: t["network"].mean() - 100, **no_more
    )
    spread = strict(
        "the rules' SD over the cases less the network's",
        lambda t: t[rules].std().mean() - t["network"].std(),
    )
    return [
        Claim("The network has the lowest error", list(map(lead, rules))),
        Claim(
            "With ties forgiven the rules win, except on the artificial set",
            list(map(rules_lead, draws["dataset"].unique())),
        ),
        Claim("The network's errors have a smaller spread", [spread]),
        Claim(
            "The rules get worse with more tables, and the network does not",
            [
                strict(
                    "rise in the rules' error, fewest to most tables",
                    lambda t: _rise(t[rules].mean(axis=1)),
                ),
                strict("rise in the network's error", lambda t: _rise(t["network"]), **no_more),
            ],
        ),
        Claim("The network never ties", [no_ties]),
    ]


def _effect(
    draws: pd.DataFrame,
    printed: pd.DataFrame,
    columns: str,
    value: str,
    measure: str,
    statistic: Callable[[pd.DataFrame], float],
    **claimed: Any,
) -> Effect:
    """A statistic of a cases × ``columns`` table of the value in points, in each draw."""

    def of(tidy: pd.DataFrame) -> float:
        return statistic(100 * wide(tidy, CASE, columns, value))

    values = pd.Series([of(draw) for _, draw in draws.groupby("draw")])
    theirs = of(draws[CASE].drop_duplicates().merge(printed))
    return Effect.of(measure, values, "draws", test_share=TEST_SHARE, printed=theirs, **claimed)


def _rise(errors: pd.Series) -> float:
    """Along the least-squares line through the mean error at each number of tables."""
    means = errors.groupby("n_tables").mean()
    return float(np.polyfit(means.index, means, 1)[0] * np.ptp(means.index))
