"""A notebook's run: its validated parameters, its workers, and the files that it writes."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import filterfalse, product
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from evifuse.datasets import fetch, input_files, is_path, is_plain_file
from evifuse.errors import DataUnavailableError
from evifuse.report import figures
from evifuse.report.claims import Claim, Finding, judge
from evifuse.report.files import save_figure, save_table
from evifuse.report.output import Picture, Shown, Together, in_words, say
from evifuse.report.tables import View, plain
from evifuse.report.verdict_views import (
    choices_view,
    effects_figure,
    effects_view,
    survivors,
    verdicts_list,
    verdicts_view,
)
from evifuse.report.wording import PLAIN, Vocabulary
from evifuse.running.parameters import Parameters, notebook_values
from evifuse.tasks.progress import report_left_out
from evifuse.tasks.runner import Runner, prepare_for_networks
from evifuse.workspace import (
    OUTPUT_FOLDER,
    outputs_in,
    refuse_overwriting,
    run_folder,
)

NO_VERDICT = say(
    "No verdict is given, because the claims are about the default parameters and this run has "
    "others. The tables above hold its results."
)


@dataclass(frozen=True)
class Run:
    """Writes ``results/<group>/NAME.csv|tex`` and ``figures/<group>/NAME.png|pdf``."""

    name: str
    grid: Parameters
    runner: Runner
    folder: Path
    words: Vocabulary = PLAIN
    left_out: tuple[str, ...] = ()

    @property
    def is_default(self) -> bool:
        """Whether it is the run whose results are committed."""
        return not (self.grid.departures() or self.grid.seed)

    def _repr_html_(self) -> object:
        return self._setting()._repr_html_()

    def __repr__(self) -> str:
        return self._setting().text

    def table(
        self,
        name: str,
        tidy: pd.DataFrame,
        caption: str,
        view: View | None = None,
        *,
        as_in_paper: View | None = None,
    ) -> Shown:
        """Save rows as CSV and the view, or ``as_in_paper``, as LaTeX; show the view."""
        view = view or plain(tidy)
        caption = self._labelled(caption)
        label = f"{Path(self.name).parent.name}-{name}".lstrip("-")
        latex = (as_in_paper or view).latex(caption, self.words, label)
        save_table(self._path("results", name, "csv"), tidy, latex)
        files = tuple(self._file("results", name, kind) for kind in ("csv", "tex"))
        return replace(view.html(caption, self.words), files=files)

    def figure(self, name: str, figure: Figure, caption: str) -> Together:
        """Save a figure as PNG and PDF, and show it. Its label says what it finds, if anything."""
        caption = f"{caption} {figure.get_label()}".strip()
        alt = f"{caption.partition('. ')[0].rstrip('.')}. {figures.described(figure)}".strip()
        if self.grid.quick:
            figure.suptitle("Quick run on a reduced grid", fontsize=8, x=0.99, ha="right")
        picture = save_figure(self._path("figures", name, "png"), figure)
        below = Shown(
            f'<p class="caption">{escape(caption)}</p>',
            caption,
            (self._file("figures", name, "pdf"),),
        )
        return Together(Picture(picture, alt, self._file("figures", name, "png")), below)

    def verdicts(
        self, claims: Callable[[], Sequence[Claim | Finding]], *, with_figure: bool = False
    ) -> object:
        """Judge the claims, but only under the parameters that they were made for."""
        stem = Path(self.name).name
        if self.grid.departures():
            for name, kind in product((f"{stem}_claims", f"{stem}_effects"), ("csv", "tex")):
                self._path("results", name, kind).unlink(missing_ok=True)
            return NO_VERDICT
        given = claims()
        (verdicts, effects), own = judge(given), isinstance(given[0], Finding)
        saved = self.table(f"{stem}_claims", verdicts, "The conclusions.", verdicts_view(verdicts))
        caption = "The measurements behind these conclusions, each under its number in the list."
        parts: list[object] = [
            replace(verdicts_list(verdicts), files=saved.files),
            self.table(f"{stem}_effects", effects, caption, effects_view(effects, own)),
        ]
        if with_figure:
            caption = "The same measurements. A dot is our mean, and its line the 95% interval."
            parts.append(self.figure(f"{stem}_effects", effects_figure(effects), caption))
        return Together(*parts)

    def sensitivity(self, verdicts: Callable[[], pd.DataFrame]) -> object:
        """Show the verdicts of ``under_choices``, under the default parameters only."""
        if self.grid.departures():
            return NO_VERDICT
        table = verdicts()
        caption = "Each verdict under each choice, with the first of the claim's effects."
        return Together(
            survivors(table), self.table("sensitivity", table, caption, choices_view(table))
        )

    def _file(self, top: str, name: str, kind: str) -> str:
        return self._path(top, name, kind).relative_to(self.folder).as_posix()

    def _path(self, top: str, name: str, kind: str) -> Path:
        return self.folder / top / Path(self.name).parent / f"{name}.{kind}"

    def _labelled(self, caption: str) -> str:
        return f"{caption} This is a quick run on a reduced grid." if self.grid.quick else caption

    def _setting(self) -> Shown:
        departures = self.grid.departures()
        if not departures:
            return say(f"This run has the default parameters and the seed {self.grid.seed}.")
        is_quick = departures.pop("quick", False)
        changed = "; ".join(
            f"{name} = {in_words(value) if isinstance(value, tuple) else value}"
            for name, value in departures.items()
        )
        return say(
            f"This run has the seed {self.grid.seed}."
            + " It is a quick run on a reduced grid." * is_quick
            + f" These parameters were changed: {changed}." * bool(changed),
            *(f"It left out {note}." for note in self.left_out),
        )


def start[Grid: Parameters](
    name: str, model: type[Grid], namespace: Mapping[str, Any], words: Vocabulary = PLAIN
) -> tuple[Run, Grid]:
    """Validate a notebook's parameters, which stand in ``namespace``, and begin its run."""
    values = notebook_values(namespace, [*model.model_fields, "jobs", "scheduler"])
    runner = Runner.of(values.pop("jobs", None), values.pop("scheduler", None))
    grid, left_out = _with_available_data(model.of(values))
    asked = grid.departures() | ({"seed": grid.seed} if grid.seed else {})
    folder = Path(os.environ.get(OUTPUT_FOLDER) or run_folder([name], asked))
    refuse_overwriting(outputs_in(folder), input_files(_sources(grid)))
    prepare_for_networks()
    return Run(name, grid, runner, folder, words.without(grid.own_labels()), left_out), grid


def _sources(grid: Parameters) -> list[str]:
    """The files and data sets that a run is given by name."""
    listed: Any = getattr(grid, "datasets", None) or getattr(grid, "files", ())
    given = [
        *(listed.values() if isinstance(listed, dict) else listed),
        getattr(grid, "test", None),
    ]
    return [str(source) for source in given if is_path(source)]


def _with_available_data[Grid: Parameters](grid: Grid) -> tuple[Grid, tuple[str, ...]]:
    """Drop the listed data sets that cannot be downloaded; an unknown one is an error."""
    notes = {}
    for name in filterfalse(is_plain_file, _sources(grid)):
        try:
            fetch(name)
        except DataUnavailableError as error:
            notes[name] = f"{name}: {error}"
            report_left_out(notes[name])
    if not notes:
        return grid, ()
    listed = getattr(grid, "datasets", None)
    if not isinstance(listed, tuple) or len(notes) == len(listed):
        raise DataUnavailableError("; ".join(notes.values()))
    kept = tuple(source for source in listed if not is_path(source) or str(source) not in notes)
    return grid.model_copy(update={"datasets": kept}), tuple(notes.values())
