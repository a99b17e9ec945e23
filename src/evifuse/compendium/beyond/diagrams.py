"""One picture of each of our three methods."""

from itertools import pairwise

from matplotlib.figure import Figure

from evifuse.report.diagrams import Box, flow
from evifuse.report.wording import BLUE, GREY, ORANGE, VERMILION

Diagram = tuple[str, Figure, str]
"""A file name, the figure and its caption."""


def dispersed_classifier() -> Diagram:
    boxes: dict[str, Box] = {
        "row": (0.45, 2, "new\nrow", GREY),
        "rule": (7.7, 2, "weighted\nproduct of\nthe tables'\npredictions", VERMILION),
        "result": (9.65, 2, "class\nprobabilities", GREY),
    }
    arrows = [("rule", "result")]
    for name, y in (("1", 3.1), ("2", 2), ("3", 0.9)):
        boxes[f"model {name}"] = (2.4, y, f"table {name}'s own\nRidgeBayes", BLUE)
        boxes[f"output {name}"] = (5.05, y, "class probabilities,\noutlier score", ORANGE)
        arrows += pairwise(["row", f"model {name}", f"output {name}", "rule"])
    caption = (
        "DispersedClassifier. Each table fits a model of its own rows and columns. The "
        "predictions for a new row are multiplied, with less weight on a table that is small, "
        "repeats other tables' columns, or has no rows like the new one."
    )
    return (
        "dispersed_classifier",
        flow(boxes, arrows, {3.7: "Each table on its own", 8.6: "Fusion"}),
        caption,
    )


def federated_classifier() -> Diagram:
    boxes: dict[str, Box] = {
        "describe": (1.2, 2.9, "each site sends\nits columns' means\nand deviations", BLUE),
        "scale": (2.2, 1, "the coordinator\nfixes one scale", ORANGE),
        "moments": (4, 2.9, "each site sends\nits class means\nand covariances", BLUE),
        "features": (5, 1, "the coordinator draws\nrandom features", ORANGE),
        "sums": (6.8, 2.9, "each site sends\nsums of products\nof the features", BLUE),
        "ridges": (7.9, 1, "the coordinator fits\nridge regressions", ORANGE),
        "adapt": (9.5, 2.9, "each site adapts\nthe joint model\nto its own rows", VERMILION),
    }
    headings = {1.2: "Round 1", 4: "Round 2", 6.8: "Round 3", 9.5: "Afterwards"}
    caption = (
        "FederatedClassifier. In three rounds the sites send sums over their rows, and the "
        "coordinator turns the totals into one model. No row leaves its site."
    )
    return "federated_classifier", flow(boxes, list(pairwise(boxes)), headings), caption


def credal_fusion() -> Diagram:
    boxes: dict[str, Box] = {
        "labelled": (0.7, 3, "few\nlabelled\nrows", GREY),
        "unlabelled": (0.7, 1, "many\nunlabelled\nrows", GREY),
        "classifier": (3, 3, "classifier", BLUE),
        "clusterings": (3, 1, "400 random\nclusterings", ORANGE),
        "first": (
            5.3,
            2.6,
            "weighted product\nof the classifier\nand the labels in\nthe row's clusters",
            VERMILION,
        ),
        "smoothed": (
            7.7,
            1.2,
            "smoothed by the\npredicted classes\nof all the rows\nin its clusters",
            VERMILION,
        ),
        "result": (9.6, 2.8, "probabilities\nand a mass\nfunction", GREY),
    }
    paths = [
        ("labelled", "classifier", "first", "smoothed", "result"),
        ("unlabelled", "clusterings", "first"),
        ("labelled", "clusterings", "smoothed"),
    ]
    arrows = [pair for path in paths for pair in pairwise(path)]
    caption = (
        "CredalFusion. A classifier and many random clusterings each give evidence on a new row's "
        "class. The unlabelled rows shape the clusters, and then get classes of their own, which "
        "smooth the result."
    )
    return "credal_fusion", flow(boxes, arrows, {3: "Two sources", 6.5: "Fusion"}), caption
