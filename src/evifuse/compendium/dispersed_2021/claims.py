"""The 2021 paper's claims. Each effect is measured the same way on its numbers and on ours."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evifuse.compendium.dispersed_2021.printed import PRINTED, mended_table_2
from evifuse.compendium.dispersed_2021.protocol import OUR_K, TEST_SHARE
from evifuse.compendium.dispersed_2021.repeated import CLAIMED_WIDTH
from evifuse.compendium.dispersed_2021.views import CASE
from evifuse.compendium.wording import words
from evifuse.report.claims import MARGIN, Claim, Effect
from evifuse.report.tables import wide

_INSIDE = 85  # per cent; of 30 repetitions, the range would hold 94% of cells from one more
_TIES = "per 100 predictions"


def table_1(ours: pd.DataFrame) -> list[Claim]:
    theirs = PRINTED.table(1).set_index("dataset")
    equal = ours.set_index("dataset").loc[theirs.index, theirs.columns] == theirs
    effect = Effect.counted(
        "the share of the sizes that equal the printed ones", equal.stack(), 100
    )
    return [Claim("The data sets and splits have the stated sizes", [effect])]


def table_2(repetitions: pd.DataFrame) -> list[Claim]:
    """The printed effects are of the table with its misprints mended."""
    effect = partial(_effect, repetitions, mended_table_2(), "hidden_ratio", "e")

    def lead(width: float) -> Effect:
        return effect(
            f"the lead of the width 4 over the width {width:g}",
            lambda t: (t[width] - t[CLAIMED_WIDTH]).mean(),
        )

    narrowest, *others = sorted(set(repetitions["hidden_ratio"]) - {CLAIMED_WIDTH})
    claims = [Claim("A wide hidden layer beats a narrow one", [lead(narrowest)])]
    if others:
        claims.append(
            Claim("About four hidden units for each input are best", list(map(lead, others[::-1])))
        )
    return claims


def table_3(repetitions: pd.DataFrame, cells: pd.DataFrame, by_k: pd.DataFrame) -> list[Claim]:
    inside = cells[cells["measure"] == "e_one"].groupby("dataset", sort=False)["inside"]
    ranges = [
        Effect.counted(
            f"the share of the printed errors on {name} that lie in our range",
            met.astype(bool),
            _INSIDE,
        )
        for name, met in inside
    ]
    best_k = wide(by_k, ["dataset"], "k", "e_one").idxmin(axis=1)
    ours_is_best = best_k == best_k.index.map(OUR_K)
    return [
        Claim(
            "The rules' errors can be reproduced",
            sorted(ranges, key=lambda one: one.estimate),
            lacking="Our copy of the paper gives neither k nor the local tables.",
        ),
        ties(repetitions),
        Claim(
            "The paper's k is the best of the three that it tried",
            [
                Effect.counted(
                    "the share of the data sets on which our k is the best of our three",
                    ours_is_best,
                    100,
                )
            ],
            lacking="Our copy of the paper lost the values of k.",
        ),
    ]


def ties(repetitions: pd.DataFrame) -> Claim:
    effect = partial(_effect, repetitions, PRINTED.table(3), "method", "d_mean")

    def extra(rule: str, **claimed: Any) -> Effect:
        measure = f"the excess of tied classes under the {words(rule)}"
        return effect(measure, lambda t: t[rule].mean() - 100, unit=_TIES, **claimed)

    decisive = [extra(rule, side=-1, bound=MARGIN) for rule in ("templates", "evidence")]
    return Claim(
        "The sum rule, Borda count and majority vote give ties, and the other two rules do not",
        [*map(extra, ("vote", "borda", "sum")), *decisive],
    )


def table_4(repetitions: pd.DataFrame) -> list[Claim]:
    """The printed effects are of the network at its best width in each row."""
    network = PRINTED.table(4).query("method == 'network'")
    printed = pd.concat([network.assign(e=network["e_one"], d_mean=1.0), PRINTED.table(3)])
    strict, lenient, size = (
        partial(_effect, repetitions, printed, "method", m) for m in ("e_one", "e", "d_mean")
    )
    by_rule = repetitions[repetitions["method"] != "network"]
    rules = list(by_rule.groupby("method")["e_one"].mean().sort_values().index)

    def lead(rule: str) -> Effect:
        return strict(
            f"the network's lead over the {words(rule)}", lambda t: (t[rule] - t["network"]).mean()
        )

    def rules_lead(name: str) -> Effect:
        text = f"the best rule's lead over the network on {name}"
        side = -1 if name == "artificial" else 1
        return lenient(
            text, lambda t: (t["network"] - t[rules].min(axis=1))[name].mean(), side=side
        )

    no_more = {"side": -1, "bound": MARGIN}
    no_ties = size(
        "the network's excess of tied classes",
        lambda t: t["network"].mean() - 100,
        unit=_TIES,
        **no_more,
    )
    spread = strict(
        "the rules' standard deviation minus the network's",
        lambda t: t[rules].std().mean() - t["network"].std(),
    )
    return [
        Claim("The network has the lowest error", list(map(lead, rules))),
        Claim(
            "If ties that include the true class count as correct, the rules beat the network, "
            "except on the artificial data",
            list(map(rules_lead, repetitions["dataset"].unique())),
        ),
        Claim("The network's error varies less than the rules' errors do", [spread]),
        Claim(
            "The rules get worse with more tables, and the network does not",
            [
                strict(
                    "the rise in the rules' error from the fewest to the most tables",
                    lambda t: _rise(t[rules].mean(axis=1)),
                ),
                strict("the rise in the network's error", lambda t: _rise(t["network"]), **no_more),
            ],
        ),
        Claim("The network never gives a tie", [no_ties]),
    ]


def _effect(
    repetitions: pd.DataFrame,
    printed: pd.DataFrame,
    columns: str,
    value: str,
    measure: str,
    statistic: Callable[[pd.DataFrame], float],
    **claimed: Any,
) -> Effect:
    """A statistic of a cases × ``columns`` table of the value in points, in each repetition."""

    def of(tidy: pd.DataFrame) -> float:
        return statistic(100 * wide(tidy, CASE, columns, value))

    values = pd.Series([of(own) for _, own in repetitions.groupby("draw")])
    theirs = of(repetitions[CASE].drop_duplicates().merge(printed))
    return Effect.of(
        measure, values, "repetitions", test_share=TEST_SHARE, printed=theirs, **claimed
    )


def _rise(errors: pd.Series) -> float:
    """Along the least-squares line through the mean error at each number of tables."""
    means = errors.groupby("n_tables").mean()
    return float(np.polyfit(means.index, means, 1)[0] * np.ptp(means.index))
