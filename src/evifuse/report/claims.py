"""The one policy by which claims are judged. docs/verdicts.md states it for readers."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import nan
from typing import Literal

import numpy as np
import pandas as pd

from evifuse.report.output import labelled_p
from evifuse.stats import holm, mean_interval, mean_test, share_interval

LEVEL = 0.05
MARGIN = 1.0
"""In percentage points, as all effects are. A smaller effect is not what a claim is about."""

HOLDS, IN_PART, FAILS, UNKNOWN = "holds", "holds in part", "does not hold", "cannot be assessed"
SUPPORTED, CONTRADICTED, OPEN = "supported", "contradicted", "open"
NOT_JUDGED = "not judged"
_STANDINGS = {SUPPORTED: "ahead", CONTRADICTED: "behind", OPEN: "no clear difference"}


@dataclass(frozen=True)
class Effect:
    """A quantity that a claim needs on one ``side`` (1 is above) of a ``bound``.

    ``p`` tests it against that bound, and ``p_limit`` against the ``limit``, short of which the
    claim is contradicted. ``p_of_family`` is a Holm's p that a wider family of tests has given.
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
    ) -> Effect:
        """The mean of values ``over`` independent cases or, given a ``test_share``, resplits."""
        limit = bound + side * margin
        test = f"{'corrected ' * (test_share > 0)}t over {values.count()} {over}"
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
        )

    @classmethod
    def counted(cls, measure: str, met: pd.Series, needed: float, printed: float = nan) -> Effect:
        """The per cent of some cells that meet a criterion. It is counted, not tested."""
        low, high = (100 * end for end in share_interval(met.mean(), len(met)))
        test = f"{int(met.sum())} of {len(met)}, counted"
        return cls(measure, 100 * met.mean(), low, high, test, 1, needed, needed, printed=printed)


@dataclass(frozen=True)
class Claim:
    """A paper's claim, and the effects that it needs, the most telling first.

    ``lacking`` says what our copy of the paper lacks, if the claim cannot be judged without it.
    """

    claim: str
    effects: Sequence[Effect]
    lacking: str = ""


@dataclass(frozen=True)
class Finding:
    """Of our own work: a lead over the strongest rival, which gets no verdict but a standing."""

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


def close_calls(claims: Sequence[Claim]) -> pd.Series:
    """Whether each verdict would be another at half or at twice the level."""
    strict, lenient = (judge(claims, level)[0]["verdict"] for level in (LEVEL / 2, LEVEL * 2))
    return strict != lenient


def _corrected(p: pd.Series) -> pd.Series:
    return pd.Series(holm(p.dropna().to_numpy()), p.dropna().index).reindex(p.index)


def _verdict(
    claim: Claim | Finding, effects: pd.DataFrame, level: float
) -> tuple[str, str, str, str]:
    first, outcomes = effects.iloc[0], effects["outcome"].tolist()
    ours = _quoted(first)
    if isinstance(claim, Finding):
        return claim.claim, "", f"{ours}, {labelled_p(first['holm'])}", _STANDINGS[first["outcome"]]
    printed = claim.lacking or number(first["printed"])
    if claim.lacking:
        return claim.claim, printed, ours, UNKNOWN
    if not np.isnan(first["holm"]):
        refuted = first["outcome"] == CONTRADICTED
        against = f" (tested against {first['limit']:g})" * refuted
        ours += f", {labelled_p(first['holm_limit' if refuted else 'holm'])}{against}"
    if len(outcomes) > 1:
        tally = ", ".join(f"{outcomes.count(o)} {o}" for o in _STANDINGS if o in outcomes)
        ours += f". Its {len(outcomes)} parts: {tally}"
    if CONTRADICTED in outcomes and outcomes[0] != CONTRADICTED:
        ours += f". Contradicted: {_quoted(effects.iloc[outcomes.index(CONTRADICTED)])}"
    if SUPPORTED in outcomes:
        # Rounding moves a p-value by up to a third, which must not decide that a claim holds.
        is_firm = set(outcomes) == {SUPPORTED} and not (effects["holm"] >= level / 2).any()
        return claim.claim, printed, ours, HOLDS if is_firm else IN_PART
    return claim.claim, printed, ours, FAILS if CONTRADICTED in outcomes else UNKNOWN


def _quoted(effect: pd.Series) -> str:
    estimate, low, high = map(number, effect[["estimate", "low", "high"]])
    return f"{effect['measure']}: {estimate} [{low}, {high}]"


def number(value: float) -> str:
    return "" if np.isnan(value) else f"{round(value, 1) + 0:.1f}"
