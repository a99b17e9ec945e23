"""What evifuse's classifiers of one table share: scikit-learn's interface, on any frame."""

from typing import Any, Self

from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from evifuse.arrays import Floats, Labels
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin, encode_target


class TableClassifier(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """A subclass computes on tables and class positions, in ``_fit`` and ``_probabilities``."""

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on labelled rows.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)

        Returns
        -------
        self
        """
        table = self._fit_table(X)
        self.classes_, labels = encode_target(y, table)
        self._fit(table, labels)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n, c)
        """
        return self._probabilities(self._query_table(X))

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n,)
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _fit(self, table: Table, labels: Labels) -> None:
        raise NotImplementedError

    def _probabilities(self, table: Table) -> Floats:
        raise NotImplementedError
