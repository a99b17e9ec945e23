"""The estimator that fuses a classifier with a clustering."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils import check_consistent_length, check_random_state, check_scalar, column_or_1d

from evifuse.arrays import Floats, Labels
from evifuse.belief import MAX_CLASSES, Mass
from evifuse.credal._appriou import appriou_masses
from evifuse.credal._clustering import Clustering
from evifuse.credal._evidence import DiscountedFusion
from evifuse.credal._mechanisms import Mechanism2012, Mechanism2017
from evifuse.credal._partitions import PartitionEnsemble
from evifuse.decisions import (
    ClassWeight,
    DecidingClassifier,
    Decision,
    check_wrapped_weights,
    weights_of,
)
from evifuse.errors import InputError, unknown
from evifuse.evidential import EvidentialKNN
from evifuse.local import Ranges, RidgeBayes, held_out_probabilities, with_people
from evifuse.tabular import (
    AnyClassifier,
    NumericEncoder,
    Table,
    as_probabilities,
    encode_target,
)
from evifuse.threads import one_blas_thread

_MARGIN = 0.1  # of a range, by which a query may lie outside it for the classifier
_PUBLISHED = {"2012": Mechanism2012, "2017": Mechanism2017}


class CredalFusion(DecidingClassifier):
    """Fuse any classifier with a clustering of labelled and unlabelled rows.

    By default the clustering is an ensemble of random partitions. Their masses come from the
    training labels. The classifier and the clustering are each discounted by how they do on
    held-out rows, so a classifier other than the default is fitted six times. The unlabelled rows
    then get classes, which their clusters pass on to their neighbours. The labelled rows should be
    a random sample that has every class. Far from the training rows, the mass goes to the frame;
    ``explain`` shows that mass as ``ignorance``. This works for any number of classes; the
    published mechanisms take at most 20, and their time doubles with each.

    It scales and encodes for its clustering itself. Put a pipeline inside it, as the
    classifier: an outer ``Pipeline`` would pass ``X_unlabelled`` on untransformed.

    Parameters
    ----------
    classifier : classifier
        By default ``RidgeBayes()``; for the published mechanisms, ``EvidentialKNN()``.
    mechanism : {"partitions", "2017", "2012"}
    clusterer : {"fcm", "kmeans", "mixture"}
        For the published mechanisms; "fcm" by default.
    n_clusters : int
        For the published mechanisms, one a class by default. For "partitions", a ceiling.
    n_partitions : int
        The time grows with them.
    unlabelled : label, None or "auto"
        What marks a row of ``X`` without a label, beside a missing one. "auto" is None, but
        refuses -1 beside two classes or more: scikit-learn marks such rows so.
    class_weight : "balanced" or mapping from a class to its weight, optional
        Weighs the decision, and leaves the probabilities alone.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    discounts_ : Discounts
        With "partitions", the exponents of the ``classifier`` and the ``clustering``.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> X, y, X_new = [[0], [1], [8], [9]], ["a", "a", "b", "b"], [[2], [7]]
    >>> CredalFusion(GaussianNB(), random_state=0).fit(X, y, X_new).predict(X_new).tolist()
    ['a', 'b']
    """

    def __init__(
        self,
        classifier: Any = None,
        *,
        mechanism: str = "partitions",
        clusterer: str | None = None,
        n_clusters: int | None = None,
        n_partitions: int = 400,
        unlabelled: Any = "auto",
        class_weight: ClassWeight = None,
        random_state: Any = None,
    ) -> None:
        self.classifier = classifier
        self.mechanism = mechanism
        self.clusterer = clusterer
        self.n_clusters = n_clusters
        self.n_partitions = n_partitions
        self.unlabelled = unlabelled
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, X_unlabelled: Any = None, groups: Any = None) -> Self:
        """Fit the classifier on X. The clustering also sees ``X_unlabelled``.

        The published mechanisms cluster ``X_unlabelled`` alone, or X without it.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)
        X_unlabelled : table of shape (m, p), optional
        groups : array of shape (n,), optional
            Whom each row of X is of; a person's rows are held out together. Without it, a column
            whose equal rows are near-duplicates tells that.

        Returns
        -------
        self
        """
        published = str(self.mechanism) in _PUBLISHED
        if not published and self.mechanism != "partitions":
            raise unknown("mechanism", self.mechanism, ["partitions", *_PUBLISHED])
        if not published and self.clusterer is not None:
            raise InputError('a clusterer belongs to mechanism="2017" or "2012"; name one')
        if self.n_clusters is not None:
            check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        check_scalar(self.n_partitions, "n_partitions", Integral, min_val=1)
        table, y, unlabelled = self._apart(with_people(self._fit_table(X), groups), y, X_unlabelled)
        self.classes_, labels = encode_target(y, table)
        if published and len(self.classes_) > MAX_CLASSES:
            raise InputError(f"the published mechanisms take at most {MAX_CLASSES} classes")
        self.prior_ = np.bincount(labels) / len(labels)
        weights_of(self.class_weight, self.classes_, self.prior_)  # a wrong name fails now
        check_wrapped_weights(self.classifier, self.classes_, is_calibrated=not published)
        self.ranges_ = Ranges(table)
        seed = check_random_state(self.random_state).randint(2**31)
        classifier = self.classifier
        if classifier is None:
            # The published mechanisms judge it on its own training rows, which trees know by heart.
            classifier = EvidentialKNN() if published else RidgeBayes()
        self.classifier_ = AnyClassifier(classifier, table, labels, self.classes_, seed)
        self.published_ = None
        if published:
            self._fit_published(table, labels, unlabelled or table, seed)
        else:
            self._fit_partitions(classifier, table, labels, unlabelled, seed)
        return self

    def predict_mass(self, X: Any) -> Mass:
        """The fused mass functions.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        Mass
        """
        table = self._query_table(X)
        if self.published_:
            fused = self.published_.mass(*self._published_sources(table))
            return replace(fused, classes=tuple(self.classes_.tolist()))
        return Mass.from_singletons(self._masses(table)[0], self.classes_.tolist())

    def _query(self, X: Any) -> Table:
        return self._query_table(X)

    def _decide(self, query: Table) -> Decision:
        about = self.schema_.names, self.ranges_.places(query)
        if self.published_:
            predicted = self.published_.probabilities(*self._published_sources(query))
            settled = np.eye(len(self.classes_))[predicted.argmax(axis=1)]
            return Decision(self.classes_, self.prior_, predicted, *about, preferred=settled)
        masses, fused, sources = self._masses(query)
        pignistic = masses[:, :-1] + masses[:, -1:] / len(self.classes_)
        facts = {"ignorance": masses[:, -1]}
        return Decision(self.classes_, self.prior_, pignistic, *about, sources, facts, fused)

    def _masses(self, table: Table) -> tuple[Floats, Floats, dict[str, Floats]]:
        """Also the probabilities before the discount for distance, and each source's own."""
        predicted = self._classify(table)
        fused, of_clusters = self.fusion_.fused(table, predicted)
        masses = self.fusion_.masses(self.ranges_.clipped(table, np.inf), fused)
        return masses, fused, {"classifier": predicted, "clustering": of_clusters}

    def _classify(self, table: Table) -> Floats:
        return as_probabilities(self.classifier_.scores(self.ranges_.clipped(table, _MARGIN)))

    def _apart(self, table: Table, y: Any, X_unlabelled: Any) -> tuple[Table, Any, Table | None]:
        """The labelled rows, their labels, and all the rows without one."""
        given = None if X_unlabelled is None else self._query_table(X_unlabelled)
        if y is None:
            return table, y, given
        y = column_or_1d(np.array(y, object) if isinstance(y, list) else np.asarray(y), warn=True)
        check_consistent_length(table.values, y)
        absent = pd.isna(y)
        classes = pd.unique(y[~absent]).tolist()
        if self.unlabelled != "auto":
            absent[~absent] = y[~absent] == self.unlabelled
        elif -1 in classes and len(classes) > 2 and -2 not in classes:
            raise InputError(
                "y has -1 beside other classes: pass unlabelled=-1 if that marks the rows "
                "without a label, or unlabelled=None if it is a class"
            )
        if absent.all():
            raise InputError("y contains NaN or the unlabelled mark only, and no class")
        if not absent.any():
            return table, y, given
        rows = [table.values[absent], *([] if given is None else [given.values])]
        return table.take(~absent), y[~absent], replace(table, values=np.vstack(rows), groups=None)

    def _fit_partitions(
        self, classifier: Any, table: Table, labels: Labels, unlabelled: Table | None, seed: int
    ) -> None:
        checked, held_out = held_out_probabilities(
            self.classifier_, classifier, table, labels, seed
        )
        with one_blas_thread():
            ensemble = PartitionEnsemble(
                table,
                labels,
                checked,
                unlabelled,
                np.random.default_rng(seed),
                n_partitions=self.n_partitions,
                most_clusters=self.n_clusters,
            )
            self.fusion_ = DiscountedFusion(ensemble, table, labels, checked, held_out)
            if unlabelled:
                self.fusion_.learn_from_unlabelled(table, labels, unlabelled, self._classify)
        self.discounts_ = self.fusion_.discounts

    def _fit_published(self, table: Table, labels: Labels, clustered: Table, seed: int) -> None:
        n_classes = len(self.classes_)
        self.encoder_ = NumericEncoder(scale=True).fit(clustered)
        points, predicted = self._published_sources(clustered)
        self.published_ = _PUBLISHED[str(self.mechanism)](
            appriou_masses(labels, self.classifier_.predict(table), n_classes),
            Clustering(points, self.clusterer or "fcm", self.n_clusters or n_classes, seed),
            predicted,
        )

    def _published_sources(self, table: Table) -> tuple[Floats, Labels]:
        return self.encoder_.transform(table), self.classifier_.predict(table)
