"""How far to trust each partition and the classifier, judged on held-out training rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from evifuse.arrays import Floats, Labels
from evifuse.credal._partitions import PartitionEnsemble
from evifuse.threads import one_blas_thread

_CLASSIFIER_WEIGHT = 0.3
_SHRINKAGE = 4.0  # toward the starting weights
_FORGIVEN = 0.03  # added to a probability in the loss, so that a wrong label costs little


@dataclass(frozen=True)
class Discounts:
    """The exponents of the sources, and the ``reliability`` of the clustering as a whole."""

    partitions: Floats
    classifier: float
    prior: Floats
    reliability: float = 1.0

    def evidence(self, clusters: Floats, probabilities: Floats) -> Floats:
        """The fused evidence (n, c). At reliability 0 it is the classifier's alone."""
        fused = np.log(self.prior) + clusters + self.classifier * _said(probabilities, self.prior)
        alone = np.log(probabilities + 0.01)
        total = self.reliability * fused + (1 - self.reliability) * alone
        # No class is favoured over the frame by less than the clusters' weakest support.
        ignorance = self.reliability * clusters.min(axis=1) + 1
        return total - total.min(axis=1, keepdims=True) + ignorance[:, None]


def fit_weights(ensemble: PartitionEnsemble, probabilities: Floats, labels: Labels) -> Floats:
    """Minimise the held-out log loss; the classifier's weight comes last.

    The penalty is the weights' Kullback-Leibler divergence from their start, so that few
    labels move them little. They are squares of the variables, and so never negative.
    """
    labels, log_prior = labels[ensemble.checked], np.log(ensemble.prior)[:, None]
    said = _said(probabilities[ensemble.checked], ensemble.prior).T
    sources = ensemble.held_out.reshape(len(ensemble.start), -1)
    start, truth = (
        np.append(ensemble.start + 1e-12, _CLASSIFIER_WEIGHT),
        (labels, np.arange(len(labels))),
    )

    def loss(roots: Floats) -> tuple[float, Floats]:
        weights = roots**2 + 1e-12
        clusters = (weights[:-1].astype(np.float32) @ sources).reshape(said.shape)
        residual = softmax(log_prior + clusters + weights[-1] * said, axis=0)
        right, change = residual[truth], np.log(weights / start)
        residual[truth] -= 1
        residual *= right / (right + _FORGIVEN)
        slope = np.append(sources @ residual.ravel().astype(np.float32), (said * residual).sum())
        penalty = _SHRINKAGE * (weights * change - weights + start).sum()
        return penalty - np.log(right + _FORGIVEN).sum(), 2 * roots * (slope + _SHRINKAGE * change)

    return (
        minimize(loss, np.sqrt(start), jac=True, method="L-BFGS-B", options={"maxiter": 20}).x ** 2
    )


def fit_discounts(
    ensemble: PartitionEnsemble,
    held_out: Floats,
    labels: Labels,
    unlabelled: tuple[Floats, Floats] | None,
) -> Discounts:
    """From the classifier's held-out probabilities on the training rows.

    ``unlabelled`` is the ensemble's evidence at its starting weights, and the classifier's
    probabilities, on unlabelled rows. The clustering is reliable as far as it agrees, beyond
    chance, with the labels or with the classifier; that needs no further label.
    """
    with one_blas_thread():
        weights = fit_weights(ensemble, held_out, labels)
    # Discriminant axes and the weights have seen the labels, and would vouch for any clustering.
    clusters = ensemble.start.sum() * ensemble.held_out[: ensemble.n_unguided].mean(axis=0).T
    pairs = [(clusters, np.eye(len(ensemble.prior))[labels[ensemble.checked]])]
    pairs.append(unlabelled or (clusters, held_out[ensemble.checked]))
    agreement = max(_agreement(softmax(evidence, axis=1), other) for evidence, other in pairs)
    return Discounts(
        weights[:-1], float(weights[-1]), ensemble.prior, float(expit(3 * (agreement - 3)))
    )


def _said(probabilities: Floats, prior: Floats) -> Floats:
    """The classifier's evidence, discounted so that it rules no class out."""
    return np.log(0.8 * probabilities / prior + 0.2)


def _agreement(first: Floats, second: Floats) -> float:
    """The covariance of two sets of class scores, in standard errors."""
    products = ((first - first.mean(axis=0)) * (second - second.mean(axis=0))).sum(axis=1)
    return float(products.mean() * np.sqrt(len(products)) / (products.std() + 1e-12))
