"""What the notebooks call the papers' measures and methods, and their colours."""

from evifuse.evaluation import wording
from evifuse.report import wording as w

words = wording.words | w.Vocabulary(
    headings={
        "hidden_ratio": "hidden units / inputs",
        "e": "error, ties forgiven",
        "e_one": "error",
        "d_mean": "set size",
    },
    names={
        "whole table": "our default on the whole table",
        "calibrated": "our default, calibrated",
        "knn": "k-NN",
        "bayes": "naive Bayes",
        "tree": "decision tree",
        "svm": "SVM",
        "evidential_knn": "evidential k-NN",
        "evidential_network": "evidential network",
        "fcm": "fuzzy c-means",
        "kmeans": "k-means",
        "mixture": "Gaussian mixture",
        "none": "unfused",
        "corruption:none": "clean",
        "relu": "ReLU",
        "gelu": "GELU",
    },
    kinds=("classifier", "clusterer", "activation"),
    colours={"whole table": w.INDIGO, "calibrated": "#8877DD", "hidden_ratio": w.VERMILION},
)
