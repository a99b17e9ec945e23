import pandas as pd
import pytest

from evifuse.compendium.overview.results import Results
from evifuse.compendium.overview.scorecard import scorecard
from evifuse.report import figures, significance
from evifuse.report.claims import Claim, Effect
from evifuse.report.run import start
from evifuse.running.parameters import Parameters
from evifuse.running.study import Part, Study

ERRORS = pd.DataFrame({"a": range(6), "b": range(1, 13, 2), "same": range(6)})
CLAIM = Claim("It works", [Effect.of("lead", pd.Series([4.0, 4, 4]), "repetitions", printed=3)])


def begin(**values):
    return start("paper/study", Parameters, values)[0]


def test_every_pair_is_tested_and_an_incomplete_source_is_left_out():
    run = begin()
    significance.tests_table(run, "tests", {"ours": ERRORS, "printed": ERRORS[:3]})
    saved = pd.read_csv(run.folder / "results/paper/tests.csv")
    assert set(saved["source"]) == {"ours"}
    pairs = saved.query("test == 'Wilcoxon'")
    assert (pairs["first"] + " " + pairs["second"]).tolist() == ["a b", "a same", "b same"]
    assert pairs["p"].tolist() == pytest.approx([2 / 64, 1, 2 / 64])
    assert pairs["holm"].tolist() == pytest.approx([6 / 64, 1, 6 / 64])


def test_a_figure_is_the_same_file_each_time():
    run, saved = begin(), []
    for _ in range(2):
        run.figure("boxes", figures.box_plots({"ours": ERRORS}, "method", "error"), "Boxes")
        saved.append({p.name: p.read_bytes() for p in (run.folder / "figures/paper").iterdir()})
    assert saved[0] == saved[1]
    assert set(saved[0]) == {"boxes.png", "boxes.pdf"}


def test_verdicts_reach_the_scorecard_only_under_default_parameters():
    studies = (Study("paper/study"), Study("paper/other", has_claims=False))
    quick, default = begin(quick=True), begin(seed=1)
    assert "No verdict" in quick.verdicts(lambda: [CLAIM]).text
    assert not Results.of(quick.folder, studies).own
    default.verdicts(lambda: [CLAIM])
    page = scorecard([Part("A paper", studies)], Results.of(default.folder, studies)).data
    assert page.endswith(
        "- It works: **holds**. Lead is 4.0 points (95% interval 4.0 to 4.0), against 3.0 in the "
        "paper. That is significantly above 0 (Holm's p < 0.001). "
        "([study](paper/study.ipynb#Conclusions))"
    )
