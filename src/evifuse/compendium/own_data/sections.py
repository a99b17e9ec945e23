"""The parts of the report. Each says so where these tables cannot give it."""

import pandas as pd

from evifuse.compendium.descriptions import of_methods
from evifuse.compendium.own_data import views
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.outcomes import BALANCED, WHOLE_TABLE
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.compendium.own_data.wording import words
from evifuse.report.output import Together, say
from evifuse.report.run import Run
from evifuse.report.tables import plain

_NOT_MEASURED = say("This needs cases with all the columns and a known class (--test FILE).")
_WHOLE_TABLE = "evifuse's default, fitted on all the columns together."
_ALONE = "The default method, fitted on this one table."
_BALANCED = (
    "A method marked “balanced” decides as if all the classes were equally common. It finds a rare "
    "class more often, and raises more false alarms."
)


def methods(run: Run, findings: Findings, name: str = "comparison") -> object:
    if not findings.sources.can_rank:
        return _NOT_MEASURED
    caption = "How each method did on the test cases, with the best first."
    paired = (
        "Each method beside the recommended one, on the same test cases. A dot is the mean "
        "difference. If its line, the 95% interval, crosses zero, the difference could be chance."
    )
    return Together(
        run.table(name, findings.summary(), caption, views.summary_view(findings)),
        run.figure(name, views.differences_figure(findings), paired),
    )


def described(findings: Findings) -> object:
    names = dict.fromkeys(name.removesuffix(BALANCED) for name in findings.judged)
    further = {name: _ALONE for name in names if name.endswith(" alone")}
    own = [name for name, method in findings.sources.methods.items() if method.is_own]
    table = of_methods(names, words.without(own), further | {WHOLE_TABLE: _WHOLE_TABLE})
    return table + say(_BALANCED * findings.sources.has_rare_class)


def sites(run: Run, findings: Findings, name: str = "sites") -> object:
    table = None if findings.sources.is_one_table else findings.sites
    if table is None or table.empty:
        return say("This needs several tables, and two classes in one of them.")
    caption = (
        f"The {words(findings.criterion)} on each table's own test cases, with its own model alone "
        f"and with all the tables combined by {words(findings.best)}."
    )
    gains = (
        "What each table gains on its own test cases. Right of zero, combining the tables helps. "
        "A line is the 95% interval."
    )
    return Together(
        run.table(
            name, table.assign(answer=views.site_answers(table)), caption, views.sites_view(table)
        ),
        run.figure(name, views.sites_figure(table, findings.criterion), gains),
    )


def classes(run: Run, findings: Findings) -> object:
    shown = (
        findings.summary()["method"] if findings.sources.can_rank else pd.Series(findings.fusions)
    )
    found = findings.sensitivities().query("method in @shown")
    caption = f"The sensitivity: the per cent of each class's cases that was found{_on(findings)}."
    counted = (
        f"How often {words(findings.best)} gave each answer to each true class, in all the tests "
        f"together{_on(findings)}."
    )
    return Together(
        run.table("sensitivity", found, caption, views.sensitivity_view(found, shown)),
        run.table(
            "confusion", findings.confusion(), counted, plain(views.confusion_matrix(findings), 0)
        ),
    )


def probabilities(run: Run, findings: Findings) -> object:
    caption = (
        f"Reliability diagram{_on(findings)}. Points on the diagonal are ideal: of the cases that "
        "get a probability of 0.8, eight in ten are then of that class. Vertical lines are 95% "
        "intervals."
    )
    area = findings.results["auc"].intervals.loc[findings.best].clip(0, 1)
    sentence = (
        "The AUC of {} is {:.3f} (95% interval {:.3f} to {:.3f}){}. Guessing gives 0.5, and "
        "perfectly separated classes give 1."
    )
    return Together(
        say(sentence.format(words(findings.best), *area, _on(findings))),
        run.figure("reliability", views.reliability_figure(findings), caption),
    )


def _on(findings: Findings) -> str:
    return "" if findings.sources.can_rank else ", on rows that have only their own table's columns"


def reading(run: Run, sources: Sources, grid: ResplitGrid, name: str = "columns") -> object:
    columns = views.columns_read(sources)
    view = views.columns_view(columns)
    caption = "How each column was read."
    caption += f" Only the first are shown; {name}.csv has all." * (len(view.cells) < len(columns))
    return Together(run.table(name, columns, caption, view), views.protocol(sources, grid))


def tests(run: Run, findings: Findings) -> object:
    if not findings.sources.can_rank:
        return _NOT_MEASURED
    caption = f"The first method's {words(findings.criterion)} minus the second's."
    table = findings.tests()
    return run.table("tests", table, caption, views.tests_view(table))
