"""Each claim, on results that are made to bear it out and on results that are made not to."""

import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.beyond import claims as beyond
from evifuse.compendium.beyond.benchmark import claims as benchmark
from evifuse.compendium.beyond.dispersed import COMPARED
from evifuse.compendium.credal_2017 import claims as credal
from evifuse.compendium.dispersed_2021 import claims as dispersed
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.compendium.dispersed_2021.protocol import OUR_K
from evifuse.compendium.dispersed_2021.rules import PAPER_RULES
from evifuse.evaluation import Result, label_rivals, table_rivals
from evifuse.report.claims import FAILS, HOLDS, UNKNOWN, judge

CASES = {"dataset": list(OUR_K), "n_tables": [3, 5, 7, 9, 11], "draw": range(3)}
both_ways = pytest.mark.parametrize(("true", "expected"), [(True, HOLDS), (False, FAILS)])


def verdicts(claims):
    return judge(claims)[0]["verdict"].tolist()


def grid(**levels):
    return pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)


def test_2021_sizes():
    sizes = PRINTED.table(1)
    assert verdicts(dispersed.table_1(sizes) + dispersed.table_1(sizes.assign(n_test=1))) == [
        HOLDS,
        FAILS,
    ]


@both_ways
def test_2021_width(true, expected):
    repetitions = grid(**CASES, hidden_ratio=[1.0, 3.0, 4.0, 5.0])
    repetitions["e"] = 0.2 + (0.02 if true else -0.02) * (repetitions["hidden_ratio"] - 4).abs()
    assert verdicts(dispersed.table_2(repetitions)) == [expected] * 2


@both_ways
def test_2021_rules(true, expected):
    repetitions = grid(**CASES, method=PAPER_RULES)
    repetitions["d_mean"] = 1 + 0.2 * (repetitions["method"].isin(["sum", "borda", "vote"]) == true)
    cells = pd.DataFrame({"dataset": "a", "measure": "e_one", "inside": [true] * 9 + [not true]})
    by_k = grid(dataset=list(OUR_K), k=[1, 5, 10]).assign(e_one=0.1)
    assert verdicts(dispersed.table_3(repetitions, cells, by_k)) == [UNKNOWN, expected, UNKNOWN]


@both_ways
def test_2021_network_against_rules(true, expected):
    repetitions = grid(**CASES, method=["network", *PAPER_RULES]).assign(
        d_mean=1.0 if true else 1.1
    )
    is_network = repetitions["method"] == "network"
    repetitions["e_one"] = 0.1 + 0.01 * repetitions["n_tables"] * (is_network != true)
    repetitions["e"] = 0.1 + 0.1 * (
        (is_network != (repetitions["dataset"] == "artificial")) == true
    )
    claims = dispersed.table_4(repetitions)
    assert verdicts(claims) == [expected] * 5
    leads = {effect.measure: effect.printed for effect in claims[0].effects}
    assert leads["the network's lead over the sum rule"] == pytest.approx(
        100 * (0.227 - 0.160), abs=0.1
    )


@both_ways
def test_2017(result, true, expected):
    table = result("credal/table_2")
    unfused = table.groupby(["dataset", "classifier"])["printed_accuracy"].transform("first")
    table["accuracy"] = unfused + 2 * true * (table["clusterer"] != "none")
    assert verdicts(credal.table_2(table) + credal.table_3(table)) == [expected, UNKNOWN, UNKNOWN]
    cells = result("credal/audit").assign(
        usable=80.0 + 20 * true, as_without_clusters=100.0 - 20 * true
    )
    assert verdicts(credal.audit(cells, {"missing": cells})) == [expected, expected, UNKNOWN]


@pytest.mark.parametrize(
    ("lead", "expected"), [(0.1, "ahead"), (0.001, "no clear difference"), (-0.1, "behind")]
)
def test_our_methods_against_their_strongest_rivals(lead, expected):
    def errors(table, ours, case):
        """Ours is ahead by ``lead`` on average; the sum rule and boosting are far behind."""
        swing = 0.02 * (table[case] % 2 - 0.5)
        return (
            0.3
            - table["method"].isin(ours) * (lead + swing)
            + 0.3 * table["method"].isin(["sum", "boosting"])
        )

    results = grid(
        dataset=range(20),
        layout=["apart", "skewed"],
        method=["default", "federated", "sum", *table_rivals.TABLE_RIVALS],
    )
    results["error"] = results["log_loss"] = errors(results, ["default", "federated"], "dataset")
    assert verdicts(benchmark.tables(Result(results, "default"))) == [expected] * 10

    results = grid(
        dataset=range(20),
        corruption=["none", "missing"],
        method=list(label_rivals.USUAL_CLASSIFIERS),
    )
    results["error"] = results["log_loss"] = errors(results, [label_rivals.FUSED], "dataset")
    assert verdicts(benchmark.labels(Result(results, label_rivals.FUSED))) == [expected] * 5

    repetitions = grid(draw=np.arange(10), method=[*COMPARED, "vote", "evidence"])
    repetitions["e_one"] = errors(repetitions, ["default", "calibrated"], "draw")
    assert verdicts(beyond.dispersed(repetitions)) == [expected] * 2
