"""What evifuse 0.2.0 wrote, from the generated tables beside it, opens whole."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from evifuse.datasets import load_dataset
from evifuse.dispersed.score_file import Scores, fuse_scores
from evifuse.errors import InputError

TESTS = Path(__file__).parents[1]
CLASSES = ["well", "ill", "ill", "well"]
RULE = """
import numpy as np
def by_accuracy(profiles, tables):
    return np.nansum(profiles * np.array([[table.accuracy] for table in tables]), axis=1)
"""
METHODS = {"": "default", "_templates": "templates", "_held_out": "rule.py:by_accuracy"}


@pytest.fixture(autouse=True)
def released(workspace):
    shutil.copytree(TESTS / "version_2", workspace, dirs_exist_ok=True)
    Path("rule.py").write_text(RULE)


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


@pytest.mark.parametrize("kind", METHODS)
def test_a_version_2_score_file_opens_whole(kind):
    with np.load(path := Path(f"north{kind}.scores")) as archive:
        arrays = dict(archive)
    stored, scores = json.loads(arrays.pop("header").tobytes()), Scores.read(path)
    for name, array in arrays.items():
        attribute = "outlier_scores" if name == "strangeness" else name
        assert np.array_equal(getattr(scores.evidence, attribute), array)
    opened = scores.header.model_dump(mode="json", exclude_none=True)
    columns = zip(stored["table"].pop("columns"), opened["table"].pop("columns"), strict=True)
    assert opened == stored and stored["version"] == 2
    for old, new in columns:
        assert all(new[key] == old[key] for key in ("name", "kind", "n_present"))
        assert list(new["levels"]) == old["levels"]
        if "span" in old:
            mean, deviation = new["moments"]
            assert mean + np.array([-1.645, 1.645]) * deviation == pytest.approx(old["span"])


@pytest.mark.parametrize("kind", METHODS)
def test_version_2_score_files_fuse_alone_and_with_new_ones(cli, kind):
    method, old = f"--method {METHODS[kind]}", f"north{kind}.scores"
    cli(f"score query.csv --table south.csv --target diagnosis {method} --out new.scores")
    for files in (old, f"{old} south{kind}.scores", f"{old} new.scores", f"new.scores {old}"):
        fused = table(cli(f"fuse {files} {method}"))
        assert fused["prediction"].tolist() == CLASSES
        assert (fused["tables"] == len(files.split())).all()


def test_a_papers_rule_gives_what_the_release_gave(cli):
    fused = table(cli("fuse north_templates.scores south_templates.scores"))
    assert fused["support"].tolist() == [0.58172, 0.585045, 0.588629, 0.57731]


def test_a_version_2_score_file_is_compared_with_a_new_one(cli):
    pd.read_csv("south.csv").eval("fever = 1.8 * fever + 32").to_csv("south.csv", index=False)
    cli("score query.csv --table south.csv --target diagnosis --accept fever --out new.scores")
    with pytest.raises(SystemExit, match="disagree on column 'fever'"):
        cli("fuse north.scores new.scores")


def test_percentiles_do_not_make_a_binary_column_seem_to_disagree(cli):
    """Nine in ten are insured in both tables, and version 2 tells only that 0 and 1 occur."""
    cli("score insured.csv --table insured.csv --target diagnosis --name again --out new.scores")
    assert (table(cli("fuse insured.scores new.scores"))["tables"] == 2).all()


def test_shifted_codes_in_version_2_score_files_are_refused():
    first, second = (Scores.read(Path("insured.scores")) for _ in range(2))
    second.header.table.name, (column,) = "shifted", second.header.table.columns
    column.moments, column.root = (1.5, column.moments[1]), (1.13, 0.08)  # as for 1 and 2
    with pytest.raises(InputError, match="disagree on column 'insured'"):
        fuse_scores([first, second])


def test_a_version_1_score_file_fuses_with_a_new_one(cli):
    shutil.copytree(TESTS / "version_1", "old")
    (query,) = Path("old/files").iterdir()
    cli(f"score {query} --table old/north.yaml --name again --out new.scores")
    fused = table(cli("fuse old/north.scores new.scores"))
    assert fused["prediction"].tolist() == CLASSES and (fused["tables"] == 2).all()


def test_durations_that_a_manifest_calls_dates(cli):
    hours = pd.to_timedelta([26, 30.5, 50, 75, 28, 100], "h")
    dates = (pd.Timestamp("1899-12-31") + hours).tolist()
    assert load_dataset("stays.yaml").X["stay"].tolist() == dates
    (sheet,) = Path("files").iterdir()
    assert len(table(cli(f"predict {sheet} --tables stays.yaml"))) == 6

    def retyped(**changes):
        manifest = yaml.safe_load(Path("stays.yaml").read_text())
        manifest["columns"][0] = {"name": "stay", **changes}
        Path("edited.yaml").write_text(yaml.safe_dump(manifest))
        return load_dataset("edited.yaml").X["stay"].tolist()

    labels = list(map(str, dates))
    assert retyped(type="ordered", levels=sorted(labels)) == labels
    assert retyped(type="numeric") == hours.total_seconds().tolist()
