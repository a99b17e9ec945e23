"""The one policy by which claims are judged. docs/verdicts.md states it for readers."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import nan
from typing import Literal

import numpy as np
import pandas as pd

from evifuse.report.output import in_words, labelled_p
from evifuse.stats import holm, mean_interval, mean_test, share_interval

LEVEL = 0.05
MARGIN = 1.0
"""In percentage points. A smaller effect is not what a claim is about."""

LOG_LOSS = "in log loss"
"""The unit of the effects that are not on a scale of 100, and so are shown with three decimals."""

HOLDS, IN_PART, FAILS, UNKNOWN = "holds", "holds in part", "does not hold", "cannot be assessed"
SUPPORTED, CONTRADICTED, OPEN = "supported", "contradicted", "open"
NOT_JUDGED = "not judged"
AHEAD, BEHIND, UNCLEAR = "ahead", "behind", "no clear difference"
_CONCLUSIONS = {SUPPORTED: AHEAD, CONTRADICTED: BEHIND, OPEN: UNCLEAR}
_VERBS = {SUPPORTED: "support {}", CONTRADICTED: "contradict {}", OPEN: "leave {} open"}


@dataclass(frozen=True)
class Effect:
    """A quantity that a claim needs on one ``side`` (1 is above) of a ``bound``.

    ``p`` tests it against that bound, and ``p_limit`` against the ``limit``, short of which the
    claim is contradicted. ``p_of_family`` is a Holm's p that a wider family of tests has given.
    The ``measure`` is worded as the subject of a sentence, which ends in the ``unit``.
    """

    measure: str
    estimate: float
    low: float
    high: float
    test: str
    side: int = 1
    bound: float = 0.0
    limit: float = 0.0
    p: float = nan
    p_limit: float = nan
    p_of_family: float = nan
    printed: float = nan
    unit: str = "points"

    @classmethod
    def of(
        cls,
        measure: str,
        values: pd.Series,
        over: str,
        *,
        test_share: float = 0.0,
        side: Literal[1, -1] = 1,
        bound: float = 0.0,
        margin: float = MARGIN,
        printed: float = nan,
        unit: str = "points",
    ) -> Effect:
        """The mean of values ``over`` independent cases or, given a ``test_share``, resplits."""
        limit = bound + side * margin
        test = f"{'corrected ' * (test_share > 0)}t-test over {values.count()} {over}"
        p, p_limit = (mean_test((values - null).round(10), test_share) for null in (bound, limit))
        return cls(
            measure,
            *mean_interval(values, test_share),
            test,
            side,
            bound,
            limit,
            p,
            p_limit,
            printed=printed,
            unit=unit,
        )

    @classmethod
    def counted(cls, measure: str, met: pd.Series, needed: float, printed: float = nan) -> Effect:
        """The per cent of some cells that meet a criterion. It is counted, not tested."""
        low, high = (100 * end for end in share_interval(met.mean(), len(met)))
        ends, test = (100 * met.mean(), low, high), f"{int(met.sum())} of {len(met)}"
        return cls(measure, *ends, test, 1, needed, needed, printed=printed, unit="per cent")


@dataclass(frozen=True)
class Claim:
    """A paper's claim, and the effects that it needs, the most telling first.

    ``lacking`` is a sentence on what our copy lacks, if the claim cannot be judged without that.
    """

    claim: str
    effects: Sequence[Effect]
    lacking: str = ""


@dataclass(frozen=True)
class Finding:
    """Of our own work: a lead over the strongest rival, which is ahead, behind or unclear."""

    claim: str
    effect: Effect


def judge(
    claims: Sequence[Claim | Finding], level: float = LEVEL
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The verdicts, and the effects behind them. Holm's correction is over all of those."""
    effects = pd.DataFrame(
        {"claim": number, **asdict(effect)}
        for number, claim in enumerate(claims, start=1)
        for effect in ([claim.effect] if isinstance(claim, Finding) else claim.effects)
    )
    effects["holm"] = effects["p_of_family"].fillna(_corrected(effects["p"]))
    effects["holm_limit"] = effects.pop("p_of_family").fillna(_corrected(effects["p_limit"]))
    counted = effects["holm"].isna()
    beyond = effects["side"] * (effects["estimate"] - effects["bound"])
    short = effects["side"] * (effects["estimate"] - effects["limit"]) < 0
    supported = (counted & (beyond >= -1e-9)) | ((beyond > 0) & (effects["holm"] < level))
    contradicted = short & (counted | (effects["holm_limit"] < level))
    effects["outcome"] = np.select([supported, contradicted], [SUPPORTED, CONTRADICTED], OPEN)
    lacking = [i for i, one in enumerate(claims, start=1) if isinstance(one, Claim) and one.lacking]
    effects.loc[effects["claim"].isin(lacking), "outcome"] = NOT_JUDGED
    rows = [
        _verdict(claim, own, level)
        for claim, (_, own) in zip(claims, effects.groupby("claim"), strict=True)
    ]
    return pd.DataFrame(rows, columns=["claim", "printed", "ours", "verdict"]), effects


def borderline(claims: Sequence[Claim]) -> pd.Series:
    """Whether each verdict would be another at half or at twice the level."""
    strict, lenient = (judge(claims, level)[0]["verdict"] for level in (LEVEL / 2, LEVEL * 2))
    return strict != lenient


def _corrected(p: pd.Series) -> pd.Series:
    return pd.Series(holm(p.dropna().to_numpy()), p.dropna().index).reindex(p.index)


def _verdict(
    claim: Claim | Finding, effects: pd.DataFrame, level: float
) -> tuple[str, str, str, str]:
    """The claim, the printed value, what we found in sentences, and the conclusion."""
    first, outcomes = effects.iloc[0], effects["outcome"].tolist()
    printed, found = number(first["printed"]), _in_sentences(first)
    if isinstance(claim, Finding):
        return claim.claim, printed, found, _CONCLUSIONS[first["outcome"]]
    if claim.lacking:
        return claim.claim, printed, f"{claim.lacking} {found}", UNKNOWN
    if CONTRADICTED in outcomes:  # that decides, and so comes first
        found = _in_sentences(effects.iloc[outcomes.index(CONTRADICTED)])
    elif SUPPORTED in outcomes[1:] and outcomes[0] != SUPPORTED:
        found += f" {_in_sentences(effects.iloc[outcomes.index(SUPPORTED)])}"
    if len(outcomes) > 1:
        found += f" {_tally(outcomes)}"
    if SUPPORTED not in outcomes:
        return claim.claim, printed, found, FAILS if CONTRADICTED in outcomes else UNKNOWN
    if set(outcomes) != {SUPPORTED}:
        return claim.claim, printed, found, IN_PART
    # Rounding moves a p-value by up to a third, which must not decide that a claim holds.
    if (effects["holm"] >= level / 2).any():
        weakest = labelled_p(effects["holm"].max())
        found += f" But the weakest support ({weakest}) is too narrow to say that it holds."
        return claim.claim, printed, found, IN_PART
    return claim.claim, printed, found, HOLDS


def _tally(outcomes: list[str]) -> str:
    parts = [
        verb.format("all of them" if n == len(outcomes) else n)
        for outcome, verb in _VERBS.items()
        if (n := outcomes.count(outcome))
    ]
    return f"The claim rests on {len(outcomes)} comparisons, and the data {in_words(parts)}."


def _in_sentences(effect: pd.Series) -> str:
    values = effect[["estimate", "low", "high", "printed"]]
    estimate, low, high, printed = (number(value, effect["unit"]) for value in values)
    opening = (
        f"{effect['measure'][0].upper()}{effect['measure'][1:]} is {estimate} {effect['unit']}"
    )
    in_paper = f", against {printed} in the paper" * bool(printed)
    if np.isnan(effect["holm"]):
        needed = f" The claim needs at least {effect['bound']:g} per cent."
        needed *= effect["outcome"] != NOT_JUDGED
        return f"{opening} ({effect['test']}){in_paper}.{needed}"
    measured = f"{opening} (95% interval {low} to {high}){in_paper}."
    sides = ("below", "above")[:: effect["side"]]
    if effect["outcome"] == NOT_JUDGED:
        return measured
    if effect["outcome"] == CONTRADICTED:
        test = f"significantly {sides[0]} {effect['limit']:g} ({labelled_p(effect['holm_limit'])})"
        test += ", the smallest effect that we count" * bool(effect["limit"] == MARGIN)
    elif effect["outcome"] == SUPPORTED:
        test = f"significantly {sides[1]} {effect['bound']:g} ({labelled_p(effect['holm'])})"
    else:
        seems_clear = not effect["low"] <= effect["bound"] <= effect["high"]
        corrected = " once we correct for the number of comparisons" * seems_clear
        test = f"not significant{corrected} ({labelled_p(effect['holm'])})"
    return f"{measured} That is {test}."


def number(value: float, unit: str = "points") -> str:
    digits = 3 if unit == LOG_LOSS else 1
    return "" if np.isnan(value) else f"{round(value, digits) + 0:.{digits}f}"
