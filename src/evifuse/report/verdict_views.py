"""Verdicts and their effects as tables and figures."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd
from matplotlib.figure import Figure

from evifuse.report.claims import CONTRADICTED, LOG_LOSS, Claim, borderline, judge, number
from evifuse.report.figures import forest
from evifuse.report.output import Shown, in_words, p_value, say
from evifuse.report.tables import HOLM, INTERVALS, View, wide, with_interval


def verdicts_list(verdicts: pd.DataFrame) -> Shown:
    """Each claim with its conclusion and the reason. A list fits a page that a table would not."""
    rows = verdicts[["claim", "verdict", "ours"]].to_numpy()
    item = "<li><p>{}: <b>{}</b>.<br>{}</p></li>"
    return Shown(
        f"<ol>{''.join(item.format(*map(escape, row)) for row in rows)}</ol>",
        "\n".join("{}: {}. {}".format(*row) for row in rows),
    )


def verdicts_view(verdicts: pd.DataFrame) -> View:
    """For LaTeX, where the table of effects holds the numbers."""
    return View(verdicts[["claim", "verdict"]].rename(columns={"verdict": "conclusion"}))


def effects_view(effects: pd.DataFrame, own: bool) -> View:
    """The p-value is that of the test which gave the outcome."""
    refuted, counted = effects["outcome"] == CONTRADICTED, effects["holm"].isna()
    side = effects["side"].map({1: "above ", -1: "below "}).mask(counted, "at least ")
    p = effects["holm"].mask(refuted, effects["holm_limit"])
    short, long = (with_interval(effects, "estimate", "low", "high", digits) for digits in (1, 3))
    cells = {
        "outcome": effects["outcome"],
        "ours": short.mask(effects["unit"] == LOG_LOSS, long),
        "unit": effects["unit"],
        "printed": effects["printed"].map(number),
        "the claim needs": side + effects["bound"].map("{:g}".format),
        "holm": p.map(p_value, na_action="ignore").fillna(""),
        "test": effects["test"],
    }
    hidden = ("outcome", "the claim needs") if own else ()
    shown = pd.DataFrame({k: v for k, v in cells.items() if k not in hidden and v.ne("").any()})
    key = [INTERVALS, HOLM * (not counted.all())]
    if not own and (refuted & ~counted).any():
        key.append("Where a claim is contradicted, the test is against a margin of one point.")
    return View(shown.set_axis(_labels(effects).rename("effect")), key=" ".join(filter(None, key)))


def _labels(effects: pd.DataFrame) -> pd.Index:
    return pd.Index(effects["claim"].astype(str) + ". " + effects["measure"])


def effects_figure(effects: pd.DataFrame) -> Figure:
    return forest({"": effects.set_axis(_labels(effects))}, "percentage points")


def under_choices(claims: Mapping[str, Sequence[Sequence[Claim]]]) -> pd.DataFrame:
    """Each claim's verdict and first effect under each choice; the first choice is ours.

    A choice has a list of claims for each notebook, which is corrected on its own as it is there.
    """
    frames = []
    for choice, own in ((choice, own) for choice, lists in claims.items() for own in lists):
        verdicts, effects = judge(own)
        first = effects.groupby("claim")[["measure", "estimate", "low", "high"]].first()
        verdicts = verdicts[["claim", "verdict"]].assign(borderline=borderline(own))
        frames.append(verdicts.join(first.reset_index(drop=True)).assign(choice=choice))
    table = pd.concat(frames, ignore_index=True)
    return table.assign(
        survives=table["verdict"] == table.groupby("claim")["verdict"].transform("first")
    )


def choices_view(table: pd.DataFrame) -> View:
    text = _marked_verdicts(table) + ": " + with_interval(table, "estimate", "low", "high", 1)
    changed = wide(table.assign(changed=~table["survives"]), ["choice"], "claim", "changed") > 0
    cells = table.assign(text=text).pivot(index="choice", columns="claim", values="text")
    key = (
        f"Bold marks a verdict that differs from the first row's. {INTERVALS} † marks a borderline "
        "verdict, which would be another at half or twice the 5% significance level."
    )
    return View(cells.reindex_like(changed).fillna("not run"), changed, key)


def survivors(table: pd.DataFrame) -> Shown:
    """For each claim, the choices that change its verdict."""
    sentences = []
    for claim, own in table.assign(verdict=_marked_verdicts(table)).groupby("claim", sort=False):
        changed = own[~own["survives"]]
        others = [f"“{row.verdict}” with {row.choice}" for row in changed.itertuples()]
        sentences.append(
            f"{claim}: the verdict is “{own['verdict'].iloc[0]}”"
            + (f" under our choices. It becomes {in_words(others)}." if others else " throughout.")
        )
    return say(*sentences)


def _marked_verdicts(table: pd.DataFrame) -> pd.Series:
    return table["verdict"].mask(table["borderline"], table["verdict"] + "†")
