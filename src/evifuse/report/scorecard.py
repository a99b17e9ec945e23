"""The whole compendium on one page, from the result files of the other notebooks."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from IPython.display import Markdown
from matplotlib.figure import Figure

from evifuse.report.figures import legend_below, panels
from evifuse.report.output import Shown, say
from evifuse.report.run import Run
from evifuse.report.style import BLACK, colour
from evifuse.workspace import COMPENDIUM

PARTS = {
    "2021": [f"dispersed/table_{n}" for n in (4, 2, 3, 1)],
    "2017": ["credal/table_2", "credal/audit", *(f"credal/table_{n}" for n in (*range(3, 10), 1))],
    "ours": [
        f"beyond/{name}" for name in ("dispersed", "hospitals", "credal", "artificial", "network")
    ],
}


@dataclass(frozen=True)
class Results:
    """This run's results if it judged every claim, and otherwise the committed ones."""

    folder: Path
    own: bool

    @classmethod
    def of(cls, run: Run) -> Results:
        files = (f"{name}_claims.csv" for names in PARTS.values() for name in names)
        own = all((run.folder / "results" / file).is_file() for file in files)
        return cls((run.folder if own else COMPENDIUM) / "results", own)

    def read(self, name: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / f"{name}.csv")

    def claims(self) -> pd.DataFrame:
        return pd.concat(
            [
                self.read(f"{name}_claims").fillna("").assign(part=part, notebook=name)
                for part, names in PARTS.items()
                for name in names
            ],
            ignore_index=True,
        )

    def _means(self) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
        """Each method's error in Table 4 and in our study, and the gain in 2017's Table 2."""
        table_4 = self.read("dispersed/table_4").groupby("method").mean(numeric_only=True)
        ours = self.read("beyond/dispersed").groupby("method")["e_one"].mean()
        rates = self.read("credal/table_2")
        by_fusion = rates.groupby(rates["clusterer"] != "none").mean(numeric_only=True)
        return table_4, ours, by_fusion.loc[True] - by_fusion.loc[False]

    def headline(self) -> Shown:
        table_4, ours, gain = self._means()
        repaired = self.read("beyond/credal").groupby("corruption")["gain"].mean()
        return say(
            "This run did not judge every claim, so this page shows the committed results."
            * (not self.own),
            f"2021. The paper's network errs on {table_4['printed_e_one']['network']:.1%} of the "
            f"objects in print, and on {table_4['e_one']['network']:.1%} here; the sum rule errs "
            f"on {table_4['e_one']['sum']:.1%}. But the network learns from labelled test objects. "
            f"DispersedClassifier() needs none and errs on {ours['default']:.1%}, or on "
            f"{ours['calibrated']:.1%} when it gets them.",
            f"2017. Fusion changes accuracy by {gain['printed_accuracy']:+.1f} points in print, "
            f"and by {gain['accuracy']:+.1f} here. The printed rates are consistent with the test "
            "labels having entered the method. CredalFusion(classifier) repairs the idea, for "
            f"{repaired['none']:+.1f} points on clean data and {repaired['label_noise']:+.1f} with "
            "noisy labels.",
        )

    def overview(self) -> Figure:
        """Each paper's printed figure, our reproduction, and our own method."""
        figure, (left, right) = panels(
            ["2021: dispersed tables", "2017: classifier and clustering"], 2.7, share=False
        )
        table_4, ours, gain = self._means()
        repaired = self.read("beyond/credal").query("corruption == 'none'")["gain"].mean()
        errors = {
            "sum rule": (ours["sum"], table_4["printed_e_one"]["sum"], "sum"),
            "the paper's network*": (
                ours["network"],
                table_4["printed_e_one"]["network"],
                "network",
            ),
            "evifuse": (ours["default"], None, "default"),
            "evifuse, calibrated*": (ours["calibrated"], None, "calibrated"),
        }
        gains = {
            "the paper's fusion": (gain["accuracy"], gain["printed_accuracy"], "fcm"),
            "evifuse": (repaired, None, "fused"),
        }
        for axes, rows, digits in ((left, errors, "{:.3f}"), (right, gains, "{:+.1f}")):
            for label, (value, printed, method) in rows.items():
                bar = axes.barh(label, value, 0.62, color=colour(method))
                inside = (
                    {"label_type": "center", "color": "white"} if axes is left else {"padding": 3}
                )
                axes.bar_label(bar, [digits.format(value)], **inside)
                if printed is not None:
                    axes.plot(
                        printed,
                        label,
                        "x",
                        color=BLACK,
                        ms=7,
                        label="printed in the paper",
                        gid="entry",
                    )
            axes.invert_yaxis()
            axes.grid(False)
        left.set_xlabel("error (lower is better)\n* uses labelled test objects")
        right.set(xlabel="gain in accuracy (points)", xlim=(-4.5, None), ylim=(2.2, -1.2))
        legend_below(figure)
        return figure


def scorecard(claims: pd.DataFrame, part: str) -> Markdown:
    """Markdown, so that its links work in Jupyter and on the site alike."""
    rows = claims[claims["part"] == part]
    link = (
        "["
        + rows["notebook"].str.split("/").str[1].str.replace("_", " ")
        + "]("
        + rows["notebook"]
        + ".ipynb)"
    )
    shown = rows[["claim", "printed", "ours"]].assign(
        verdict="**" + rows["verdict"] + "**", evidence=link
    )
    lines = [shown.columns.str.capitalize(), ["---"] * shown.shape[1], *shown.to_numpy()]
    return Markdown("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
