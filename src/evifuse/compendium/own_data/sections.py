"""The parts of the report. Each says so where these tables cannot give it."""

import pandas as pd

from evifuse.compendium.own_data import views
from evifuse.compendium.own_data.findings import Findings
from evifuse.compendium.own_data.sources import ResplitGrid, Sources
from evifuse.compendium.wording import words
from evifuse.report.output import Together, say
from evifuse.report.run import Run
from evifuse.report.tables import plain

_NOT_MEASURED = say("This needs labelled objects that have all the columns (--test FILE).")
_CORRECTED = "corrected for the number of pairs, as Holm's p is"


def methods(run: Run, findings: Findings, name: str = "comparison") -> object:
    if not findings.sources.can_rank:
        return _NOT_MEASURED
    caption = (
        "Means, with 95% intervals; the recommended method in bold. The interval of a paired "
        f"difference is {_CORRECTED}"
    )
    paired = (
        f"Each method against {words(findings.best)}, on the same objects. A dot is the mean "
        f"difference, and its line the 95% interval, {_CORRECTED}."
    )
    return Together(
        run.table(name, findings.summary(), caption, views.summary_view(findings)),
        run.figure(name, views.differences_figure(findings), paired),
    )


def sites(run: Run, findings: Findings, name: str = "sites") -> object:
    table = None if findings.sources.is_one_table else findings.sites()
    if table is None or table.empty:
        return say("This needs several tables, and two classes in one of them.")
    caption = (
        f"The {words(findings.criterion)} on each table's own held-out rows: of its own model "
        f"alone, and fused by {words(findings.best)}"
    )
    gains = (
        "What each table gains on its own rows. Right of zero, fusing helps; a line is the "
        "95% interval."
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
    caption = (
        f"Sensitivity, the share of each class that is found, with 95% intervals{_on(findings)}"
    )
    counted = f"The decisions of {words(findings.best)}, summed over all tests{_on(findings)}"
    return Together(
        run.table("sensitivity", found, caption, views.sensitivity_view(found, shown)),
        run.table(
            "confusion", findings.confusion(), counted, plain(views.confusion_matrix(findings), 0)
        ),
    )


def probabilities(run: Run, findings: Findings) -> object:
    caption = (
        f"Reliability diagram{_on(findings)}. On the diagonal, what is given a probability of 0.8 "
        "is true eight times in ten. Vertical lines are 95% intervals."
    )
    area = findings.results["auc"].intervals.loc[findings.best].clip(0, 1)
    sentence = "The AUC of {} is {:.3f} (95% interval {:.3f} to {:.3f}){}."
    return Together(
        say(sentence.format(words(findings.best), *area, _on(findings))),
        run.figure("reliability", views.reliability_figure(findings), caption),
    )


def _on(findings: Findings) -> str:
    return "" if findings.sources.can_rank else ", on rows that have only their own table's columns"


def reading(run: Run, sources: Sources, grid: ResplitGrid, name: str = "columns") -> object:
    columns = views.columns_read(sources)
    view = views.columns_view(columns)
    caption = "The columns" + f" (the first; {name}.csv has all)" * (len(view.cells) < len(columns))
    return Together(run.table(name, columns, caption, view), views.protocol(sources, grid))


def tests(run: Run, findings: Findings) -> object:
    if not findings.sources.can_rank:
        return _NOT_MEASURED
    caption = (
        f"The first method's {words(findings.criterion)} less the second's, with its 95% interval, "
        f"{_CORRECTED}"
    )
    return run.table("tests", findings.tests(), caption)
