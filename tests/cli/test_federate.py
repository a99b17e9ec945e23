"""The exchange through files, as the sites and the coordinator run it."""

import io
import re
import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from evifuse.federated import FederatedClassifier, load_model
from evifuse.federated.files import Plan

SITES = ("north", "south", "east")
FIRST_SUMS, SECOND_SUMS = (" ".join(f"{site}.{n}" for site in SITES) for n in (2, 3))


def patients(n, seed):
    rng = np.random.default_rng(seed)
    ill = rng.random(n) < 0.4
    return pd.DataFrame(
        {
            "patient_id": [f"P{seed}-{i}" for i in range(n)],
            "glucose": rng.normal(100 + 40 * ill, 15).round(1),
            "crp": rng.lognormal(1 + ill).round(2),
            "pain": np.where(rng.random(n) < 0.2 + 0.5 * ill, "chest", "none"),
            "dx": np.where(ill, "ill", "well"),
        }
    )


@pytest.fixture
def tables():
    found = {site: patients(80, seed) for seed, site in enumerate(SITES)}
    found["east"] = found["east"].drop(columns="crp")
    found["north"].loc[0, "pain"] = "told her sister"
    for site, table in found.items():
        table.to_csv(
            f"{site}.csv", index=False, **({"sep": ";", "decimal": ","} if site == "south" else {})
        )
    patients(30, 9).drop(columns="dx").to_csv("query.csv", index=False)
    return found


@pytest.fixture
def described(cli, tables):
    for site in SITES:
        cli(f"federate describe {site}.csv --target dx --key {site}.key --out {site}.1")
    return cli("federate plan north.1 south.1 east.1 --out plan.2")


def rounds_2_and_3(cli):
    for n, then in ((2, f"plan {FIRST_SUMS} --out plan.3"), (3, f"fit {SECOND_SUMS} --out model")):
        for site in SITES:
            cli(f"federate sum {site}.csv --plan plan.{n} --key {site}.key --out {site}.{n}")
        cli(f"federate {then} --plan plan.{n}")


@pytest.fixture
def exchanged(cli, described):
    rounds_2_and_3(cli)
    cli("federate adapt north.csv --model model --key north.key --out own")


@pytest.fixture
def refused(cli):
    def check(line, message):
        before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
        with pytest.raises(SystemExit, match=message) as caught:
            cli(line)
        assert "\n" not in str(caught.value)
        assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before

    return check


def test_the_commands_give_the_estimators_model(cli, tables, exchanged):
    frames = {site: table.drop(columns="patient_id") for site, table in tables.items()}
    joint, query = FederatedClassifier().fit_tables(frames, "dx"), pd.read_csv("query.csv")
    for source, model in (
        ("--model model", joint),
        ("--model own", joint.adapt(frames["north"], "dx")),
        ("--method federated --target dx --tables north.csv south.csv east.csv", joint),
    ):
        printed = cli(f"predict query.csv {source} --coverage 0.9 --explain").out
        found = pd.read_csv(io.StringIO(printed))
        assert_allclose(found[["p:ill", "p:well"]], model.predict_proba(query), atol=1e-5)
        assert found["patient_id"].equals(query["patient_id"])
    assert_allclose(load_model("model").predict_proba(query), joint.predict_proba(query), atol=1e-6)


def test_secrets_are_private_and_what_leaves_holds_no_persons_text(cli, exchanged):
    assert {stat.S_IMODE(Path(name).stat().st_mode) for name in ("north.key", "own")} == {0o600}
    for name in ("north.1", "plan.2", "north.2", "plan.3", "north.3", "model"):
        assert not re.search(b"her sister|P0-1", Path(name).read_bytes())
        with np.load(name, allow_pickle=False) as arrays:
            assert all(array.dtype != object for array in arrays.values())
        words = " ".join(cli(f"inspect {name}").out.split())
        assert "fewest people behind a number in it: at least 5" in words
        assert "not differential privacy" in words
    assert b"her sister" in Path("own").read_bytes()
    assert "holds all 80 rows" in " ".join(cli("inspect own").out.split())
    fingerprint = re.search(r"(\w{4}-){7}\w{4}", cli("inspect north.key").out)[0]
    assert fingerprint in cli("inspect plan.2").out


def test_inspect_reads_score_files(cli, tables):
    cli("score query.csv --table north.csv --target dx --out north.scores")
    assert "scores for 30 queries" in " ".join(cli("inspect north.scores").out.split())


def test_the_plan_shows_who_has_what_and_refuses_a_site_that_disagrees(
    cli, tables, described, refused
):
    assert "'glucose', 'pain'; it lacks 'crp'" in described.out.splitlines()[2]
    plan, south = "federate plan north.1 south.1 east.1 --out again", tables["south"]
    swapped = south["dx"].map({"ill": "well", "well": "ill"})
    for column, values in (("glucose", south["glucose"] / 18), ("dx", swapped)):
        south.assign(**{column: values}).to_csv("south.csv", index=False)
        cli("federate describe south.csv --target dx --key south.key --out south.1")
        refused(plan, "'south'")
        cli(f"{plan} --accept {column}")
    refused("federate plan north.1 north.1 --out x", "given twice")
    refused("federate plan north.1 --out x", "two sites or more")
    refused("federate sum south.csv --plan plan.2 --key south.key --out x", "earlier description")


def test_wrong_files_are_refused_and_nothing_is_written(cli, exchanged, refused):
    fit = "federate fit --plan plan.3 --out x north.3 south.3"
    refused(fit, "'east' are missing")
    refused(f"{fit} east.3 north.3", "'north' are given twice")
    refused(f"{fit} east.2", "'east' are for round 2")
    refused(f"{fit} east.1", "a site's description, and not")
    refused(f"federate fit {FIRST_SUMS} --plan plan.2 --out x", "go to `evifuse federate plan`")
    refused(f"federate plan {SECOND_SUMS} --plan plan.3 --out x", "go to `evifuse federate fit`")
    cli("federate plan north.1 south.1 east.1 --accept crp --out other")
    refused(f"federate plan {FIRST_SUMS} --plan other --out x", "another plan")
    content = Path("east.3").read_bytes()
    for damaged in (
        content[:-99],
        content[:9999] + bytes([content[9999] ^ 1]) + content[10000:],
        b"",
    ):
        Path("damaged").write_bytes(damaged)
        refused(f"{fit} damaged", "damaged")
    refused("predict query.csv --model plan.3", "a plan, and not a model")
    for out in ("north.key", "south.key", "north.csv", "plan.2"):
        refused(
            f"federate sum north.csv --plan plan.2 --key north.key --out {out}", "another --out"
        )


def test_a_mask_never_covers_two_contents(cli, tables, exchanged, refused):
    answer = "federate sum north.csv --key north.key --out x --plan"
    cli(f"{answer} plan.3")
    assert Path("x").read_bytes() == Path("north.3").read_bytes()
    cli("federate plan north.1 south.1 --out two")
    refused(f"{answer} two", "other sites")
    tables["north"].iloc[:, ::-1].to_csv("north.csv", index=False, sep="\t")
    cli(f"{answer} plan.2")
    tables["north"][1:].to_csv("north.csv", index=False)
    refused(f"{answer} plan.3", "table has changed")
    refused("federate describe north.csv --target dx --key north.key --out x", "new --key")


def test_a_site_checks_a_strangers_plan(exchanged, refused):
    plan = Plan.read(Path("plan.3"))
    features, agreement = plan.features, plan.agreement
    for part, change in (
        (features, {"landmarks": np.zeros((5000, features.mean.size))}),
        (features, {"step_columns": features.step_columns + 99}),
        (features, {"covariance": -features.covariance}),
        (features, {"metrics": [metric * 1e200 for metric in features.metrics]}),
        (agreement, {"sites": agreement.sites[:1]}),
    ):
        name = "features" if part is features else "agreement"
        crafted = plan.model_copy(update={name: part.model_copy(update=change)})
        Path("crafted").write_bytes(crafted.to_bytes())
        refused(
            "federate sum north.csv --plan crafted --key north.key --out x", "damaged|too large"
        )


def test_a_query_in_other_units_is_refused(cli, exchanged, refused):
    query = pd.read_csv("query.csv")
    query.assign(glucose=query["glucose"] / 18).to_csv("query.csv", index=False)
    refused("predict query.csv --model model", "disagree on column 'glucose'")
    assert (
        "outside the tables' range" in cli("predict query.csv --model model --accept glucose").err
    )


def test_a_query_has_the_sites_missing_codes_and_dates(cli, tables):
    days = pd.date_range("2020-01-01", periods=80, freq="5D").strftime("%d/%m/%Y")
    for site, table in tables.items():
        table.assign(seen=days).to_csv(f"{site}.csv", index=False)
        options = f"--target dx --missing 0 {'99' * (site == 'north')}"
        cli(f"federate describe {site}.csv {options} --key {site}.key --out {site}.1")
    cli("federate plan north.1 south.1 east.1 --out plan.2")
    rounds_2_and_3(cli)

    def answer(row):
        Path("new.csv").write_text(f"glucose,pain,seen\n{row}\n")
        return cli("predict new.csv --model model").out

    blank = answer(",none,2020-03-02")
    assert answer("0,none,02/03/2020") == blank
    assert answer("99,none,2020-03-02") != blank  # a real glucose at the other sites


def test_names_with_many_visits_do_not_leave_as_categories(cli, refused):
    rows = patients(240, 0).drop(columns="patient_id")
    rows.assign(
        who=[f"Person {i // 6}" for i in range(240)], age=np.arange(240) // 6 % 17 + 40
    ).to_csv("visits.csv", index=False)
    describe = "federate describe visits.csv --target dx --key key --out told"
    refused(describe, "'who' seems to name people")
    cli(f"{describe} --identifier who")
    assert b"Person" not in Path("told").read_bytes()
    refused(f"{describe} --identifier who --name other", "a --key of its own")
