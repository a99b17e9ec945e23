"""Every study's verdicts on one page, from their result files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pandas as pd
from IPython.display import Markdown

from evifuse.running.study import Part, Study
from evifuse.workspace import COMPENDIUM

_HEADINGS = ("Claim", "Printed", "Ours, in points, with its 95% interval", "Conclusion", "Evidence")
ANCHOR = "Conclusions"
"""The heading, in each notebook, of the table that the scorecard quotes."""


@dataclass(frozen=True)
class Results:
    """A run's ``own`` results if it judged every claim, and otherwise the committed ones."""

    folder: Path
    own: bool

    @classmethod
    def of(cls, out: Path, studies: Sequence[Study]) -> Results:
        files = (f"{study.name}_claims.csv" for study in studies if study.has_claims)
        own = all((out / "results" / file).is_file() for file in files)
        return cls((out if own else COMPENDIUM) / "results", own)

    def read(self, name: str, dtype: type | None = None) -> pd.DataFrame:
        return pd.read_csv(self.folder / f"{name}.csv", dtype=dtype)


def scorecard(parts: Sequence[Part], results: Results) -> Markdown:
    """A section for each part with claims; Markdown, so that links work in Jupyter and online."""
    sections = []
    for part in parts:
        rows = [row for study in part.studies if study.has_claims for row in _rows(study, results)]
        if rows:
            sections.append(f"### {part.title}\n\n{part.introduction}\n\n{_table(rows)}")
    return Markdown("\n\n".join(sections))


def _rows(study: Study, results: Results) -> list[list[str]]:
    link = f"[{PurePosixPath(study.name).name.replace('_', ' ')}]({study.name}.ipynb#{ANCHOR})"
    try:
        claims = results.read(f"{study.name}_claims", dtype=str).fillna("")
    except FileNotFoundError:  # a new study, before its first complete run
        return [["Not yet judged", "", "", "", link]]
    return [[c.claim, c.printed, c.ours, f"**{c.verdict}**", link] for c in claims.itertuples()]


def _table(rows: list[list[str]]) -> str:
    """Without a column that is empty throughout."""
    columns = [column for column in zip(_HEADINGS, *rows, strict=True) if any(column[1:])]
    head, *body = zip(*columns, strict=True)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *body))
