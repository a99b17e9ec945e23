"""Make any classifier's probabilities honest."""

import numpy as np

from evifuse.arrays import Floats, Indices, Labels
from evifuse.local._weighing import combined, evidence, fit_weights, matching_prior

FEWEST_TO_CALIBRATE = 20
"""Fewer rows say nothing about a classifier, and many classifiers refuse their folds."""

_FIRST_WEIGHT = 1.0  # until its rows show otherwise, a classifier is taken at its word


class Calibrator:
    """A temperature and an intercept for each class, on a classifier's log probabilities."""

    def __init__(self, prior: Floats) -> None:
        self.prior = self.base = self.mean_output = prior
        self.weights = np.array([_FIRST_WEIGHT])

    def fit(self, held_out: Floats, labels: Labels, groups: Indices | None) -> None:
        """From the probabilities of rows that the classifier did not see."""
        prior, n = self.prior, len(labels)
        # A classifier that was trained with class weights has other shares than the table.
        self.mean_output = (held_out.mean(axis=0) + prior / n) / (1 + 1 / n)
        predicted = evidence(held_out, self.mean_output)[None]
        self.weights = fit_weights(predicted, labels, prior, self.weights, groups=groups)
        self.base = matching_prior(combined(predicted, self.weights, prior), prior, prior)

    def __call__(self, probabilities: Floats) -> Floats:
        return combined(evidence(probabilities, self.mean_output)[None], self.weights, self.base)
