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
        "calibrated": "DispersedClassifier, calibrated",
        "our models, summed": "RidgeBayes with the sum rule",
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
    colours={"calibrated": "#8877DD", "hidden_ratio": w.VERMILION},
)
