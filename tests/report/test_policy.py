from dataclasses import replace

import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from evifuse.report.claims import Claim, Effect, Finding, judge
from evifuse.report.verdict_views import choices_view, under_choices

NOISE = pd.Series([-1.0, 1] * 5)


def effect(mean, spread=0.1, **claimed):
    return Effect.of("lead", mean + spread * NOISE, "data sets", **claimed)


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        ([effect(3), effect(0.5)], "holds"),
        ([effect(3), effect(-3)], "holds in part"),
        ([effect(3), effect(3, spread=9)], "holds in part"),
        ([effect(-3), effect(3, spread=9)], "does not hold"),
        ([effect(0)], "does not hold"),
        ([effect(-3, spread=9)], "cannot be assessed"),
        ([effect(3, spread=2, test_share=0.5)], "cannot be assessed"),
        ([effect(0, side=-1, bound=1)], "holds"),
        ([effect(0, spread=9, side=-1, bound=1)], "cannot be assessed"),
        ([effect(3, side=-1, bound=1)], "does not hold"),
        ([Effect.counted("equal", NOISE > 0, needed=50)], "holds"),
        ([Effect.counted("equal", NOISE > 0, needed=51)], "does not hold"),
    ],
)
def test_verdicts(effects, expected):
    assert judge([Claim("It works", effects)])[0]["verdict"].item() == expected
    assert (
        judge([Claim("It works", effects, "not in our copy")])[0]["verdict"].item()
        == "cannot be assessed"
    )


def test_holms_correction_is_over_the_whole_table():
    weak = effect(0.85, spread=1, margin=0)
    assert weak.p == pytest.approx(ttest_1samp(0.85 + NOISE, 0).pvalue)
    assert judge([Finding("One", weak)])[0]["verdict"].item() == "ahead"
    verdicts, effects = judge(
        [Finding("One", weak), Finding("Two", effect(0)), Finding("Three", effect(-2, margin=0))]
    )
    assert effects["holm"][0] == pytest.approx(2 * weak.p)
    assert verdicts["verdict"][[0, 2]].tolist() == ["no clear difference", "behind"]


def test_a_verdict_survives_if_it_is_that_of_our_own_choice():
    table = under_choices(
        {
            name: [[Claim("It works", [effect(mean)])]]
            for name, mean in zip("abc", (3, 4, -3), strict=True)
        }
    )
    assert table["survives"].tolist() == [True, True, False]


@pytest.mark.parametrize(("p", "close"), [(0.01, False), (0.02, True), (0.09, True), (0.11, False)])
def test_a_borderline_verdict_has_a_p_value_within_a_factor_of_two_of_a_level(p, close):
    table = under_choices({"ours": [[Claim("It works", [replace(effect(3), p=p)])]]})
    assert table["borderline"].item() == close
    assert ("†" in choices_view(table).cells.iloc[0, 0]) == close


def test_a_verdict_names_the_part_that_is_contradicted():
    parts = [effect(3), replace(effect(-3), measure="the second")]
    assert "The second is -3.0 points" in judge([Claim("Both", parts)])[0]["ours"].item()


@pytest.mark.parametrize(("p", "verdict"), [(0.02, "holds"), (0.04, "holds in part")])
def test_a_claim_holds_only_if_rounding_could_not_undo_it(p, verdict):
    assert judge([Claim("It works", [replace(effect(3), p=p)])])[0]["verdict"].item() == verdict


def test_an_interval_that_leaves_out_zero_without_significance_is_explained():
    weak, none = effect(0.85, spread=1, margin=0), effect(0, margin=0)
    sentences = judge([Finding("One", weak), Finding("Two", none)])[0]["ours"]
    assert weak.low > 0
    assert "not significant once we correct for the number of comparisons" in sentences[0]
    assert "not significant (Holm's p = 1.000)" in sentences[1]
