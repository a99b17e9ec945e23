"""Every study's conclusions, as Markdown, so that their links work in Jupyter and online."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from IPython.display import Markdown

from evifuse.compendium.overview.results import ANCHOR, Results
from evifuse.running.study import Part, Study


def scorecard(parts: Sequence[Part], results: Results) -> Markdown:
    """A section for each part with claims."""
    sections = []
    for part in parts:
        items = [item for one in part.studies if one.has_claims for item in _items(one, results)]
        if items:
            sections += [f"### {part.title}", part.introduction, *items]
    return Markdown("\n\n".join(sections))


def verdict_table(studies: Sequence[str], results: Results) -> Markdown:
    """Only the claims and their verdicts, with the reason if our copy lacks something."""
    rows = [
        f"| {claim.claim} ({_link(study)}) | **{claim.verdict}**{_lacking(claim.ours)} |"
        for study in studies
        for claim in results.read(f"{study}_claims").itertuples()
    ]
    return Markdown("\n".join(["| Claim | Verdict |", "| --- | --- |", *rows]))


def _items(study: Study, results: Results) -> list[str]:
    try:
        claims = results.read(f"{study.name}_claims")
    except FileNotFoundError:  # a new study, before its first complete run
        return [f"- The claims of {_link(study.name)} have not been judged yet."]
    return [
        f"- {claim.claim}: **{claim.verdict}**. {claim.ours} ({_link(study.name)})"
        for claim in claims.itertuples()
    ]


def _lacking(found: str) -> str:
    return " (our copy lacks the details)" * found.startswith("Our copy")


def _link(study: str) -> str:
    name = PurePosixPath(study).name.replace("table_", "their Table ").replace("_", " ")
    return f"[{name}]({study}.ipynb#{ANCHOR})"
