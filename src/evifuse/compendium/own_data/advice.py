"""Which method to use, how sure that is, and the command that runs it."""

import shlex
from collections.abc import Iterator
from typing import Any

import pandas as pd

from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.outcomes import BALANCED, WHOLE_TABLE
from evifuse.compendium.own_data.sources import ResplitGrid
from evifuse.compendium.own_data.views import HARMS, HELPS, UNRELATED, site_answers
from evifuse.compendium.own_data.wording import words
from evifuse.evaluation.methods import USUAL_K
from evifuse.report.claims import LEVEL, UNCLEAR
from evifuse.report.output import Shown, code, in_words, say


def recommendation(findings: Findings, grid: ResplitGrid) -> Shown:
    sentences = _ranking(findings) if findings.sources.can_rank else _no_ranking(findings)
    sentences += _at_each_site(findings)
    if grid.k != USUAL_K:
        sentences.append(f"The command's k-NN has k = {USUAL_K}, not the {grid.k} measured here.")
    sources = findings.sources
    if findings.best.startswith("federated") and not (sources.is_one_table or grid.test):
        sentences.append(
            "It was measured after adapting it to each site, which evifuse federate adapt does. "
            "The command below uses the joint model, which suits cases from a new site."
        )
    return say(*sentences, "This command classifies the new cases in NEW.csv:") + code(
        command(findings, grid)
    )


def command(findings: Findings, grid: ResplitGrid) -> str:
    name = findings.best.removesuffix(BALANCED)
    method = "default" if name == WHOLE_TABLE else findings.sources.methods[name].spec
    given = {"tables": list(grid.files), "target": grid.target, "method": method}
    given |= {"class_weight": "balanced" if findings.best != name else None, **grid.reading}
    flags = [word for option, value in given.items() for word in _flags(option, value)]
    flags += [word for column in grid.accept or () for word in _flags("accept", column)]
    return shlex.join(["evifuse", "predict", "NEW.csv", *flags])


def _flags(option: str, value: Any) -> Iterator[str]:
    flag = option.replace("_", "-")
    if isinstance(value, bool):
        yield f"--{flag}" if value else f"--no-{flag}"
    elif isinstance(value, dict):
        for column, levels in value.items():
            yield f"--{flag}={column}={','.join(map(str, levels or ()))}"
    elif value is not None:
        values = list(map(str, value if isinstance(value, list | tuple) else [value]))
        if any(one.startswith("-") for one in values):  # or they would be taken for options
            yield from (f"--{flag}={one}" for one in values)
        else:
            yield from (f"--{flag}", *values)


def _no_ranking(findings: Findings) -> list[str]:
    holdings = findings.sources.holdings
    sentences = [
        "These tables cannot show which method is best, or how much combining them gives. Each "
        f"row has only its own table's columns, as few as {holdings.sum().min()} of the "
        f"{len(holdings)}, so no row shows what all the columns give together.",
        "To measure that, give some cases with all the columns and a known class: --test FILE.",
        f"Until then nothing is ranked. The command below runs {words(findings.best)}, which these "
        "data neither support nor speak against.",
    ]
    if holdings.sum(axis=1).max() == 1:
        sentences.insert(
            1, "No two tables share a column, so nothing shows that they belong together."
        )
    return sentences


def _ranking(findings: Findings) -> list[str]:
    table, best = findings.summary().set_index("method"), findings.best
    p = table["p_against_best"].reindex(findings.candidates).dropna()
    beaten, close = (list(map(words, p.index[own])) for own in (p < LEVEL, p >= LEVEL))
    certainty = f"It is clearly (significantly) better than {in_words(beaten)}. " * bool(beaten)
    certainty += f"Its lead over {in_words(close)} may be chance." * bool(close)
    return [
        f"Use {words(best)}. {_performance(findings, table.loc[best])}",
        certainty,
        *_unavailable(findings, table),
    ]


def _performance(findings: Findings, row: pd.Series) -> str:
    """Beside what always naming the most common class gives."""
    sizes, measure = findings.sources.class_sizes, findings.criterion
    value, low, high = row[[measure, f"{measure}_low", f"{measure}_high"]]
    likely = f"For new cases like yours, expect between {low:.1%} and {high:.1%}."
    if measure == "error":
        guessing = 1 - sizes.max() / sizes.sum()
        text = (
            f"It gave the wrong class to {value:.1%} of the test cases, which it had not seen. "
            f"{likely} Always answering with the most common class is wrong for {guessing:.1%}."
        )
    else:
        guessing = 1 / len(sizes)
        found = findings.sensitivities().query("method == @findings.best").iloc[0]
        text = (
            f"The class {found['class']!r} is only {sizes.min() / sizes.sum():.1%} of the cases. "
            "So we judge by the share of each class that is found, and not by the mistakes. "
            f"This method found {found['sensitivity']:.0%} of that class in test cases that it had "
            f"not seen, and {value:.1%} on average over the classes. {likely} Always answering "
            f"with one class gives {guessing:.1%}. The method's answer was wrong for "
            f"{row['error']:.1%} of all the cases."
        )
    is_unclear = high >= guessing if measure == "error" else low <= guessing
    return text + " So it is not clearly better than guessing." * bool(is_unclear)


def _unavailable(findings: Findings, table: pd.DataFrame) -> list[str]:
    """The rows above the recommended one in the table, and why they are not recommended."""
    measure, sentences = findings.criterion, []
    values = table[measure].round(12)
    above = values[: findings.best][lambda own: own != values[findings.best]]
    if len(above):
        named = in_words(f"{words(name)} ({value:.1%})" for name, value in above.items())
        sentences.append(
            f"The table below shows a better result for {named}. Such rows are there for "
            "comparison: they pool the tables' rows, use one table alone, or cut a table apart."
        )
    if apart := [name for name in findings.fusions if name not in findings.candidates]:
        first = findings.first_of(apart)
        sentences.append(
            f"If several owners each held some of the columns, {words(first)} would combine their "
            f"predictions best. Its {words(measure)} would be {values[first]:.1%}."
        )
    return sentences


def _at_each_site(findings: Findings) -> list[str]:
    if findings.sources.is_one_table or (sites := findings.sites).empty:
        return []
    names = sites["table"].groupby(site_answers(sites)).agg(in_words)
    sentences = {
        HELPS: "It clearly helps {}.",
        HARMS: "It clearly harms {}.",
        UNCLEAR: "For {}, the difference may be chance.",
        UNRELATED: "No other table shares a column with {}.",
    }
    answers = (text.format(names[answer]) for answer, text in sentences.items() if answer in names)
    opening = (
        "On a site's own cases, combining the tables did better than its own model alone at "
        f"{(sites['gain'] > 0).sum()} of the {len(sites)} sites."
    )
    return [" ".join([opening, *answers])]
