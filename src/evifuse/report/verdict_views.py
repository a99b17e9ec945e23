"""Verdicts and their effects as tables and figures."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.claims import CONTRADICTED, Claim, close_calls, judge, number
from evifuse.report.figures import forest
from evifuse.report.output import Shown, p_value, say
from evifuse.report.tables import View, wide, with_interval


def verdicts_view(verdicts: pd.DataFrame, own: bool) -> View:
    cells = verdicts.assign(claim=[f"{i}. {text}" for i, text in enumerate(verdicts["claim"], 1)])
    cells = cells[[name for name in cells if cells[name].ne("").any()]]
    bold = pd.DataFrame({name: name == "verdict" for name in cells}, cells.index)
    names = {"claim": "finding", "verdict": "standing"} if own else {}
    return View(cells.rename(columns=names), bold.rename(columns=names))


def effects_view(effects: pd.DataFrame, own: bool) -> View:
    """The p-value is that of the test which gave the outcome."""
    refuted = effects["outcome"] == CONTRADICTED
    side = effects["side"].map({1: "above ", -1: "below "})
    cells = {
        "no.": effects["claim"].astype(str),
        "effect": effects["measure"],
        "printed": effects["printed"].map(number),
        "ours, with its 95% interval": with_interval(effects, "estimate", "low", "high", 1),
        "claimed": side.mask(effects["holm"].isna(), "at least ")
        + effects["bound"].map("{:g}".format),
        "outcome": effects["outcome"],
        "tested against": effects["bound"].mask(refuted, effects["limit"]).map("{:g}".format),
        "holm": effects["holm"]
        .mask(refuted, effects["holm_limit"])
        .map(p_value, na_action="ignore")
        .fillna(""),
        "test": effects["test"],
    }
    cells["tested against"] = cells["tested against"].mask(effects["holm"].isna(), "")
    hidden = ("claimed", "tested against", "outcome") if own else ()
    return View(
        pd.DataFrame({k: v for k, v in cells.items() if k not in hidden and v.ne("").any()})
    )


def effects_figure(effects: pd.DataFrame) -> Figure:
    labels = effects["claim"].astype(str) + ". " + effects["measure"]
    return forest({"": effects.set_axis(labels)}, "percentage points")


def under_choices(claims: Mapping[str, Sequence[Sequence[Claim]]]) -> pd.DataFrame:
    """Each claim's verdict and first effect under each choice; the first choice is ours.

    A choice has a list of claims for each notebook, which is corrected on its own as it is there.
    """
    frames = []
    for choice, own in ((choice, own) for choice, lists in claims.items() for own in lists):
        verdicts, effects = judge(own)
        first = effects.groupby("claim")[["measure", "estimate", "low", "high"]].first()
        verdicts = verdicts[["claim", "verdict"]].assign(close_call=close_calls(own))
        frames.append(verdicts.join(first.reset_index(drop=True)).assign(choice=choice))
    table = pd.concat(frames, ignore_index=True)
    return table.assign(
        survives=table["verdict"] == table.groupby("claim")["verdict"].transform("first")
    )


def choices_view(table: pd.DataFrame) -> View:
    """A verdict that differs from the first row's is bold."""
    text = _marked_verdicts(table) + ": " + with_interval(table, "estimate", "low", "high", 1)
    changed = wide(table.assign(changed=~table["survives"]), ["choice"], "claim", "changed") > 0
    cells = table.assign(text=text).pivot(index="choice", columns="claim", values="text")
    return View(cells.reindex_like(changed).fillna("not run"), changed)


def survivors(table: pd.DataFrame) -> Shown:
    """For each claim, the choices that change its verdict."""
    sentences = []
    for claim, own in table.assign(verdict=_marked_verdicts(table)).groupby("claim", sort=False):
        changed = own[~own["survives"]]
        others = "; ".join(f"{row.choice} ({row.verdict})" for row in changed.itertuples())
        sentences.append(
            f"“{claim}”: {own['verdict'].iloc[0]}, "
            + (f"except with: {others}." if others else "under every choice.")
        )
    return say(*sentences)


def _marked_verdicts(table: pd.DataFrame) -> pd.Series:
    return table["verdict"].mask(table["close_call"], table["verdict"] + "†")
