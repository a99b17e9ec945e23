"""A density for each class: Student's t, whose tails forgive an outlier."""

import numpy as np
from scipy.linalg.lapack import dtrtri

from evifuse.arrays import Floats, Labels
from evifuse.local._covariance import class_means

_DEGREES = 8  # tails well above a Gaussian's, with a variance that is still steady
_PRIOR_ROWS = 3  # beyond one a column; so a class of one object gets the pooled covariance
_FLOOR = 1e-3  # of variances of about 1; one-hot columns are collinear


class ClassDensities:
    """Each class's covariance is shrunk to the pooled one, and that one to its diagonal."""

    def __init__(self, points: Floats, labels: Labels, n_classes: int) -> None:
        n_rows, size = points.shape
        self.means = class_means(points, labels, n_classes)
        residuals = points - self.means[labels]
        pooled = residuals.T @ residuals / n_rows
        # With few rows for their columns, correlations are mostly noise, and variances partly.
        shrinkage = (size / (size + n_rows)) ** 2
        variances = (pooled.diagonal() + pooled.diagonal().mean()) / 2
        pooled = (1 - shrinkage) * pooled + np.diag(shrinkage * variances + _FLOOR)
        prior = _PRIOR_ROWS + size
        members = (residuals[labels == label] for label in range(n_classes))
        covariances = [(own.T @ own + prior * pooled) / (len(own) + prior) for own in members]
        roots = np.linalg.cholesky(covariances)
        self.log_scales = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
        self.whitenings = [dtrtri(root, lower=True)[0].T for root in roots]

    def log_densities(self, points: Floats) -> Floats:
        """(n, c), up to a constant."""
        squared = np.empty((len(points), len(self.means)))
        for label, (mean, whitening) in enumerate(zip(self.means, self.whitenings, strict=True)):
            offsets = (points - mean) @ whitening
            squared[:, label] = np.einsum("ij,ij->i", offsets, offsets)
        return -self.log_scales - (_DEGREES + points.shape[1]) / 2 * np.log1p(squared / _DEGREES)
