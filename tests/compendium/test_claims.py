"""Each claim, on tables that are made to bear it out and on tables that are made not to."""

import numpy as np
import pandas as pd
import pytest

from evifuse.compendium.beyond import claims as beyond
from evifuse.compendium.beyond.benchmark import claims as benchmark
from evifuse.compendium.beyond.benchmark import label_rivals, table_rivals
from evifuse.compendium.beyond.benchmark.views import around_classifiers, by_corruption, by_layout
from evifuse.compendium.credal_2017 import claims as credal
from evifuse.compendium.dispersed_2021 import claims as dispersed
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.compendium.dispersed_2021.protocol import OUR_K
from evifuse.compendium.own_data.findings import Findings

YES, PART, NO = "holds", "holds in part", "does not hold"


def verdicts(claims):
    return [claim.verdict for claim in claims]


def grid(**levels):
    return pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)


CASES = {"dataset": list(OUR_K), "n_tables": [3, 5, 7, 9, 11]}


def test_2021_sizes():
    sizes = PRINTED.table(1)
    assert verdicts(dispersed.table_1(sizes)) == [YES]
    assert verdicts(dispersed.table_1(sizes.assign(n_test=1))) == [NO]


@pytest.mark.parametrize(("best", "expected"), [(4.25, YES), (1, NO)])
def test_2021_width(best, expected):
    table = grid(**CASES, hidden_ratio=[1, 3, 4, 4.25, 5])
    table["e"] = 0.1 + 0.01 * (table["hidden_ratio"] - best).abs()
    assert verdicts(dispersed.table_2(table)) == [expected]


@pytest.mark.parametrize("true", [True, False])
def test_2021_rules(true):
    draws = grid(draw=[0, 1], method=["sum", "borda", "vote", "templates", "evidence"])
    draws["d_mean"] = 1 + 0.2 * (draws["method"].isin(["sum", "borda", "vote"]) == true)
    cells = pd.DataFrame({"measure": "e_one", "inside": [true] * 9 + [not true]})
    by_k = grid(dataset=list(OUR_K), k=[1, 5, 10])
    by_k["e_one"] = ((by_k["k"] == by_k["dataset"].map(OUR_K)) != true).astype(float)
    assert verdicts(dispersed.table_3(draws, cells, by_k)) == [YES if true else NO] * 3


@pytest.mark.parametrize("true", [True, False])
def test_2021_network_against_rules(true):
    table = grid(**CASES, method=["network", "sum", "vote"]).assign(d_mean=1.0)
    is_network = table["method"] == "network"
    noise = np.random.default_rng(0).normal(0, 0.001, len(table))
    table["e_one"] = 0.1 + noise + 0.01 * table["n_tables"] * (is_network != true)
    table["e"] = 0.1 + 0.1 * ((is_network != (table["dataset"] == "artificial")) == true)
    assert verdicts(dispersed.table_4(table)) == [YES if true else NO] * 4


def test_2017_sizes(result):
    table = result("credal/table_1")
    as_printed = table.assign(
        printed_n_attributes=table["n_attributes"], printed_n_classes=table["n_classes"]
    )
    assert verdicts(credal.table_1(as_printed)) == [YES]
    assert verdicts(credal.table_1(as_printed.assign(n_classes=0))) == [NO]


@pytest.mark.parametrize(
    ("miss", "gain", "expected"), [(1, 2, [YES, YES]), (1, 0.5, [YES, PART]), (9, -2, [NO, NO])]
)
def test_2017_rates_and_gain(result, miss, gain, expected):
    table = result("credal/table_2")
    unfused = table.groupby(["dataset", "classifier"])["printed_accuracy"].transform("first")
    table["accuracy"] = unfused + miss + gain * (table["clusterer"] != "none")
    assert verdicts(credal.table_2(table)) == expected


def test_2017_audit(result):
    cells = result("credal/audit")
    good = cells.assign(usable=100.0, mechanism_2012=90.0, as_without_clusters=80.0)
    bad = cells.assign(usable=80.0, mechanism_2012=90.0, as_without_clusters=100.0)
    assert (verdicts(credal.audit(good)), verdicts(credal.audit(bad))) == ([YES] * 3, [NO] * 3)


@pytest.mark.parametrize(("sign", "expected"), [(1, YES), (-1, NO)])
def test_artificial_data(sign, expected):
    ranks = {"default": 0, "network": 1, "sum": 2, "vote": 3, "evidence": 4}
    curves = grid(factor=["noise"], value=[0.1, 0.2], method=list(ranks))
    curves["e_one"] = 0.5 + 0.1 * sign * curves["method"].map(ranks)
    assert verdicts(beyond.artificial(curves)) == [expected] * 3


@pytest.mark.parametrize("true", [True, False])
def test_other_networks(true):
    activations = grid(**CASES, activation=["relu", "tanh"])
    activations["e"] = 0.1 + 0.1 * ((activations["activation"] == "relu") == true)
    widths = grid(inputs=["raw", "scaled"], hidden_ratio=[1, 4])
    widths["e"] = 0.1 + 0.1 * ((widths["inputs"] == "raw") == true) / widths["hidden_ratio"]
    sets = pd.DataFrame(
        {"threshold": [1, 0.1], "e": [0.3, 0.1 if true else 0.3], "d_mean": [1, 1.5]}
    )
    assert verdicts(beyond.network(activations, widths, sets)) == [YES if true else NO] * 3


@pytest.mark.parametrize(("wrong", "expected"), [(5, YES), (40, NO)])
def test_hospitals(wrong, expected):
    methods = {"default": wrong, "north alone": 20, "pooled extra trees": 20}
    counts = grid(split=range(10), method=list(methods), true=["ill"], predicted=["ill", "well"])
    missed = counts["method"].map(methods) + np.random.default_rng(0).integers(3, size=len(counts))
    counts["count"] = missed.where(counts["predicted"] == "well", 100 - missed)
    assert verdicts(beyond.hospitals(Findings(counts, ["default"], 0.3))) == [expected] * 2


@pytest.mark.parametrize(("lead", "expected"), [(0.1, YES), (0.002, PART), (-0.1, NO)])
def test_our_methods_against_their_rivals(lead, expected):
    def errors(table, ours):
        """Ours is ahead by ``lead`` on average, but by less on every other data set."""
        swing = 0.02 * (table["dataset"] % 2 - 0.5)
        return 0.3 - table["method"].isin(ours) * (lead + swing)

    methods = ["default", "sum", *table_rivals.RIVALS]
    results = grid(dataset=range(20), layout=["apart", "skewed"], method=methods)
    results["error"] = results["log_loss"] = errors(results, ["default"])
    assert verdicts(benchmark.tables(by_layout(results))) == [expected] * 4

    results = grid(
        dataset=range(20), corruption=["none", "missing"], method=list(label_rivals.METHODS)
    )
    ours = [name for name in label_rivals.METHODS if "fus" in name.lower()]
    results["error"] = results["log_loss"] = errors(results, ours)
    found = verdicts(benchmark.labels(by_corruption(results), around_classifiers(results)))
    assert found == [expected] * 4 + [NO if lead < 0 else YES]

    cases = grid(dataset=range(20), method=["default", "calibrated", "sum", "network"])
    cases["e"] = errors(cases, ["default", "calibrated"])
    table = cases.pivot_table("e", "dataset", "method")
    assert verdicts(beyond.dispersed(table)) == [expected] * 2
    gains = pd.DataFrame({"alone": table["default"], "fused": table["sum"]}).reset_index()
    assert verdicts(beyond.credal(gains.eval("gain = fused - alone"))) == [expected]
