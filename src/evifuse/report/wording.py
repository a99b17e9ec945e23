"""Readers' words for the names that parameters and CSV files use."""

from __future__ import annotations

HEADINGS = {
    "dataset": "data set",
    "n_tables": "tables",
    "hidden_ratio": "hidden units / inputs",
    "e": "error, ties forgiven",
    "e_one": "error",
    "d_mean": "set size",
    "balanced_accuracy": "balanced accuracy",
    "log_loss": "log loss",
    "auc": "AUC",
    "holm": "Holm's p",
    "p": "uncorrected p",
    "corruption": "condition",
    "level": "share damaged",
}

_NAMES = HEADINGS | {
    "default": "our default",
    "credal": "CredalFusion",
    "whole table": "our default on the whole table",
    "calibrated": "our default, calibrated",
    "sum": "sum rule",
    "borda": "Borda count",
    "vote": "majority vote",
    "templates": "decision templates",
    "evidence": "theory of evidence",
    "knn": "k-NN",
    "bayes": "naive Bayes",
    "tree": "decision tree",
    "svm": "SVM",
    "evidential_knn": "evidential k-NN",
    "evidential_network": "evidential network",
    "fcm": "fuzzy c-means",
    "kmeans": "k-means",
    "mixture": "Gaussian mixture",
    "missing": "missing cells",
    "attribute_noise": "noisy cells",
    "label_noise": "noisy labels",
    "relu": "ReLU",
    "gelu": "GELU",
}
_NONE = {"clusterer": "unfused", "corruption": "clean"}
_OURS = {
    "method",
    "rival",
    "classifier",
    "clusterer",
    "corruption",
    "measure",
    "activation",
    "first",
    "second",
}


def words(name: object, kind: object = "method") -> str:
    """``kind`` is what it is a name of. A user's classes and data sets are left as they are."""
    text = f"{name:g}" if isinstance(name, float) else str(name)
    if kind not in _OURS:
        return text
    if text == "none":
        return _NONE.get(str(kind), "unfused")
    stem, bracket, rest = text.partition(" (")
    return _NAMES.get(stem, stem) + bracket + rest
