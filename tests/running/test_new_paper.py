"""A third paper is one folder and one line."""

import shutil

import pandas as pd

from evifuse.workspace import COMPENDIUM

DECLARATION = """
from pathlib import Path
from evifuse.running.study import Part, Study
from evifuse.running.tolerances import Tolerance

PART = Part("2030: squares", (
    Study(
        "toy/table_1",
        source=Path(__file__).with_name("table_1.ipynb"),
        tolerances={"table_1": (Tolerance(("square",), cell=0.5),)},
    ),
))
"""
PROTOCOL = "def square(x):\n    return {'x': x, 'square': x * x}"
NOTEBOOK = """
import pandas as pd
from evifuse.compendium.toy_2030.protocol import square
from evifuse.report.claims import Claim, Effect
from evifuse.report.run import start
from evifuse.running.parameters import Parameters

run, grid = start("toy/table_1", Parameters, globals())
table = pd.DataFrame(run.runner.map(square, [{"x": 2.0}, {"x": 3.0}], "squares"))
run.table("table_1", table, "Squares")
larger = Effect.counted("larger", table["square"] > table["x"], needed=100)
run.verdicts(lambda: [Claim("Squares grow", [larger])])
"""


def test_the_plan_verify_and_the_scorecard_follow_the_list(checkout, write_notebook, run_module):
    for name in ("notebooks", "results"):
        shutil.copytree(COMPENDIUM / name, checkout / name)
    folder = checkout / "src/evifuse/compendium/toy_2030"
    write_notebook(folder / "table_1.ipynb", NOTEBOOK)
    (folder / "__init__.py").write_text(DECLARATION)
    (folder / "protocol.py").write_text(PROTOCOL)
    the_list = folder.parent / "__init__.py"
    the_list.write_text(
        the_list.read_text().replace('    "beyond",', '    "toy_2030",\n    "beyond",')
    )

    # The committed results stand in for the other studies of a complete run.
    shutil.copytree(COMPENDIUM / "results", "out/results")
    run_module("evifuse", "reproduce", "start_here", "toy", "--out", "out", "--jobs", "1")
    page = (checkout.parent / "out/notebooks/start_here.ipynb").read_text("utf-8")
    assert "## 2030: squares" in page
    assert "Squares grow: **holds**. Larger is 100.0 per cent (2 of 2)." in page
    assert "[their Table 1](toy/table_1.ipynb#Conclusions)" in page

    shutil.copytree("out/results/toy", checkout / "results/toy")
    table = pd.read_csv("out/results/toy/table_1.csv")
    assert table["square"].tolist() == [4, 9]
    for change, agrees in ((0.4, True), (0.6, False)):
        table.assign(square=table["square"] + change).to_csv(
            "out/results/toy/table_1.csv", index=False
        )
        said = run_module("evifuse", "verify", "out", ok=agrees).stdout
        assert ("toy/table_1.csv: line 2, column square" in said) != agrees
