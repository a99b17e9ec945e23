"""The 2021 paper's own layouts and figures."""

from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from evifuse.compendium.dispersed_2021.protocol import TEST_SHARE
from evifuse.compendium.wording import words
from evifuse.report.diagrams import Box, flow
from evifuse.report.figures import forest, intervals
from evifuse.report.output import Shown, in_words, say
from evifuse.report.tables import View, as_text, pivot, wide
from evifuse.report.wording import BLUE, GREY, ORANGE, VERMILION

CASE = ["dataset", "n_tables"]


def ours_and_printed(tidy: pd.DataFrame, columns: str, value: str) -> dict[str, pd.DataFrame]:
    """Two cases × methods tables, for tests and box plots."""
    names = {"ours": value, "printed": f"printed_{value}"}
    return {source: wide(tidy, CASE, columns, name) for source, name in names.items()}


def paper_layout(tidy: pd.DataFrame, columns: str, values: str | list[str]) -> View:
    """Our values alone, as the paper sets its tables."""
    view = pivot(tidy.filter(regex="^(?!printed)"), CASE, columns, values)
    if isinstance(values, str):
        return view
    measures = " / ".join(words(name, "measure") for name in values)
    return replace(view, key=f"Each cell holds: {measures}. {view.key}")


def by_measure(tidy: pd.DataFrame) -> View:
    """Table 3 with a row for each measure, which leaves room for the printed values."""
    long = pd.concat(
        tidy.assign(measure=name, value=tidy[name], printed_value=tidy[f"printed_{name}"])
        for name in ("e", "e_one", "d_mean")
    ).sort_index(kind="stable")
    view = pivot(long, [*CASE, "measure"], "method", "value", mean_row=False)
    assert view.bold is not None
    view.bold.loc[view.bold.index.get_level_values("measure") == "d_mean"] = False
    return view


def ranges(cells: pd.DataFrame) -> View:
    """The mean error over the repetitions, with the lowest and the highest."""
    e_one = cells[cells["measure"] == "e_one"]
    view = pivot(e_one, CASE, "method", "mean", mean_row=False)
    low, high = (as_text(wide(e_one, CASE, "method", end), 2) for end in ("low", "high"))
    key = f"{view.key} Square brackets hold the lowest and the highest error of the repetitions."
    return View(view.cells + " [" + low + ", " + high + "]", view.bold, key)


def inside_in_words(cells: pd.DataFrame, n_repetitions: int) -> Shown:
    inside = cells.loc[cells["measure"] == "e_one", "inside"].dropna()
    if inside.empty:
        return say("The paper prints nothing for these cases.")
    expected = len(inside) * (n_repetitions - 1) / (n_repetitions + 1)
    return say(
        f"{inside.sum()} of the {len(inside)} printed errors lie in the range of our "
        f"{n_repetitions} repetitions. About {expected:.0f} would if our experiment were the "
        "authors'. "
        + "That shortfall is a finding about our reconstruction, which lacks their k and their "
        "local tables. It qualifies every other verdict on this paper."
        * bool(inside.sum() < expected)
    )


def spread_figure(repetitions: pd.DataFrame) -> Figure:
    """For each data set, the error's mean over the dispersions: its range, and the printed one."""
    panels = {}
    for name, own in repetitions.groupby("dataset", sort=False):
        errors = wide(own, ["draw"], "method", "e_one")
        printed = own.groupby("method")["printed_e_one"].mean()
        ends = {"estimate": errors.mean(), "low": errors.min(), "high": errors.max()}
        panels[str(name)] = pd.DataFrame(ends).assign(printed=printed)
    return forest(panels, "error", words, zero=False)


def outside_range(repetitions: pd.DataFrame) -> Shown:
    """Which printed means no repetition of ours comes up or down to."""
    by_repetition = repetitions.groupby(["dataset", "method", "draw"], sort=False)[
        ["e_one", "printed_e_one"]
    ].mean()
    cells = (
        by_repetition.groupby(["dataset", "method"], sort=False)
        .agg(
            low=("e_one", "min"),
            high=("e_one", "max"),
            ours=("e_one", "mean"),
            printed=("printed_e_one", "first"),
        )
        .dropna()
    )
    if cells.empty:
        return say("The paper prints nothing for these cases.")
    outside = cells[~cells["printed"].between(cells["low"], cells["high"])]
    named = [
        f"{words(method)} on {name} ({row['ours']:.3f} here, {row['printed']:.3f} printed)"
        for (name, method), row in outside.iterrows()
    ]
    if not named:
        return say("Every printed mean lies in the range of our repetitions.")
    return say(f"None of our repetitions reaches the printed mean of {in_words(named)}.")


def differences_figure(repetitions: pd.DataFrame) -> Figure:
    """Each rule's error minus the first one's, paired by repetition."""
    first, panels = repetitions["method"].iloc[0], {}
    for name, own in repetitions.groupby("dataset", sort=False):
        errors = 100 * wide(own, ["draw"], "method", "e_one")
        panels[str(name)] = intervals(errors.sub(errors[first], axis=0), TEST_SHARE)
    return forest(panels, f"error minus that of the {words(first)} (points)", words)


def dispersed_stages() -> Figure:
    """Figure 1 of the 2021 paper."""
    boxes: dict[str, Box] = {
        "x": (0.6, 2, "test\nobject x", GREY),
        "profile": (6.2, 2, "decision\nprofile\nL × c", ORANGE),
        "network": (8.1, 2.7, "neural\nnetwork", VERMILION),
        "rules": (8.1, 1.3, "one of\nfive rules", BLUE),
        "decision": (9.8, 2, "class, or\ntied set", GREY),
    }
    arrows = [
        ("profile", "network"),
        ("profile", "rules"),
        ("network", "decision"),
        ("rules", "decision"),
    ]
    for name, y in (("1", 3.1), ("2", 2), ("L", 0.9)):
        boxes[f"table {name}"] = (2.6, y, f"local table {name}\nper-class k-NN", GREY)
        boxes[f"scores {name}"] = (4.6, y, "c class\nscores", ORANGE)
        arrows += [
            ("x", f"table {name}"),
            (f"table {name}", f"scores {name}"),
            (f"scores {name}", "profile"),
        ]
    return flow(boxes, arrows, {3.5: "Stage 1: each table on its own", 8.1: "Stage 2: fusion"})
