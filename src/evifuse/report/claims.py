"""A paper's claim beside the evidence, and the verdict."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["holds", "holds in part", "does not hold"]


@dataclass(frozen=True)
class Claim:
    """``printed`` and ``ours`` give the same figure, from the paper's numbers and from ours."""

    claim: str
    printed: str
    ours: str
    verdict: Verdict


def verdict(holds: object, in_part: object = False) -> Verdict:
    return "holds" if holds else "holds in part" if in_part else "does not hold"
