"""A notebook's run: its validated parameters, its workers, and the files that it writes."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from evifuse.datasets import catalogue, fetch, input_files
from evifuse.errors import DataUnavailableError
from evifuse.report.claims import Claim
from evifuse.report.output import Picture, Shown, in_words, say
from evifuse.report.tables import View, plain, to_csv
from evifuse.running.parameters import Parameters, Placement, notebook_values
from evifuse.tasks.progress import report_left_out
from evifuse.tasks.runner import Runner
from evifuse.workspace import (
    OUTPUT_FOLDER,
    outputs_in,
    refuse_overwriting,
    run_folder,
    write_atomically,
)

Grid = TypeVar("Grid", bound=Parameters)


@dataclass(frozen=True)
class Run:
    """Writes ``results/<group>/NAME.csv|tex`` and ``figures/<group>/NAME.png|pdf``."""

    name: str
    grid: Parameters
    runner: Runner
    folder: Path
    left_out: tuple[str, ...] = ()

    def _repr_html_(self) -> str:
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
        write_atomically(self._path("results", name, "csv"), to_csv(tidy))
        title = (
            self._labelled(f"{name}: our values in the paper's layout") if as_in_paper else caption
        )
        latex = f"% {' '.join(title.split())}\n{(as_in_paper or view).latex()}"
        write_atomically(self._path("results", name, "tex"), latex)
        return view.html(caption)

    def figure(self, name: str, figure: Figure, caption: str) -> Picture:
        """Save a figure as PNG and PDF, without dates or versions, and show it."""
        if self.grid.quick:
            figure.suptitle("Quick run on a reduced grid", fontsize=8, x=0.99, ha="right")
        for kind, blank in (
            ("pdf", ["CreationDate", "Creator", "Producer"]),
            ("png", ["Software"]),
        ):
            content = io.BytesIO()
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph .* missing")
                figure.savefig(content, format=kind, metadata=dict.fromkeys(blank))
            write_atomically(self._path("figures", name, kind), content.getvalue())
        return Picture(content.getvalue(), caption)

    def verdicts(self, judge: Callable[[], list[Claim]]) -> Shown:
        """Judge the claims, but only under the parameters that they were made for."""
        name = f"{Path(self.name).name}_claims"
        if self.grid.departures():
            for kind in ("csv", "tex"):
                self._path("results", name, kind).unlink(missing_ok=True)
            return say("No verdict: these are not the default parameters.")
        claims = pd.DataFrame(map(asdict, judge()))
        bold = pd.DataFrame({column: column == "verdict" for column in claims}, claims.index)
        shown = [column for column in claims if claims[column].ne("").any()]
        return self.table(name, claims, "Verdicts", View(claims[shown], bold[shown]))

    def _path(self, top: str, name: str, kind: str) -> Path:
        return self.folder / top / Path(self.name).parent / f"{name}.{kind}"

    def _labelled(self, caption: str) -> str:
        return f"{caption} (quick run, reduced grid)" if self.grid.quick else caption

    def _setting(self) -> Shown:
        departures = self.grid.departures()
        if not departures:
            return say(f"Default parameters, seed {self.grid.seed}.")
        kind = "Quick run on a reduced grid" if departures.pop("quick", 0) else "Changed parameters"
        changed = "; ".join(
            f"{name} = {in_words(value) if isinstance(value, tuple) else value}"
            for name, value in departures.items()
        )
        notes = (f"Left out {note}." for note in self.left_out)
        return say(f"{kind}, seed {self.grid.seed}. {changed}", *notes)


def start(name: str, model: type[Grid], namespace: Mapping[str, Any]) -> tuple[Run, Grid]:
    """Validate a notebook's parameters, which stand in ``namespace``, and begin its run."""
    values = notebook_values(namespace, [*model.model_fields, *Placement.model_fields])
    scheduler = values.pop("scheduler", None) or os.environ.get("EVIFUSE_SCHEDULER") or None
    workers = Placement.of({"jobs": values.pop("jobs", None), "scheduler": scheduler})
    grid = model.of(values)
    grid, left_out = _with_available_data(grid)
    asked = grid.departures() | ({"seed": grid.seed} if grid.seed else {})
    folder = Path(os.environ.get(OUTPUT_FOLDER) or run_folder([name], asked))
    sources = (getattr(grid, key, None) or () for key in ("files", "datasets", "test"))
    refuse_overwriting(outputs_in(folder), input_files(chain.from_iterable(sources)))
    return Run(name, grid, Runner(workers.jobs, workers.scheduler), folder, left_out), grid


def _with_available_data(grid: Grid) -> tuple[Grid, tuple[str, ...]]:
    """Drop the data sets that cannot be downloaded; an unknown one is an error."""
    names, notes = getattr(grid, "datasets", None), {}
    names = names or [name for name in getattr(grid, "files", ()) if name in catalogue()]
    for name in names:
        try:
            fetch(name)
        except DataUnavailableError as error:
            notes[name] = f"{name}: {error}"
            report_left_out(notes[name])
    if not notes:
        return grid, ()
    if len(notes) == len(names) or hasattr(grid, "files"):
        raise DataUnavailableError("; ".join(notes.values()))
    kept = tuple(name for name in names if name not in notes)
    return grid.model_copy(update={"datasets": kept}), tuple(notes.values())
