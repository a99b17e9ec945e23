"""The 2021 paper's claims. Each is measured the same way on its numbers and on ours.

Verdicts on the network use Holm's p. Its uncorrected ones lie so near 0.05 that a processor's
rounding could decide.
"""

from __future__ import annotations

from collections.abc import Callable

import pandas as pd
from scipy.stats import linregress

from evifuse.compendium.dispersed_2021.network import with_best_network
from evifuse.compendium.dispersed_2021.printed import PRINTED
from evifuse.compendium.dispersed_2021.protocol import PAPER_K
from evifuse.compendium.dispersed_2021.views import CASE
from evifuse.report.claims import Claim, Verdict, verdict
from evifuse.report.output import in_words, p_value
from evifuse.report.tables import wide
from evifuse.stats import compare

Finding = tuple[str, Verdict]


def table_1(ours: pd.DataFrame) -> list[Claim]:
    theirs = PRINTED.table(1).set_index("dataset")
    equal = ours.set_index("dataset").loc[theirs.index, theirs.columns] == theirs
    found = f"{equal.sum().sum()} of {equal.size} cells are equal"
    claim = "The data sets and splits have the stated sizes"
    return [Claim(claim, f"{equal.size} cells", found, verdict(equal.all(axis=None)))]


def table_2(ours: pd.DataFrame) -> list[Claim]:
    return [
        _judge(
            "A hidden layer of 4 to 4.25 × the inputs is best",
            _best_width,
            ours,
            PRINTED.table(2),
        )
    ]


def table_3(draws: pd.DataFrame, cells: pd.DataFrame, by_k: pd.DataFrame) -> list[Claim]:
    inside = cells.loc[cells["measure"] == "e_one", "inside"]
    best_k = wide(by_k, ["dataset"], "k", "e_one").idxmin(axis=1)
    agree = [best_k[name] == k for name, k in PAPER_K.items()]
    return [
        Claim(
            "The rules' errors can be reproduced",
            f"{len(inside)} cells of e_one",
            f"{inside.sum()} lie within our range over {draws['draw'].nunique()} draws",
            verdict(inside.mean() >= 0.85, inside.mean() >= 0.5),
        ),
        _judge(
            "Sum, Borda and vote tie; templates and evidence do not",
            _ties,
            draws,
            PRINTED.table(3),
        ),
        Claim(
            "The chosen k is the best of 1, 5 and 10",
            ", ".join(f"{name} {k}" for name, k in PAPER_K.items()),
            ", ".join(f"{name} {k}" for name, k in best_k.items()),
            verdict(all(agree), any(agree)),
        ),
    ]


def table_4(ours: pd.DataFrame) -> list[Claim]:
    network = PRINTED.table(4).query("method == 'network'")
    network = network.assign(e=network["e_one"], d_mean=1.0, hidden_ratio=None)
    theirs = with_best_network(network, PRINTED.table(3))
    tests = {
        "The network never ties, and has the lowest e_one": _lowest_error,
        "By allowing ties the rules win on e, except on the artificial set": _rules_win_on_e,
        "The network's errors have a smaller spread": _smaller_spread,
        "The rules get worse with more tables, and the network does not": _effect_of_tables,
    }
    return [_judge(claim, test, ours, theirs) for claim, test in tests.items()]


def _judge(
    claim: str, test: Callable[[pd.DataFrame], Finding], ours: pd.DataFrame, theirs: pd.DataFrame
) -> Claim:
    return Claim(claim, test(theirs)[0], *test(ours))


def _best_width(tidy: pd.DataFrame) -> Finding:
    errors = wide(tidy, CASE, "hidden_ratio", "e")
    means, result = errors.mean(), compare(errors)
    best, claimed = means.idxmin(), means[[4, 4.25]].idxmin()
    found = f"lowest mean e at {best:g} × ({means[best]:.3f}); "
    found += f"{means[4]:.3f} at 4 ×, {means[1]:.3f} at 1 ×"
    return found, verdict(best == claimed, result.holm[best][claimed] >= 0.05)


def _ties(tidy: pd.DataFrame) -> Finding:
    size = tidy.groupby("method", sort=False)["d_mean"].mean()
    tying, decisive = size[["sum", "borda", "vote"]], size[["templates", "evidence"]]
    found = "mean set size: " + ", ".join(f"{name} {value:.3f}" for name, value in size.items())
    return found, verdict((tying > 1.005).all() and (decisive < 1.005).all(), (tying > 1.005).any())


def _lowest_error(tidy: pd.DataFrame) -> Finding:
    errors = wide(tidy, CASE, "method", "e_one")
    means = errors.mean()
    rival = means.drop("network").idxmin()
    p = compare(errors).holm["network"].drop("network")
    size = tidy.loc[tidy["method"] == "network", "d_mean"].mean()
    found = (
        f"network {means['network']:.3f}, {rival} {means[rival]:.3f} "
        f"(Holm's p = {p_value(p[rival])}); set size {size:.3f}"
    )
    lowest = means.idxmin() == "network" and size < 1.001
    return found, verdict(lowest and (p < 0.05).all(), lowest)


def _rules_win_on_e(tidy: pd.DataFrame) -> Finding:
    means = wide(tidy, ["dataset"], "method", "e")
    wins = means.drop(columns="network").min(axis=1) < means["network"]
    as_claimed = wins == (wins.index != "artificial")
    found = f"the best rule wins on {in_words(wins.index[wins])}"
    return found, verdict(as_claimed.all(), as_claimed.sum() >= 2)


def _smaller_spread(tidy: pd.DataFrame) -> Finding:
    errors = wide(tidy, CASE, "method", "e_one")
    spreads = {"SD": errors.std(), "IQR": errors.quantile(0.75) - errors.quantile(0.25)}
    found = "; ".join(
        f"{name} {s['network']:.3f}, "
        f"rules {s.drop('network').min():.3f}–{s.drop('network').max():.3f}"
        for name, s in spreads.items()
    )
    smallest = [s.idxmin() == "network" for s in spreads.values()]
    return found, verdict(all(smallest), any(smallest))


def _effect_of_tables(tidy: pd.DataFrame) -> Finding:
    errors = wide(tidy, CASE, "method", "e_one")
    errors -= errors.groupby("dataset").transform("mean")
    n_tables = errors.index.get_level_values("n_tables")
    rules = linregress(n_tables, errors.drop(columns="network").mean(axis=1))
    network = linregress(n_tables, errors["network"])
    found = "; ".join(
        f"{name} {fit.slope:+.4f} a table (p = {p_value(fit.pvalue)})"
        for name, fit in (("rules", rules), ("network", network))
    )
    rules_worsen, network_worsens = (
        fit.slope > 0 and fit.pvalue < 0.05 for fit in (rules, network)
    )
    return found, verdict(rules_worsen and not network_worsens, rules.slope > max(network.slope, 0))
