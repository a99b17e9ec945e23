"""The estimator that fuses a classifier with a clustering."""

from __future__ import annotations

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar

from evifuse.belief import MAX_CLASSES, Mass
from evifuse.credal._appriou import appriou_masses
from evifuse.credal._clustering import Clustering, Floats
from evifuse.credal._mechanisms import Mechanism2012, Mechanism2017
from evifuse.errors import InputError, unknown
from evifuse.evidential import EvidentialKNN
from evifuse.tabular import AnyClassifier, MixedInputMixin, NumericEncoder, encode_target

_PUBLISHED = {"2012": Mechanism2012, "2017": Mechanism2017}


class CredalFusion(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """Fuse any classifier with a clustering of labelled or unlabelled rows.

    Put a pipeline inside it, as the classifier: an outer ``Pipeline`` would pass
    ``X_unlabelled`` on untransformed.

    Parameters
    ----------
    classifier : classifier, default EvidentialKNN()
    mechanism : {"2017", "2012"}
    clusterer : {"fcm", "kmeans", "mixture"}
    n_clusters : int, default the number of classes
    scale : bool
        Standardise the columns for the clustering. The classifier gets them as they are.
    """

    def __init__(
        self,
        classifier: Any = None,
        *,
        mechanism: str = "2017",
        clusterer: str = "fcm",
        n_clusters: int | None = None,
        scale: bool = True,
        random_state: Any = None,
    ) -> None:
        self.classifier = classifier
        self.mechanism = mechanism
        self.clusterer = clusterer
        self.n_clusters = n_clusters
        self.scale = scale
        self.random_state = random_state

    def fit(self, X: Any, y: Any, X_unlabelled: Any = None) -> Self:
        """Fit the classifier on X, and cluster ``X_unlabelled``, or X without it."""
        if str(self.mechanism) not in _PUBLISHED:
            raise unknown("mechanism", self.mechanism, _PUBLISHED)
        table = self._fit_table(X)
        self.classes_, labels = encode_target(y, table)
        n_classes = len(self.classes_)
        if n_classes > MAX_CLASSES:
            raise InputError(f"the published mechanisms take at most {MAX_CLASSES} classes")
        n_clusters = n_classes if self.n_clusters is None else self.n_clusters
        check_scalar(n_clusters, "n_clusters", Integral, min_val=1)
        seed = check_random_state(self.random_state).randint(2**31)
        classifier = EvidentialKNN() if self.classifier is None else self.classifier
        self.classifier_ = AnyClassifier(classifier, table, labels, n_classes, seed)
        clustered = table if X_unlabelled is None else self._query_table(X_unlabelled)
        self.encoder_ = NumericEncoder(scale=self.scale).fit(clustered)
        self.mechanism_ = _PUBLISHED[str(self.mechanism)](
            appriou_masses(labels, self.classifier_.predict(table), n_classes),
            Clustering(self.encoder_.transform(clustered), self.clusterer, n_clusters, seed),
            self.classifier_.predict(clustered),
        )
        return self

    def predict_mass(self, X: Any) -> Mass:
        """The fused mass functions."""
        sources = self._sources(X)
        return replace(self.mechanism_.mass(*sources), classes=tuple(self.classes_.tolist()))

    def predict_proba(self, X: Any) -> Floats:
        """The pignistic probabilities, (n, c)."""
        sources = self._sources(X)
        return self.mechanism_.probabilities(*sources)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _sources(self, X: Any) -> tuple[Floats, NDArray[np.intp]]:
        table = self._query_table(X)
        return self.encoder_.transform(table), self.classifier_.predict(table)
