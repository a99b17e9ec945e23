"""What we claim of our own methods and studies."""

from __future__ import annotations

import pandas as pd

from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.compendium.dispersed_2021.views import CASE
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.resplits import POOLED
from evifuse.report.claims import Claim, verdict
from evifuse.report.output import p_value
from evifuse.report.tables import wide
from evifuse.stats import compare, compare_resplits


def dispersed(cases: pd.DataFrame) -> list[Claim]:
    """From the mean e_one of each case (rows) and method (columns)."""
    mean, holm = cases.mean(), compare(cases).holm
    theirs = PRINTED.table(4).groupby("method")["e_one"].mean()
    pairs = {
        "Without labelled test objects, the default beats the sum rule": ("default", "sum"),
        "With the same labelled objects, it beats the network": ("calibrated", "network"),
    }
    return [
        Claim(
            claim,
            f"{rival} {theirs[rival]:.3f}",
            f"{ours} {mean[ours]:.3f}, {rival} {mean[rival]:.3f} "
            f"(Holm's p = {p_value(holm[ours][rival])})",
            verdict(
                mean[ours] < mean[rival] and holm[ours][rival] < 0.05, mean[ours] < mean[rival]
            ),
        )
        for claim, (ours, rival) in pairs.items()
    ]


def credal(gains: pd.DataFrame) -> list[Claim]:
    """From each of the paper's classifiers on each data set, alone and fused."""
    by_data = gains.groupby("dataset")[["alone", "fused"]].mean()
    gain, p = gains["gain"].mean(), compare(by_data).wilcoxon["alone"]["fused"]
    found = f"gain {gain:+.1f} points over the seven untuned classifiers (p = {p_value(p)})"
    claim = "CredalFusion raises the accuracy of the 2017 paper's classifiers"
    return [Claim(claim, "", found, verdict(gain > 0 and p < 0.05, gain > 0))]


def artificial(curves: pd.DataFrame) -> list[Claim]:
    table = wide(curves, ["factor", "value"], "method", "e_one")
    claims = []
    for claim, ours, rivals in (
        (
            "The network beats the rules on harder artificial data",
            "network",
            ["sum", "vote", "evidence"],
        ),
        (
            "The default beats the rules there, without test labels",
            "default",
            ["sum", "vote", "evidence"],
        ),
        ("The default beats the network there", "default", ["network"]),
    ):
        wins = table[ours] < table[rivals].min(axis=1)
        found = f"lower mean e_one at {wins.sum()} of {len(wins)} points"
        claims.append(Claim(claim, "", found, verdict(wins.mean() >= 0.9, wins.mean() >= 0.5)))
    return claims


def network(
    activations: pd.DataFrame, widths: pd.DataFrame, ambiguous: pd.DataFrame
) -> list[Claim]:
    by_activation = wide(activations, CASE, "activation", "e")
    best = by_activation.mean().drop("relu").idxmin()
    ahead = by_activation[best].mean() < by_activation["relu"].mean()
    p = compare(by_activation).holm["relu"][best]
    span = wide(widths, ["inputs"], "hidden_ratio", "e").apply(lambda e: e.max() - e.min(), axis=1)
    sets = ambiguous.groupby("threshold")[["e", "d_mean"]].mean()
    one, many = sets.loc[1.0], sets.loc[0.1]
    return [
        Claim(
            "Another activation beats ReLU",
            "",
            f"{best} {by_activation[best].mean():.3f}, relu {by_activation['relu'].mean():.3f} "
            f"(Holm's p = {p_value(p)})",
            verdict(ahead and p < 0.05, ahead),
        ),
        Claim(
            "The width hardly matters once the inputs are scaled",
            "",
            f"the widths' mean errors span {span['scaled']:.3f}, "
            f"against {span['raw']:.3f} on raw inputs",
            verdict(span["scaled"] < 0.01, span["scaled"] < span["raw"] / 2),
        ),
        Claim(
            "Ambiguous answers cut the error by a third, with under two classes an answer",
            "",
            f"e falls from {one['e']:.3f} to {many['e']:.3f} at a set size of {many['d_mean']:.2f}",
            verdict(many["e"] <= one["e"] * 2 / 3 and many["d_mean"] < 2, many["e"] < one["e"]),
        ),
    ]


def hospitals(findings: Findings) -> list[Claim]:
    result = compare_resplits(findings.by_split("error"), findings.test_share)
    mean, claims = result.intervals["mean"], []
    rivals = {
        "Fused, the hospitals beat the best single one": mean.filter(like=" alone").idxmin(),
        "Fusion is no worse than extra trees on the pooled rows": POOLED,
    }
    for claim, rival in rivals.items():
        p, ahead = result.pvalues["default"][rival], mean["default"] <= mean[rival]
        found = f"default {mean['default']:.3f}, {rival} {mean[rival]:.3f} (p = {p_value(p)})"
        judged = (
            verdict(ahead, p >= 0.05) if rival == POOLED else verdict(ahead and p < 0.05, ahead)
        )
        claims.append(Claim(claim, "", found, judged))
    return claims
