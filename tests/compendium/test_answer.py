"""A benchmark's opening sentences agree with its tables."""

import numpy as np
import pandas as pd

from evifuse.compendium.beyond.benchmark import answer, findings, views
from evifuse.evaluation import Result


def result_of(n_datasets, **errors):
    """The first method is the control. Each data set moves every error a little."""
    rng = np.random.default_rng(0)
    rows = [
        (f"set {i}", "skewed", method.replace("_", " "), 0, error + rng.uniform(-0.02, 0.02))
        for i in range(n_datasets)
        for method, error in errors.items()
    ]
    scores = pd.DataFrame(rows, columns=["dataset", "layout", "method", "draw", "error"])
    return Result(scores.assign(log_loss=1.0), next(iter(errors)))


def test_it_names_the_winner_and_the_methods_that_it_beats():
    result = result_of(12, mine=0.3, good=0.1, similar=0.102)
    best, other = result.cases().mean().sort_values().index[:2]
    text = answer.in_sentences(result).text
    assert text.startswith(f"The fewest mistakes were made by {best}.")
    assert f"{result.cases()[best].mean():.1%}" in text
    assert f"over mine is significant. The lead of {best} over {other} may be chance." in text
    assert "mine, is number 3 of 3" in text


def test_a_winner_that_pools_the_rows_is_marked():
    text = answer.in_sentences(result_of(3, mine=0.2, worse=0.4, pooled_extra_trees=0.1)).text
    assert "3 data sets are too few" in text
    assert "Of those that share no rows, the best is mine" in text


def test_the_table_and_the_figure_give_a_lead_the_same_sign():
    result = result_of(5, mine=0.1, rival=0.3)
    (axes,) = views.differences_figure(result).axes
    in_table = float(views.leads_view(result).cells.iloc[0, 0].split()[0])
    assert 18 < in_table < 22
    assert axes.lines[0].get_xdata().mean().round(1) == in_table


def test_no_share_exceeds_one():
    scores = result_of(2, guess=0.9).scores.assign(error=[0.6, 1], covered=[0.6, 1], set_size=1.0)
    result = Result(scores, "guess")
    assert result.summary()["error_high"].item() == findings.coverage(result)["high"].item() == 1
