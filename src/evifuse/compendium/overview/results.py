"""The other studies' result files, as the article and the scorecard quote them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from evifuse.report.claims import AHEAD, BEHIND, LOG_LOSS, number
from evifuse.report.output import Shown, say
from evifuse.running.study import Study
from evifuse.workspace import COMPENDIUM

ANCHOR = "Conclusions"
"""The heading, in each notebook, of its claims."""


@dataclass(frozen=True)
class Quoted:
    """A claim's main effect. As text, it is that effect with its interval."""

    study: str
    verdict: str
    effect: pd.Series

    def __str__(self) -> str:
        return self._with_interval(*self.effect[["estimate", "low", "high"]])

    @property
    def as_loss(self) -> str:
        """With the opposite sign."""
        return self._with_interval(*-self.effect[["estimate", "high", "low"]])

    def _with_interval(self, *values: float) -> str:
        unit = self.effect["unit"]
        form = "{} [{}, {}]" if unit == LOG_LOSS else "{} points [{}, {}]"
        return form.format(*(number(value, unit) for value in values))

    @property
    def printed(self) -> str:
        return number(self.effect["printed"])

    @property
    def rival(self) -> str:
        return str(self.effect["measure"]).partition("“")[2].removesuffix("”")

    @property
    def significance(self) -> str:
        return "significant" if self.verdict in (AHEAD, BEHIND) else "not significant"

    def link(self, text: str) -> str:
        return f"[{text}]({self.study}.ipynb#{ANCHOR})"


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

    def read(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / f"{name}.csv")

    def quote(self, study: str, words: str) -> Quoted:
        """The one claim of a study that has these words."""
        claims, effects = (self.read(f"{study}_{part}") for part in ("claims", "effects"))
        (position,) = claims.index[claims["claim"].str.contains(words, regex=False)]
        effect = effects[effects["claim"] == position + 1].iloc[0]
        return Quoted(study, claims["verdict"][position], effect)

    def notice(self) -> Shown | None:
        text = "This run did not judge every claim, so this page shows the committed results."
        return None if self.own else say(text)
