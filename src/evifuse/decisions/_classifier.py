"""The answers that every fusion gives: probabilities, classes, sets and explanations."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin

from evifuse.arrays import Floats, Mask
from evifuse.decisions._class_weights import ClassWeight
from evifuse.decisions._decision import Decision
from evifuse.decisions._effects import column_effects
from evifuse.errors import listing
from evifuse.limits import check_limit
from evifuse.local import CODE
from evifuse.tabular import MixedInputMixin, Table

_BLOCK_NUMBERS = 1_600_000  # in each array that is held while a block of queries is decided
_FEWEST_ROWS = 256  # of a block; each pays for matching its columns to the tables'


class DecidingClassifier(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """A subclass gives the ``Decision`` on a block of queries, in ``_decide``."""

    class_weight: ClassWeight
    classes_: NDArray[Any]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability; under a rule on similarities, its share of the support.

        Parameters
        ----------
        X : table of shape (n, p)
            It may hold missing values and new categories. A number beyond the training range
            counts as if it lay near its end, and an evident code such as 9999 as missing.

        Returns
        -------
        ndarray of shape (n, c)
        """
        return self._answers(X, Decision.probabilities)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the highest weighted support; of tied ones, the most common.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n,)
        """
        best = self._answers(X, lambda decision: decision.best(self.class_weight))
        return self.classes_[best]

    def predict_set(self, X: Any, coverage: float | None = None) -> Mask:
        """Mark the classes with the highest support, ties included.

        Parameters
        ----------
        X : table of shape (n, p)
        coverage : float, optional
            Instead, mark the fewest classes that together hold this much probability. With a
            ``class_weight``, more are marked, so that each class is covered that often.

        Returns
        -------
        ndarray of bool, of shape (n, c)
        """
        return self._answers(X, lambda decision: decision.sets(self.class_weight, coverage))

    def explain(
        self, X: Any, *, coverage: float | None = None, columns: bool = False
    ) -> pd.DataFrame:
        """Each decision with its grounds.

        Parameters
        ----------
        X : table of shape (n, p)
        coverage : float, optional
            Adds ``set``: the classes of :meth:`predict_set`, joined by a bar.
        columns : bool
            Adds ``effect:COLUMN``, by how much the prediction's probability falls when that value
            is withheld, and ``moved_by``, the three with the largest, either way. Columns that
            say the same stand in for each other. It takes one more prediction for each column,
            and at most 1,000 columns.

        Returns
        -------
        DataFrame
            The ``prediction``; its ``support`` in [0, 1]; the classes it is ``tied_with``; the
            columns whose value lies ``outside`` the training range, or is a code that was
            ``taken_as_missing``; each source's own favourite, ``vote:NAME``, and its score for the
            prediction, ``score:NAME``, both empty where it abstains; and ``p:CLASS``.
        """
        query = self._query(X)
        used = [j for j in query.locate(replace(self.schema_, named=True)) if j is not None]
        check_limit("columns to explain", len(used) * columns)
        frames = []
        for block in self._blocks(query):
            decision = self._decide(block)
            frames.append(decision.to_frame(self.class_weight, coverage))
            if columns:
                best = decision.best(self.class_weight)
                frames[-1] = frames[-1].join(column_effects(self._probabilities, block, used, best))
        frame = pd.concat(frames, ignore_index=True)
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame

    def _decide(self, query: Table) -> Decision:
        raise NotImplementedError

    def _numbers_a_row(self) -> int:
        """About how many the largest array holds for each query."""
        return self.n_features_in_ + len(self.classes_)

    def _query(self, X: Any) -> Table:
        """It may lack columns. If it or the training data had no names, they go by position."""
        query = self._check_query(X, partial=True)
        if query.named and self.schema_.named:
            return query
        renamed = zip(query.attributes, self.schema_.names, strict=True)
        return Table(tuple(replace(column, name=name) for column, name in renamed), query.values)

    def _blocks(self, query: Table) -> Iterator[Table]:
        step = max(_BLOCK_NUMBERS // self._numbers_a_row(), _FEWEST_ROWS)
        return (query.take(slice(start, start + step)) for start in range(0, len(query), step))

    def _probabilities(self, query: Table) -> Floats:
        return np.vstack([self._decide(block).probabilities() for block in self._blocks(query)])

    def _answers(self, X: Any, answer: Callable[[Decision], Any]) -> Any:
        query, answers, start = self._query(X), None, 0
        coded: dict[object, None] = {}
        for decision in map(self._decide, self._blocks(query)):
            own = answer(decision)
            if answers is None:
                answers = np.empty((len(query), *own.shape[1:]), own.dtype)
            answers[start : start + len(own)] = own
            start += len(own)
            has_code = (decision.places == CODE).any(axis=0)
            coded |= dict.fromkeys(decision.columns[j] for j in has_code.nonzero()[0].tolist())
        if coded:
            message = f"codes such as 9999 in {listing(coded)} were taken as missing values"
            warnings.warn(message, stacklevel=3)
        return answers
