"""What each method and layout is, for a reader who has only the page or the report."""

from collections.abc import Iterable, Mapping

import pandas as pd

from evifuse.evaluation import label_rivals as labels
from evifuse.evaluation import table_rivals as tables
from evifuse.report.output import Shown
from evifuse.report.tables import View
from evifuse.report.wording import Vocabulary

_ON_KNN = "Each table scores the classes by its most similar rows (k-NN)."
_POOLED = "It needs the rows of all the tables in one place."
_METHODS = {
    "default": "evifuse's default. Each table fits its own model, and their predictions are "
    "combined. No rows are shared.",
    "federated": "evifuse builds one model from sums over each table, and adapts it to each real "
    "site. No rows are shared.",
    "credal": "evifuse combines a classifier with a clustering, which also learns from the rows "
    "without a class.",
    "sum": f"{_ON_KNN} The class with the highest total wins.",
    "borda": f"{_ON_KNN} The class with the best total of ranks wins.",
    "vote": f"{_ON_KNN} The class that most tables favour wins.",
    "templates": f"{_ON_KNN} The class whose typical scores are nearest wins.",
    "evidence": f"{_ON_KNN} Dempster's rule combines how typical they are of each class.",
    "network": f"{_ON_KNN} A neural network learns to combine the scores.",
    tables.VOTE: "Each table fits extra trees, a kind of random forest. Their probabilities are "
    "averaged by the tables' sizes. No rows are shared.",
    tables.FEDERATED_LOGISTIC: "One logistic regression with an intercept for each table, as "
    "summing the tables' gradients would give it. A missing cell gets its column's mean.",
    tables.ALONE: "Each table uses only its own model, RidgeBayes, as if it had not joined.",
    tables.BEST_TABLE: "Only the table that predicts its own rows best is used.",
    tables.MAJORITY: "It always answers with the most common class.",
    tables.POOLED: f"Extra trees, a kind of random forest. {_POOLED}",
    tables.POOLED_LOGISTIC: f"A logistic regression. {_POOLED}",
    tables.POOLED_BOOSTING: f"Histogram gradient boosting, tuned on development data. {_POOLED}",
    tables.POOLED_OWN: f"evifuse's model for a single table. {_POOLED}",
    tables.BOOSTING_WITH_SITE: f"Gradient boosting, with the site as a column. {_POOLED}",
    tables.OWN_WITH_SITE: f"evifuse's model for one table, with the site as a column. {_POOLED}",
    labels.FUSED: "evifuse combines a classifier with a clustering of all the rows.",
    labels.OWN_CLASSIFIER: "The classifier of CredalFusion, without the clustering.",
    labels.FOREST: "scikit-learn's, on the labelled rows.",
    "extra trees": "scikit-learn's, on the labelled rows.",
    labels.IMPUTED: "Extra trees with calibrated probabilities, after k-NN imputation of the "
    "missing cells from all the rows.",
    "boosting": "scikit-learn's histogram gradient boosting, with leaves of 5 rows or more.",
    "tuned SVM": "The best of 16 settings in a 3-fold cross-validation. It gives no probabilities.",
    "self-trained extra trees": "In four rounds, the trees label the rows that they are sure of.",
    "label spreading": "Labels spread from each row to its 10 nearest neighbours.",
}
_LAYOUTS = {
    "paper": "Every table has all the rows, and a few of the columns, as in the 2021 paper.",
    "apart": "Each table has its own rows, and a few of the columns.",
    "overlap": "Each table has its own rows, and 60% of the columns.",
    "skewed": "Each table has its own rows, and all the columns. The classes are shared out "
    "unevenly, so a table may lack some.",
    "shifted": "Each table has 80% of the columns, and the rows of one k-means cluster, so the "
    "populations differ. A tenth of the rows go to a random table.",
    "overlap_20": "As “overlap”, with 20 tables.",
    "skewed_20": "As “skewed”, with 20 tables.",
    "sites": "The data's own sites are the tables, and each is tested on its own rows.",
}


def of_methods(names: Iterable[str], words: Vocabulary, further: Mapping[str, str] = {}) -> Shown:
    """A user's own method may have the label of a built-in one, but then ``words`` keeps it."""
    known = _METHODS | dict(further)
    described = {
        name: "Your own." if words.names.get(name) == name else known.get(name, "Built in.")
        for name in names
    }
    return _table(described, "method").html("The methods.", words)


def of_layouts(names: Iterable[str]) -> Shown:
    return _table({name: _LAYOUTS[name] for name in names}, "layout").html("The layouts.")


def _table(described: Mapping[str, str], kind: str) -> View:
    return View(pd.Series(described, name="what it is").rename_axis(kind).to_frame())
