"""The headline and the figure of the first page."""

import pandas as pd
from IPython.display import Markdown
from matplotlib.figure import Figure

from evifuse.compendium.beyond.benchmark import views
from evifuse.compendium.overview.scorecard import ANCHOR, Results
from evifuse.compendium.wording import words
from evifuse.evaluation import Result, label_rivals
from evifuse.evaluation.table_rivals import APART, POOLING
from evifuse.report.figures import panels

_NOT_OWN = "This run did not judge every claim, so this page shows the committed results."


def _benchmarks(results: Results) -> list[Result]:
    """On local tables, and with few labels."""
    scores = (results.read(f"beyond/{name}") for name in ("benchmark", "few_labels"))
    ours = "federated", label_rivals.FUSED
    return [Result(own, control) for own, control in zip(scores, ours, strict=True)]


def headline(results: Results) -> Markdown:
    """The main findings, each from the one study that it links to."""
    tables, labels = (result.cases().mean() for result in _benchmarks(results))
    apart, pooled = (tables[list(kind)].idxmin() for kind in (APART, POOLING))
    rival, sites = (
        labels[list(label_rivals.LABEL_RIVALS)].idxmin(),
        results.read("beyond/sites_gains"),
    )

    def first(study: str) -> tuple[pd.Series, str, str]:
        effect = results.read(f"{study}_effects").iloc[0]
        interval = "{estimate:+.1f} points [{low:+.1f}, {high:+.1f}]".format(**effect)
        return effect, interval, results.read(f"{study}_claims")["verdict"][0]

    lead, lead_interval, on_network = first("dispersed/table_4")
    gain, gain_interval, on_fusion = first("credal/table_2")
    findings = [
        f"**Tables that cannot be joined** ([benchmark](beyond/benchmark.ipynb)). On 20 evaluation "
        f"data sets, `DispersedClassifier()` errs on {tables['default']:.1%} of the objects, and "
        f"`FederatedClassifier()` on {tables['federated']:.1%}. The best rival that shares no row "
        f"({words(apart)}) errs on {tables[apart]:.1%}, and the best that pools all the rows "
        f"({pooled}) on {tables[pooled]:.1%}.",
        f"**Real sites** ([benchmark](beyond/sites.ipynb)). The federated model, adapted to each "
        f"site, has a lower log loss than the site's own model at {(sites['gain'] > 0).sum()} of "
        f"{len(sites)} sites.",
        f"**Few labels** ([benchmark](beyond/few_labels.ipynb)). With a tenth of them, "
        f"`CredalFusion()` errs on {labels[label_rivals.FUSED]:.1%}, and the best outside rival "
        f"({rival}) on {labels[rival]:.1%}: {first('beyond/few_labels')[2]}. Its own classifier "
        f"alone errs on {labels[label_rivals.OWN_CLASSIFIER]:.1%}.",
        f"**2021, a network fuses best** ([Table 4](dispersed/table_4.ipynb#{ANCHOR})): "
        f"*{on_network}*. Its {lead['measure']} is {lead_interval} here, and "
        f"{lead['printed']:+.1f} in print. We tuned its training length to the printed errors, and "
        "the rule's ties count as errors. With those broken, most of the lead is on one data set.",
        f"**2017, a clustering corrects a classifier** ([Table 2](credal/table_2.ipynb#{ANCHOR})): "
        f"as we read the paper, it *{on_fusion}*. The gain is {gain_interval} here, and "
        f"{gain['printed']:+.1f} in print. Our reconstruction cannot show what the authors did.",
    ]
    return Markdown(
        ("" if results.own else f"{_NOT_OWN}\n\n") + "\n".join(f"- {one}" for one in findings)
    )


def overview(results: Results) -> Figure:
    """How much more each rival errs than our method: on each data set, and on average."""
    titles = ["FederatedClassifier()\non independent tables", "CredalFusion()\nwith few labels"]
    figure, axes_list = panels(titles, 3.4, share=False)
    for axes, result in zip(axes_list, _benchmarks(results), strict=True):
        views.draw_differences(axes, result)
    return figure
