"""What we claim of our own methods and studies."""

from __future__ import annotations

import pandas as pd

from evifuse.compendium.beyond.credal import BASELINES
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.compendium.dispersed_2021.views import CASE
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.resplits import POOLED
from evifuse.report.claims import Claim, verdict
from evifuse.report.output import p_value
from evifuse.report.tables import wide
from evifuse.stats import compare, compare_resplits


def dispersed(errors: pd.DataFrame) -> list[Claim]:
    mean = errors.groupby("method")["e_one"].mean()
    theirs = PRINTED.table(4).groupby("method")["e_one"].mean()
    aims = {
        "Without labelled test objects, the default reaches 0.125, and 0.65 × the sum rule": (
            "default",
            "sum",
            0.125,
        ),
        "Calibrated, it reaches 0.110, and 0.65 × the network": ("calibrated", "network", 0.110),
    }
    claims = [
        Claim(
            claim,
            f"{rival} {theirs[rival]:.3f}",
            f"{ours} {mean[ours]:.3f}, {rival} {mean[rival]:.3f}; "
            f"ratio {mean[ours] / mean[rival]:.2f}",
            verdict(mean[ours] <= min(aim, 0.65 * mean[rival]), mean[ours] < mean[rival]),
        )
        for claim, (ours, rival, aim) in aims.items()
    ]
    worst = mean.filter(like="change").max()
    found = f"largest mean change in e_one {worst:+.4f}"
    return [
        *claims,
        Claim(
            "Calibrating on few objects does no harm",
            "",
            found,
            verdict(worst < 0.002, worst < 0.01),
        ),
    ]


def credal(gains: pd.DataFrame) -> list[Claim]:
    mean = wide(gains, ["corruption"], "method", "gain")
    aims = {
        "none": ("clean data", 6),
        "missing": ("30% of cells missing", 9),
        "label_noise": ("55% of labels redrawn", 10),
    }
    claims = [
        Claim(
            f"The repaired fusion gains {aim} points with {name}",
            "",
            f"gain {gain:+.1f} points",
            verdict(gain >= aim, gain > 0),
        )
        for key, (name, aim) in aims.items()
        for gain in [mean["fused"][key]]
    ]
    least = wide(gains, ["corruption", "dataset"], "method", "gain")["fused"].min()
    useless = mean["with shuffled clusters"].min()
    lead = (mean["fused"] - mean[BASELINES].max(axis=1)).min()
    return [
        *claims,
        Claim("No data set loses", "", f"smallest gain {least:+.1f} points", verdict(least >= 0)),
        Claim(
            "Useless clusters cost at most a point",
            "",
            f"at worst {useless:+.1f} points",
            verdict(useless >= -1),
        ),
        Claim(
            "It beats extra trees, label spreading and self-training",
            "",
            f"smallest lead {lead:+.1f} points",
            verdict(lead > 0),
        ),
    ]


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
