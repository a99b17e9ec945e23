"""The figures that the README and the docs rest on."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

from evifuse.compendium import STUDIES
from evifuse.compendium.credal_2017.printed import PRINTED as PRINTED_2017
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.running.verify import covered_rows
from evifuse.workspace import COMPENDIUM


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_dispersed_tables_have_the_printed_rows(result, number):
    theirs, ours = PRINTED.table(number), result(f"dispersed/table_{number}")
    keys = [name for name in ("dataset", "n_tables", "hidden_ratio", "method") if name in theirs]
    assert set(theirs) <= set(ours)
    assert len(ours.merge(theirs, on=keys)) == len(theirs) == len(ours)


def test_the_full_grid_reaches_the_printed_level(result):
    assert result("dispersed/table_2")["n_networks"].sum() == 4200
    network = result("dispersed/table_4").query("method == 'network'")
    assert network["e_one"].mean() == pytest.approx(0.160, abs=0.04)
    vehicle = result("dispersed/table_3_means").query("dataset == 'vehicle'")
    assert vehicle["e_one"].tolist() == pytest.approx(vehicle["printed_e_one"].tolist(), abs=0.05)


def test_the_unfused_knn_is_near_the_printed_one(result):
    table = result("credal/table_2")
    assert len(table.merge(PRINTED_2017.table(2), on=["dataset", "classifier", "clusterer"])) == 196
    knn = table.query("classifier == 'knn' and clusterer == 'none'")
    assert knn["accuracy"].tolist() == pytest.approx(knn["printed_accuracy"].tolist(), abs=5)


def test_results_hold_one_complete_run_and_nothing_else():
    record = json.loads((COMPENDIUM / "results/provenance.json").read_bytes())
    tables = {
        Path(name).with_suffix(kind) for name in record["tables"] for kind in (".csv", ".tex")
    }
    found = {path.relative_to(COMPENDIUM) for path in COMPENDIUM.glob("results/**/*.*")}
    assert record["complete"]
    assert found == {*tables, Path("results/provenance.json")}


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_a_declaration_fits_the_results(result, study):
    assert (COMPENDIUM / f"results/{study.name}_claims.csv").exists() == study.has_claims
    for name, tolerances in study.tolerances.items():
        table = result(study.table_file(name).removesuffix(".csv"))
        for tolerance in tolerances:
            assert set(tolerance.columns) <= set(table)
            if "verdict" in tolerance.columns:
                assert (name, tolerance.where) == ("sensitivity", {"borderline": True})
            assert covered_rows(table, tolerance).any()


def test_each_figure_of_the_readme_stands_in_the_notebook_that_it_links_to():
    readme = (COMPENDIUM / "README.md").read_text("utf-8")
    figures = re.findall(r"(\**)\[(\S+) \((\S+) to (\S+)\)\]\(notebooks/([\w/]+)\.ipynb", readme)
    assert len(figures) > 10
    for bold, estimate, low, high, name in figures:
        quoted = f"{estimate} <span>[{low}, {high}]"
        assert quoted in (COMPENDIUM / f"notebooks/{name}.ipynb").read_text("utf-8")
        if name.startswith("beyond"):
            claims = pd.read_csv(COMPENDIUM / f"results/{name}_claims.csv")
            sentence = (
                re.escape(f" is {estimate} ")
                + r"[\w ]+"
                + re.escape(f"(95% interval {low} to {high})")
            )
            verdict = claims.loc[claims["ours"].str.contains(sentence), "verdict"]
            assert (verdict.item() != "no clear difference") == bool(bold)


def test_sets_at_a_coverage_of_nine_tenths_hold_that_much(result):
    assert result("beyond/benchmark_coverage").set_index("method")["covered"]["default"] >= 0.9


def test_each_latex_table_has_its_own_label_and_a_key():
    labels = []
    for file in COMPENDIUM.glob("results/**/*.tex"):
        caption, label, body = re.search(
            r"\\caption\{(.*)\}\\label\{(.*?)\}(?s:(.*))", file.read_text("utf-8")
        ).groups()
        labels.append(label)
        assert ("Bold marks" in caption) >= (r"\textbf" in body), file
        assert ("Square brackets" in caption) >= bool(re.search(r"\d \[-?\d", body)), file
        assert ("Parentheses" in caption) >= bool(re.search(r"\d \(\d+[.\d/]*\) [&\\]", body)), file
    assert len(set(labels)) == len(labels) > 50


def test_what_the_articles_fixed_text_says_of_the_results(result):
    """Its numbers are computed, but these statements are written out."""
    leads = result("dispersed/table_4_leads").query("ties == 'ties broken'")
    assert leads.loc[leads["low"] > 0, "dataset"].tolist() == ["soybean"]
    assert result("dispersed/table_4_claims")["verdict"][0] == "holds in part"
    choices = result("credal/sensitivity").query("claim.str.contains('raises accuracy')")
    assert not choices["verdict"].str.startswith("holds").any()
    tables = result("beyond/benchmark_summary").set_index(["layout", "method"])["error"]
    assert tables["independent"].idxmin() == "federated"
    assert tables["apart"].idxmin() == "default"
    assert tables["skewed"].idxmin().startswith("pooled")
    labels = result("beyond/few_labels_summary").set_index(["corruption", "method"])["error"]
    assert labels["clean"].idxmin() == "CredalFusion()"
    masses = result("beyond/few_labels_claims").query("claim.str.contains('mass')")
    assert set(masses["verdict"]) <= {"behind", "no clear difference"}
    assert (result("beyond/few_labels_differences").query("measure == 'error'")["lead"] > 0).all()
    cleaner = result("beyond/benchmark_subset").set_index("method").iloc[:, -1]
    assert cleaner.filter(like="pooled").max() < cleaner["federated"]
    for number in range(3, 10):
        assert (result(f"credal/table_{number}_effects")["low"] <= 0).all()
