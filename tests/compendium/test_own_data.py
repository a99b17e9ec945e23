import numpy as np
import pandas as pd
import pytest
from scipy.stats import t
from sklearn.metrics import roc_auc_score

from evifuse.compendium.own_data import advice, sections
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.sources import ResplitGrid, prepare
from evifuse.errors import InputError
from evifuse.evaluation.repetitions import SITES, TablesRepetition
from evifuse.report.run import start
from evifuse.stats import auc
from evifuse.tasks.runner import Runner


def objects(n, seed, share=0.5):
    rng = np.random.default_rng(seed)
    y = rng.random(n) < share
    columns = pd.DataFrame(rng.normal(1.5 * y[:, None], size=(n, 4)), columns=list("abcd"))
    return columns.round(3).assign(y=np.where(y, "ill", "well"))


def compared(tables, **parameters):
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    files = [f"{name}.csv" for name in tables]
    grid = ResplitGrid(
        files=files, target="y", **{"repeats": 3, "methods": "default,sum"} | parameters
    )
    findings = Findings.of(prepare(grid), grid, Runner(1))
    return findings, advice.recommendation(findings, grid).text


APART = {name: objects(80, i)[[name, "y"]] for i, name in enumerate("abcd")}


def test_tables_with_their_own_columns_are_not_ranked():
    findings, said = compared(APART)
    assert "cannot show which method is best" in said
    assert "Use " not in said
    run, _ = start("your_data", ResplitGrid, {})
    assert "--test FILE" in sections.methods(run, findings).text
    assert not list(run.folder.rglob("*.csv"))


def test_complete_objects_show_what_fusion_gains():
    objects(400, 9).to_csv("test.csv", index=False)
    table = compared(APART, test="test.csv")[0].summary().set_index("method")
    assert table["error_high"]["default"] < table["error_low"].filter(like="alone").min()


def test_a_rare_class_is_not_ranked_by_error():
    tables = {
        "large": objects(500, 0, 0.06)[["a", "b", "y"]],
        "small": objects(60, 1, 0.1)[["a", "b", "y"]],
    }
    findings, said = compared(tables, methods="default")
    assert said.endswith("--method default --class-weight balanced")
    found = findings.sensitivities().query("`class` == 'ill'").set_index("method")["sensitivity"]
    assert found[findings.best] > found["default"]
    assert findings.sites["table"].tolist() == ["large", "small"]


def test_rows_without_a_class_bring_in_credal():
    rows = objects(90, 0)
    findings, _ = compared({"t": rows.assign(y=rows["y"][:40])}, methods=None, repeats=2)
    assert findings.candidates == ["credal", "whole table"]


def test_strangers_and_leaks_are_refused():
    coded = APART["a"].assign(y=np.arange(80) % 2)
    with pytest.raises(InputError, match="nothing to do with each other"):
        compared({"a": coded, "b": APART["b"].assign(y=np.arange(80) % 3)})
    named = objects(80, 0).assign(patient_id=[f"p{i}" for i in range(80)])
    named[:20].to_csv("test.csv", index=False)
    with pytest.raises(InputError, match="are in 't' too"):
        compared({"t": named}, test="test.csv")


@pytest.mark.parametrize("n_files", [1, 2])
def test_a_patients_rows_stay_on_one_side(n_files):
    rng, patient = np.random.default_rng(0), np.repeat(np.arange(40), 4)
    visits = pd.DataFrame(
        {"record_id": patient, "trait": patient + 0.5, "y": rng.integers(2, size=40)[patient]}
    )
    files = [f"{i}.csv" for i in range(n_files)]
    for i, file in enumerate(files):
        visits[i::n_files].to_csv(file, index=False)
    sources = prepare(ResplitGrid(files=files, target="y"))
    problem, _ = TablesRepetition(sources.data, SITES, 0, 0).problem()
    train, test = set(pd.concat(problem.tables)["trait"]), set(problem.queries["trait"])
    assert (len(train), len(test), train & test) == (28, 12, set())


def test_the_weighted_auc_is_scikit_learns():
    rng = np.random.default_rng(0)
    said, truth, weights = (
        rng.multinomial(4, [1 / 3] * 3, 50) / 4,
        rng.integers(3, size=50),
        rng.random((2, 50)),
    )
    expected = [roc_auc_score(truth, said, multi_class="ovr", sample_weight=w) for w in weights]
    assert auc(said, truth, weights) == pytest.approx(expected)


def test_a_sites_interval_leaves_out_zero_only_if_its_test_is_significant():
    sites = compared({name: objects(40, i) for i, name in enumerate("wxyz")}, repeats=4)[0].sites
    assert ((sites["low"] > 0) | (sites["high"] < 0)).tolist() == (sites["holm"] < 0.05).tolist()
    plain = t.isf(0.025, 3) * sites["gain"].abs() / t.isf(sites["p"] / 2, 3)
    assert ((sites["high"] - sites["gain"]) > 1.5 * plain)[sites["gain"] != 0].all()
