"""The article's paragraphs that hold a result. Its other text is in the notebook."""

from inspect import cleandoc

from IPython.display import Markdown

from evifuse.compendium.credal_2017.audit import READINGS, UNEXPLAINED
from evifuse.compendium.dispersed_2021.leads import TIES_BROKEN
from evifuse.compendium.dispersed_2021.repeated import FEWER_UPDATES, N_REPETITIONS
from evifuse.compendium.overview.results import Quoted, Results
from evifuse.compendium.overview.views import benchmarks
from evifuse.evaluation.label_rivals import FUSED, LABEL_RIVALS
from evifuse.evaluation.table_rivals import POOLING
from evifuse.report.claims import LEVEL
from evifuse.report.output import labelled_p

_TABLES, _SITES, _LABELS = "beyond/benchmark", "beyond/sites", "beyond/few_labels"


def abstract(results: Results) -> Markdown:
    network = results.quote("dispersed/table_4", "lowest error")
    fusion = results.quote("credal/table_2", "raises accuracy")
    pooled = results.quote(_TABLES, "FederatedClassifier against the best model of the pooled")
    labels = results.quote(_LABELS, "best rival (clean)")
    on_tables, on_labels = (result.cases().mean() for result in benchmarks(results))
    return _text(f"""
        We replicate two papers that combine several sources of evidence into one classification.
        Przybyła-Kasperek and Marfo (2021) claim that a neural network is the best way to combine
        predictions from tables that cannot be joined. That claim **{network.verdict}**: the network
        leads the best simple rule by {network.effect["estimate"]:.1f} percentage points of error,
        against {network.printed} in the paper, and much of that comes from one data set and from
        counting ties as errors. Karem, Dhibi, Martin and Bouhlel (2017) claim that a clustering can
        correct a classifier that has seen few labels. As we read their method, that claim
        **{fusion.verdict}**: the accuracy changes by {fusion.effect["estimate"]:.1f} points,
        against a printed gain of {fusion.printed}.

        We then give three methods of our own, and test them on 20 further data sets. Without
        sharing a row, `FederatedClassifier` has an error of {on_tables["federated"]:.1%}, about the
        same as the best model that we fitted on all the tables stacked together
        ({on_tables[pooled.rival]:.1%}). `DispersedClassifier`, with {on_tables["default"]:.1%}, is
        for tables that share few columns. With labels on a tenth of the rows, `CredalFusion` has an
        error of {on_labels[FUSED]:.1%}, and its strongest rival {on_labels[labels.rival]:.1%}.
    """)


def network_lead(results: Results) -> Markdown:
    lead = results.quote("dispersed/table_4", "lowest error")
    leads = results.read("dispersed/table_4_leads")
    broken = leads[leads["ties"] == TIES_BROKEN].set_index("dataset")["estimate"]
    rest = broken.drop(broken.idxmax())
    tests = results.read("dispersed/table_4_tests").query("first == 'network' and second == 'sum'")
    p = tests.set_index("source")["p"]
    return _text(f"""
        Table A rests on one random split, as the paper's results do, and shows the network at its
        best number of hidden units. We also repeat the experiment on {N_REPETITIONS} splits, with
        four hidden units for each input. The network then leads the best rule, the sum rule, by
        {lead}, where the paper has {lead.printed}. So the claim {lead.link(lead.verdict)}: the lead
        is there, but it is smaller, and only narrowly significant
        ({labelled_p(lead.effect["holm"])}). The paper's own test, applied to our single split,
        gives p = {p["ours"]:.3f}, against {p["printed"]:.4f} on its printed table.

        The mean also hides where the lead comes from. Anyone who used a rule would break its ties.
        If a tie goes to the more common class, the network leads by {broken.max():.1f} points on
        {broken.idxmax()}, and by {rest.min():.1f} to {rest.max():.1f} on the other data sets
        (Figure 3).
    """)


def fidelity_2021(results: Results) -> Markdown:
    inside = results.read("dispersed/table_3_spread").query("measure == 'e_one'")["inside"]
    choices = results.read("dispersed/sensitivity").query("claim.str.contains('lowest error')")
    leads = choices.set_index("choice")["estimate"]
    return _text(f"""
        Two things qualify all these verdicts. Only {inside.sum()} of the paper's {len(inside)}
        printed errors of the rules lie within the range of [our
        repetitions](dispersed/table_3.ipynb), where nearly all would if our experiment were the
        authors'. And the network's lead depends on [how it is
        trained](dispersed/sensitivity.ipynb). On the paper's unscaled inputs it needs thousands of
        gradient steps: after {FEWER_UPDATES}, it is {-leads[f"{FEWER_UPDATES} updates"]:.1f} points
        behind the sum rule. With standardised inputs, it is by then
        {leads[f"{FEWER_UPDATES} updates on scaled inputs"]:.1f} points ahead.
    """)


def fusion_gain(results: Results) -> Markdown:
    gain = results.quote("credal/table_2", "raises accuracy")
    changed = 100 - results.read("credal/audit")["as_without_clusters"].mean()
    counts = results.read("credal/audit_counts").set_index("dataset").loc["all"]
    distances = results.read("credal/audit_distances").set_index("reading")
    below = distances["cells printed below 100%"]
    return _text(f"""
        In the paper, fusion raises the accuracy by {gain.printed} points on average, and
        {counts["100%"]} of the {counts.sum()} fused accuracies are 100%. In our reconstruction it
        changes the accuracy by {gain}, so the claim {gain.link(gain.verdict)}. The reason lies in
        step 2 of the method. Every row of a cluster adds conflict, until almost nothing else is
        left of the cluster's mass. The clusters then change only {changed:.1f} decisions in 100.

        Where could the printed values come from? The paper calls one index of its formulas “the
        real class”. If we give the method each test row's true class there, it reaches the printed
        accuracies of 100%, as the last column of Table B shows. But [we tried {len(READINGS)}
        interpretations](credal/audit.ipynb) of the formulas, and on the printed accuracies below
        100% this one fits worst. Its median distance from them is
        {below[READINGS["real_class"]]:.1f} points, against {below[READINGS["usable"]]:.1f} for our
        own. Of the {counts.sum()} printed values, {counts[UNEXPLAINED]} fit none of our
        explanations. So we cannot show what the authors did.
    """)


def on_tables(results: Results) -> Markdown:
    def quote(method: str, words: str) -> Quoted:
        return results.quote(_TABLES, f"{method}Classifier against the best {words}")

    apart, pooled = quote("Federated", "rival that shares"), quote("Federated", "model of the")
    fused, skewed = (
        quote("Dispersed", "rival that shares"),
        quote("Dispersed", "rival, where the cl"),
    )
    columns = quote("Dispersed", "rival, where the tables share few")
    return _text(f"""
        **Tables held apart.** The best rival that shares no rows is a {apart.rival}.
        `FederatedClassifier` leads it by {apart}, which is {apart.significance}. Against
        {pooled.rival}, which needs all the rows in one place, its lead is {pooled}, which is
        {pooled.significance}. `DispersedClassifier` leads the {fused.rival} by {fused}, which is
        {fused.significance} after the correction. It does best where the tables share few columns,
        with a lead of {columns} over {columns.rival} ({columns.significance}). Where all the tables
        have the same columns but uneven classes, its error is {skewed.as_loss} higher than that of
        {skewed.rival} ({skewed.significance}). {apart.link("The benchmark")} has every layout and
        data set.
    """)


def at_sites(results: Results) -> Markdown:
    gains = results.read(f"{_SITES}_gains")
    loss, error = (
        results.quote(_SITES, f"each site alone at real sites, in {measure}")
        for measure in ("log loss", "error")
    )
    fused = results.quote(_SITES, "DispersedClassifier")
    return _text(f"""
        **Real sites.** On {gains["dataset"].nunique()} more data sets, whose rows come from real
        sites, we ask {loss.link("whether joining helps each site")} with its own cases. The adapted
        `FederatedClassifier` gives better probabilities than the site's own model at
        {(gains["gain"] > 0).sum()} of the {len(gains)} sites. The gain is modest: its 95%
        interval, uncorrected, lies above zero at only {(gains["low"] > 0).sum()} sites. On
        average the log loss falls by {loss} ({loss.significance}), and the error by {error}
        ({error.significance}). `DispersedClassifier` does not know which site a case is from, and
        does not help here: its log loss is {fused.as_loss} higher than that of the site alone.
    """)


def with_few_labels(results: Results) -> Markdown:
    clean, missing, noisy = (
        results.quote(_LABELS, f"best rival ({condition})")
        for condition in ("clean", "missing cells", "noisy labels")
    )
    rivals = results.read(f"{_LABELS}_differences").query("corruption == 'clean'")
    rivals = rivals[(rivals["measure"] == "error") & rivals["rival"].isin(LABEL_RIVALS)]
    own = results.quote(_LABELS, "without the clustering (clean)")
    return _text(f"""
        **Few labels.** With labels on a tenth of the rows, `CredalFusion` leads its strongest
        rival, a {clean.rival}, by {clean}, which is {clean.significance}. It is ahead of each of
        the {len(rivals)} rivals on average, but significantly so of only
        {(rivals["holm"] < LEVEL).sum()}. The clustering itself adds {own} to the classifier
        ({own.significance}). With missing cells the lead is {missing} over {missing.rival}
        ({missing.significance}), and with noisy labels {noisy} over the {noisy.rival}
        ({noisy.significance}). Its mass functions were
        {clean.link("no better than its probabilities")} at answering with a set of classes, or at
        noticing a class that it had never seen.
    """)


def on_cleaner_data(results: Results) -> Markdown:
    errors = results.read(f"{_TABLES}_subset").set_index("method").iloc[:, -1]
    pooled = errors[list(POOLING)]
    return _text(f"""
        Some of the evaluation data sets have many repeated rows, are generated, or are relatives of
        development data. On {errors.name}, the pooled models are level with, or a little ahead of,
        `FederatedClassifier`: their errors are {pooled.min():.1%} to {pooled.max():.1%}, against
        its {errors["federated"]:.1%}.
    """)


def _text(paragraphs: str) -> Markdown:
    """Each paragraph on one line, as Jupyter and the site treat line breaks differently."""
    lines = (" ".join(one.split()) for one in cleandoc(paragraphs).split("\n\n"))
    return Markdown("\n\n".join(lines))
