"""Which method to use, how sure that is, and the command that runs it."""

import shlex
from collections.abc import Iterator
from typing import Any

from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.outcomes import BALANCED, WHOLE_TABLE
from evifuse.compendium.own_data.sources import ResplitGrid
from evifuse.compendium.wording import words
from evifuse.evaluation.methods import USUAL_K
from evifuse.report.claims import LEVEL
from evifuse.report.output import Shown, code, in_words, say


def recommendation(findings: Findings, grid: ResplitGrid) -> Shown:
    sentences = _ranking(findings) if findings.sources.can_rank else _no_ranking(findings)
    if grid.k != USUAL_K:
        sentences.append(f"The command's k-NN has k = {USUAL_K}, not the {grid.k} measured here.")
    sources = findings.sources
    if findings.best.startswith("federated") and not (sources.is_one_table or grid.test):
        sentences.append(
            "It was measured after adapting it to each site, which evifuse federate adapt does. "
            "The command below uses the joint model, which suits objects from a new site."
        )
    return say(*sentences, "To classify the objects in NEW.csv:") + code(command(findings, grid))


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
        "These tables cannot show which method is best, or how well a fusion does on complete "
        f"objects. Each row has only its own table's columns, as few as {holdings.sum().min()} of "
        f"the {len(holdings)}, so none shows what all of them give together.",
        "To measure that, give some labelled objects that have all the columns: --test FILE.",
        f"Until then nothing is ranked. The command below runs {words(findings.best)}, which these "
        "data neither support nor speak against.",
    ]
    if holdings.sum(axis=1).max() == 1:
        sentences.insert(
            1, "No two tables share a column, so nothing shows that they belong together."
        )
    return sentences


def _ranking(findings: Findings) -> list[str]:
    table, best, measure = findings.summary().set_index("method"), findings.best, findings.criterion
    row, sizes = table.loc[best], findings.sources.class_sizes
    name = words(best)
    sentences = [
        f"Use {name}. Of what evifuse predict can run on these files, it has the best "
        f"{words(measure)}: {row[measure]:.3f} (95% interval {row[f'{measure}_low']:.3f} to "
        f"{row[f'{measure}_high']:.3f})."
    ]
    if findings.sources.has_rare_class:
        found = findings.sensitivities().query("method == @best").iloc[0]
        sentences.append(
            f"The class {found['class']!r} is only {sizes.min() / sizes.sum():.1%} of the objects, "
            "so the error alone would mislead. This method finds "
            f"{found['sensitivity']:.0%} of that class ({found['low']:.0%} to "
            f"{found['high']:.0%}), at an error of {row['error']:.3f}."
        )
    p = table["p_against_best"].reindex(findings.candidates).dropna()
    if worse := list(p.index[p < LEVEL]):
        sentences.append(f"It is significantly better than {in_words(map(words, worse))}.")
    if level := list(p.index[p >= LEVEL]):
        sentences.append(f"These data cannot tell it from {in_words(map(words, level))}.")
    apart = [name for name in findings.fusions if name not in findings.candidates]
    if apart:
        first = findings.first_of(apart)
        sentences.append(
            f"If the columns were held apart in several tables, {words(first)} would fuse them "
            f"best, with {table.loc[first, measure]:.3f}."
        )
    guessing = 1 - sizes.max() / sizes.sum() if measure == "error" else 1 / len(sizes)
    sentences.append(f"Always answering the most common class would give {guessing:.3f}.")
    if row["error_high"] >= guessing if measure == "error" else row[f"{measure}_low"] <= guessing:
        sentences[-1] += " The best method is not clearly better than that."
    return sentences
