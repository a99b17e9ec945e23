"""The 2017 paper's claims. Data sets are the cases, where there are several."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evifuse.compendium.credal_2017.views import by_case, gains
from evifuse.compendium.wording import words
from evifuse.report.claims import MARGIN, Claim, Effect
from evifuse.report.tables import wide

_NOT_IN_COPY = "Our copy of the paper stops before these results."
_CLOSE = 5  # points; about what one split of a small data set differs from the next
_MOST = 85  # per cent of the cells
_HALF = 50  # per cent of the data sets
_PERFECT = 99.995  # which prints as 100.00
_CLEAN_GAIN = "As we read it, fusion raises accuracy on clean data"


def table_1(table: pd.DataFrame) -> list[Claim]:
    effects = [
        Effect.counted(
            f"the share of the data sets with the printed number of {name}",
            table[f"n_{name}"] == table[f"printed_n_{name}"],
            100,
        )
        for name in ("attributes", "classes")
    ]
    lacking = "Our copy of the paper does not say how they were counted."
    return [Claim("The data sets have the stated sizes", effects, lacking)]


def table_2(table: pd.DataFrame) -> list[Claim]:
    unfused = table.query("clusterer == 'none'")
    close = (unfused["accuracy"] - unfused["printed_accuracy"]).abs() <= _CLOSE
    ours, printed = map(gains, by_case(table).values())
    return [
        Claim(
            _CLEAN_GAIN,
            [_over_data_sets("the gain in accuracy from fusion", ours, printed=printed.mean())],
        ),
        Claim(
            "The accuracies without fusion can be reproduced",
            [
                Effect.counted(
                    f"the share of our accuracies within {_CLOSE} points of the printed ones",
                    close,
                    _MOST,
                )
            ],
            lacking="Our copy of the paper does not give the classifiers' settings.",
        ),
    ]


def table_3(table: pd.DataFrame) -> list[Claim]:
    effect = _over_data_sets("the gain with our own missing cells", gains(by_case(table)["ours"]))
    return [Claim("Fusion raises accuracy with missing values", [effect], _NOT_IN_COPY)]


def noise(splits: pd.DataFrame, train_share: float) -> list[Claim]:
    """Of one data set, so the cases are its resplits."""
    gain = gains(wide(splits, ["corruption", "split"], "clusterer", "accuracy"))
    effects = [
        Effect.of(
            f"the gain with our own {words(kind, 'corruption')}",
            own,
            "splits",
            test_share=1 - train_share,
        )
        for kind, own in gain.groupby("corruption", sort=False)
    ]
    return [
        Claim(
            f"Fusion raises accuracy under noise on {splits['dataset'].iloc[0]}",
            effects,
            _NOT_IN_COPY,
        )
    ]


def of_mechanism(cells: pd.DataFrame) -> list[Claim]:
    """From the audit's cells, with the printed rates beside them."""
    printed = 100 * (cells["printed"] > _PERFECT).mean()
    perfect = Effect.counted(
        "the share of the fused accuracies that are 100%",
        cells["usable"] > _PERFECT,
        round(printed / 2),
        printed,
    )
    changed = 100 - cells.groupby("dataset")["as_without_clusters"].mean()
    effect = Effect.counted(
        "the share of the data sets on which the clusters change one decision in 100 or more",
        changed >= MARGIN,
        _HALF,
    )
    return [
        Claim("As we read it, fusion often reaches 100%", [perfect]),
        Claim("As we read it, the clustering contributes to the decision", [effect]),
    ]


def audit(cells: pd.DataFrame, damaged: Mapping[str, pd.DataFrame]) -> list[Claim]:
    conditions = {words(kind, "corruption"): own for kind, own in damaged.items()} | {
        "few clean labels": cells
    }
    leads = [
        _over_data_sets(
            f"the 2017 method's lead with {name}",
            own.set_index("dataset").eval("usable - mechanism_2012"),
        )
        for name, own in conditions.items()
    ]
    text = "On noisy, incomplete and scarce data, the method beats its authors' earlier one of 2012"
    return [*of_mechanism(cells), Claim(text, leads, _NOT_IN_COPY)]


def under_a_choice(cells: pd.DataFrame) -> list[list[Claim]]:
    gain = cells.set_index("dataset").eval("usable - unfused")
    return [
        [Claim(_CLEAN_GAIN, [_over_data_sets("the gain in accuracy from fusion", gain)])],
        of_mechanism(cells),
    ]


def _over_data_sets(measure: str, values: pd.Series, **claimed: Any) -> Effect:
    return Effect.of(measure, values.groupby("dataset").mean(), "data sets", **claimed)
