"""A benchmark's scores, and the tables, tests and figures that follow from them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from evifuse.datasets.layouts import INDEPENDENT
from evifuse.errors import unknown
from evifuse.evaluation import wording
from evifuse.report.tables import INTERVALS, View, interval_cells, pivot, plain, wide
from evifuse.report.wording import Vocabulary
from evifuse.stats import at_least_wilson, compare, holm, mean_interval, mean_test

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEASURES = ("error", "log_loss")
_TESTS = ["test", "first", "second", "statistic", "p", "holm"]
_DIFFERENCES = ["measure", "rival", "ours", "theirs", "difference", "low", "high"]


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What :func:`benchmark` and :func:`few_labels` return. It shows itself in a notebook.

    Intervals and tests are over *cases*. These are the data sets, with Wilcoxon's test. With a
    single data set they are its repetitions, with the corrected t-test. A *setting* is
    a layout or a condition; "independent" is the mean of the layouts in which no row is in two
    tables. Without one, a method takes the first of ``settings``.

    Attributes
    ----------
    scores : DataFrame
        A row for each ``dataset``, ``layout`` or ``corruption``, ``method`` and ``draw``, which
        numbers the repetitions. It has the ``error`` and ``log_loss``. ``covered`` is how often
        the fewest classes that hold 90% of the probability include the true one, and ``set_size``
        is their mean number.
    control : str
        The method that :meth:`differences` compares with the others.
    site_scores : DataFrame or None
        The same for each real ``site``, on its own test ``objects``.
    n_people : int or None
        In all the data sets. The error's interval holds Wilson's on that many.

    Examples
    --------
    >>> from evifuse.evaluation import benchmark
    >>> result = benchmark(["iris"], ["sum", "vote"], layouts=["apart"], repeats=3)
    >>> result.tests()[["test", "first", "second"]].to_numpy().tolist()
    [['corrected t', 'sum', 'vote']]
    """

    scores: pd.DataFrame
    control: str
    test_share: float = 0.0
    words: Vocabulary = wording.words
    site_scores: pd.DataFrame | None = None
    bands: pd.Series | None = None
    n_people: int | None = None

    @property
    def varied(self) -> str:
        """The column of the settings."""
        return "corruption" if "corruption" in self.scores else "layout"

    @cached_property
    def settings(self) -> dict[str, list[str]]:
        """Each setting's name, and its values in ``scores``; the control's come first."""
        present = list(self.scores[self.varied].unique())
        independent = [name for name in present if name in INDEPENDENT]
        found = {"independent": independent} if len(independent) > 1 else {}
        for name in sorted(present, key=lambda name: name == "paper"):
            found[wording.CONDITIONS.get(name, name)] = [name]
        own = set(self.scores.loc[self.scores["method"] == self.control, self.varied])
        return dict(sorted(found.items(), key=lambda item: not own.issuperset(item[1])))

    @property
    def headline(self) -> str:
        """The setting that is meant where none is named."""
        return next(iter(self.settings))

    def rows(self, setting: str | None = None) -> pd.DataFrame:
        """The scores of one setting."""
        setting = wording.CONDITIONS.get(str(setting), setting) or self.headline
        if setting not in self.settings:
            raise unknown("setting", setting, self.settings)
        return self.scores[self.scores[self.varied].isin(self.settings[setting])]

    def cases(self, setting: str | None = None, measure: str = "error") -> pd.DataFrame:
        """Cases × methods: the mean of a measure."""
        if measure not in (known := self.scores.select_dtypes(float).columns):
            raise unknown("measure", measure, known)
        return wide(self.rows(setting), ["draw" if self._overlap else "dataset"], "method", measure)

    def interval(self, values: pd.Series) -> tuple[float, float, float]:
        """The mean of a value for each case, and its 95% interval."""
        return mean_interval(values, self._overlap)

    def summary(self) -> pd.DataFrame:
        """Each method's mean error and log loss in each setting, with 95% intervals."""
        rows = []
        for setting in self.settings:
            tables = {measure: self.cases(setting, measure) for measure in MEASURES}
            for method in tables["error"]:
                row: dict[str, Any] = {self.varied: setting, "method": method}
                for measure, table in tables.items():
                    mean, low, high = self.interval(table[method])
                    if measure == "error" and self.n_people:
                        low, high = at_least_wilson(mean, low, high, self.n_people)
                    high = min(high, 1) if measure == "error" else high
                    row |= {measure: mean, f"{measure}_low": max(low, 0), f"{measure}_high": high}
                rows.append(row)
        return pd.DataFrame(rows)

    def tests(self, setting: str | None = None, measure: str = "error") -> pd.DataFrame:
        """Each pair of methods, with Holm's correction; over data sets, Friedman's test too."""
        cases = self.cases(setting, measure).dropna(axis=1)
        if cases.shape[1] < 2:
            return pd.DataFrame(columns=_TESTS)
        table = compare(cases, self._test).to_frame()
        return table[1:].assign(test="corrected t").reset_index(drop=True) if self._test else table

    def differences(self) -> pd.DataFrame:
        """The control's value minus each other method's, paired by case, in each setting.

        ``holm`` corrects for all pairs of methods, and ``holm_control`` for those with the control.
        """
        return self._differences.copy()

    @cached_property
    def _differences(self) -> pd.DataFrame:
        rows, ours = [], self.control
        for setting, measure in ((s, m) for s in self.settings for m in MEASURES):
            cases = self.cases(setting, measure).dropna(axis=1)
            if ours not in cases or cases.shape[1] < 2:
                continue
            result = compare(cases, self._test)
            raw = result.wilcoxon[ours].drop(ours)
            for (rival, p), with_control in zip(raw.items(), holm(raw.to_numpy()), strict=True):
                lead = (cases[ours] - cases[rival]).round(12)
                sizes = (measure, rival, *cases[[ours, rival]].mean(), *self.interval(lead))
                tally = (lead < 0).sum(), (lead > 0).sum()
                rows.append((setting, *sizes, *tally, result.holm[ours][rival], with_control, p))
        tests = ["wins", "losses", "holm", "holm_control", "p"]
        return pd.DataFrame(rows, columns=[self.varied, *_DIFFERENCES, *tests])

    def plot_boxes(
        self, ax: Any = None, setting: str | None = None, measure: str = "error"
    ) -> Figure:
        """A box for each method and a dot for each case, in a new figure or on the axes ``ax``."""
        from evifuse.report.figures import box_plots, draw_boxes

        cases = self.cases(setting, measure)
        if ax is None:
            return box_plots({"": cases}, "", self.words(measure), self.words)
        draw_boxes(ax, cases, self.words)
        ax.set_ylabel(self.words(measure))
        return ax.get_figure(root=True)

    def plot_ranks(
        self, ax: Any = None, setting: str | None = None, measure: str = "error"
    ) -> Figure:
        """The critical-difference diagram: a bar joins methods that the tests cannot tell apart."""
        from evifuse.report.ranks import critical_difference

        cases = self.cases(setting, measure).dropna(axis=1)
        return critical_difference(cases, self._test, self.words, ax)

    def table(self, setting: str | None = None, measure: str = "error") -> View:
        """Data sets × methods, with each row's lowest in bold."""
        return pivot(self.rows(setting), ["dataset"], "method", measure)

    def summary_table(self) -> View:
        """The summary, with each setting's lowest in bold."""
        table = self.summary().set_index([self.varied, "method"])
        means = table[list(MEASURES)]
        lowest = means == means.groupby(level=0).transform("min")
        key = (
            f"{INTERVALS} Bold marks the lowest value of each {self.words(self.varied, 'measure')}."
        )
        return View(interval_cells(table, MEASURES), lowest, key)

    def to_latex(self, setting: str | None = None, measure: str = "error") -> str:
        """The table of data sets and methods. Its first line names the packages that it needs."""
        caption = f"The mean {self.words(measure)} ({setting or self.headline})."
        return self.table(setting, measure).latex(caption, self.words, measure)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the scores, summary and tests as CSV and LaTeX, and the figures as PDF and PNG."""
        from evifuse.report.files import save_figure, save_table

        folder, tests = Path(folder), self.tests()
        summary = self.summary_table().latex("The means of each method.", self.words, "summary")
        save_table(folder / "scores", self.scores, self.to_latex())
        save_table(folder / "summary", self.summary(), summary)
        of_tests = plain(tests).latex("The tests of the error.", self.words, "tests")
        save_table(folder / "tests", tests, of_tests)
        if self.site_scores is not None:
            view = pivot(self.site_scores, ["dataset", "site"], "method", "error")
            of_sites = view.latex("The mean error at each site.", self.words, "sites")
            save_table(folder / "sites", self.site_scores, of_sites)
        save_figure(folder / "boxes", self.plot_boxes())
        if len(tests):
            save_figure(folder / "ranks", self.plot_ranks())
        return folder

    def _repr_html_(self) -> str:
        over = "repetitions" if self._overlap else "data sets"
        caption = f"The means over the {len(self.cases())} {over}."
        return self.summary_table().html(caption, self.words)._repr_html_()[0]

    def __repr__(self) -> str:
        return self.summary_table().cells.to_string()

    @cached_property
    def _overlap(self) -> float:
        """The test share if the cases are repetitions, which share objects; 0 for data sets."""
        return self.test_share if self.scores["dataset"].nunique() == 1 else 0.0

    @property
    def _test(self) -> Callable[[Any], float] | None:
        share = self._overlap
        return (lambda differences: mean_test(pd.Series(differences), share)) if share else None
