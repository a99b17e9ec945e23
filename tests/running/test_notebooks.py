import json
from dataclasses import replace

import nbformat
import pandas as pd
import pytest

from evifuse.compendium import STUDIES
from evifuse.compendium.dispersed_2021.rules import RuleGrid
from evifuse.errors import InputError
from evifuse.running.plan import select
from evifuse.running.reproduce import reproduce
from evifuse.workspace import COMPENDIUM

TABLE_3 = COMPENDIUM / "notebooks/dispersed/table_3.ipynb"
SMALL = ("-p", "datasets", "lymphography", "-p", "n_tables", "3,5", "-p", "repeats", "2")


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {p.relative_to(folder): p.read_bytes() for p in found if p.name != "provenance.json"}


@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_committed_notebooks_are_executed_and_clean(study):
    notebook = nbformat.read(study.path, 4)
    tags = [tag for cell in notebook.cells for tag in cell.metadata.get("tags", [])]
    assert tags.count("parameters") == 1
    assert "injected-parameters" not in tags
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code)
    outputs = [output for cell in code for output in cell.outputs]
    assert {output.output_type for output in outputs} <= {"execute_result", "display_data"}
    for picture, below in zip(outputs, [*outputs[1:], None], strict=True):
        if "image/png" in picture.data:
            assert picture.metadata["image/png"]["alt"]
            assert 'class="caption"' in below.data["text/html"]
    assert str(COMPENDIUM) not in json.dumps(notebook)


def test_an_own_rule_joins_tables_3_and_4_and_reruns_are_identical(workspace, run_module):
    (workspace / "my_rules.py").write_text(
        "def highest(profiles):\n    return profiles.max(axis=1)"
    )
    options = (
        *SMALL,
        "-p",
        "methods",
        "my_rules.py:highest",
        "-p",
        "hidden_ratios",
        "1",
        *("-p", "updates", "100"),
        "--quick",
    )
    for out, jobs in (("cold", 2), ("warm", 1)):
        notebooks = ("dispersed/table_3", "dispersed/table_4")
        run_module("evifuse", "reproduce", *notebooks, *options, "--out", out, "--jobs", jobs)
    assert files(workspace / "cold") == files(workspace / "warm")
    for name in ("table_3", "table_4", "table_3_tests", "table_4_tests"):
        assert "highest" in (workspace / f"cold/results/dispersed/{name}.csv").read_text()
        assert "quick run" in (workspace / f"cold/results/dispersed/{name}.tex").read_text()
    assert "No verdict" in (workspace / "cold/notebooks/dispersed/table_4.ipynb").read_text("utf-8")


def test_plain_papermill_leaves_the_committed_results_alone(workspace, run_module):
    before = files(COMPENDIUM / "results")
    run_module("papermill", TABLE_3, "out.ipynb", *SMALL, "-p", "jobs", "1")
    (written,) = workspace.glob("runs/*/results/dispersed/table_3.csv")
    assert len(pd.read_csv(written)) == 10
    assert files(COMPENDIUM / "results") == before


@pytest.mark.parametrize(
    ("name", "value", "named"), [("datsets", "iris", "datsets"), ("datasets", "irs", "irs")]
)
def test_plain_papermill_names_a_mistake(run_module, name, value, named):
    failed = run_module("papermill", TABLE_3, "out.ipynb", "-p", name, value, ok=False)
    assert f"{named}'; did you mean" in failed.stderr.strip().splitlines()[-1]


def test_the_driver_names_a_mistake():
    with pytest.raises(InputError, match="unknown parameter 'repeat'"):
        reproduce(STUDIES, ["dispersed"], {"repeat": 2})
    with pytest.raises(InputError, match="unknown notebook 'table_33'"):
        reproduce(STUDIES, ["table_33"])
    with pytest.raises(InputError, match="only a default run"):
        reproduce(STUDIES, ["dispersed"], out=COMPENDIUM)


def test_parameters_as_papermill_delivers_them():
    grid = RuleGrid.of({"n_tables": "[3, 5]", "datasets": "iris", "quick": "false", "k": "None"})
    assert (grid.n_tables, grid.datasets, grid.quick, grid.k) == ((3, 5), ("iris",), False, None)
    assert not RuleGrid.of({"n_tables": "3,5,7,9,11", "seed": 4}).departures()
    with pytest.raises(InputError, match="parameter n_tables"):
        RuleGrid.of({"n_tables": "3,-1"})


def test_table_6_reruns_on_yeast_at_another_level(workspace, run_module):
    options = (
        "-p",
        "levels",
        "0.2",
        "-p",
        "repeats",
        "1",
        "-p",
        "classifiers",
        "knn",
        "-p",
        "jobs",
        "1",
    )
    run_module("papermill", COMPENDIUM / "notebooks/credal/table_6.ipynb", "out.ipynb", *options)
    table = pd.read_csv(next(workspace.glob("runs/*/results/credal/table_6.csv")))
    assert (set(table["dataset"]), set(table["level"])) == ({"yeast"}, {0.2})


def test_a_derived_notebook_follows_its_source_unless_it_was_edited(workspace):
    study = replace(select(STUDIES, ["credal/table_6"])[0], folder=workspace)
    derived = study.notebook()
    assert 'table = 6\ndatasets = "yeast"\n' in derived.cells[1].source
    derived.cells[-1].source += "\n# mine"
    study.path.parent.mkdir()
    nbformat.write(derived, study.path)
    assert study.notebook().cells[-1].source.endswith("# mine")


@pytest.mark.parametrize(
    "name", ["dispersed/method", "credal/method", "beyond/methods", "guides/masses"]
)
def test_the_hand_calculations_equal_the_librarys(name):
    cells = nbformat.read(COMPENDIUM / f"notebooks/{name}.ipynb", 4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert code.count("assert") >= 3
    exec(code, {})


VISITS = """
import numpy as np, pandas as pd
rng, patient = np.random.default_rng(0), np.repeat(np.arange(60), 5)
frame = pd.DataFrame(rng.normal(size=(60, 6))[patient] + rng.normal(0, 0.01, (300, 6)))
frame = frame.assign(patient_id=patient, dx=rng.choice(["ill", "well"], 60)[patient])
datasets, target, quick, jobs = {"vehicle": frame}, "dx", True, 1
"""


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("dispersed/table_3", 'methods = {"middle": lambda p: np.nanmedian(p, 1), "sum": "sum"}'),
        ("dispersed/table_4", 'methods = {"middle": lambda p: np.nanmedian(p, 1), "sum": "sum"}'),
        ("credal/table_2", 'classifiers = {"middle": KNeighborsClassifier(1), "knn": "knn"}'),
    ],
)
def test_a_cell_gives_a_papers_notebook_frames_and_functions(workspace, name, setting):
    """The class is random, so only a patient on both sides of a split could predict it."""
    cells = nbformat.read(COMPENDIUM / f"notebooks/{name}.ipynb", 4).cells
    parameters, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    imports = "from sklearn.neighbors import KNeighborsClassifier"
    exec("\n".join([parameters, imports, VISITS, setting, *rest]), {})
    (folder,) = workspace.glob("runs/*")
    table = pd.read_csv(folder / f"results/{name}.csv")
    errors = table["e_one"] if "e_one" in table else 1 - table["accuracy"] / 100
    assert errors.min() > 0.2
    assert errors.mean() > 0.4
    assert "middle" in table.to_numpy()
    assert table.filter(like="printed").isna().all(axis=None)  # this is not the paper's Vehicle
    assert (folder / f"results/{name}_tests.csv").exists()
