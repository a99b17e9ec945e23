"""The estimator over local tables."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, check_scalar

from evifuse.arrays import Floats, Indices, Mask
from evifuse.dispersed._agreement import check_agreement
from evifuse.dispersed._calibration import Calibration
from evifuse.dispersed._decision import ClassWeight, Decision, covering, weights_of
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._effects import column_effects
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._local import (
    Part,
    Parts,
    knowing_lookalikes,
    labelled,
    named_frames,
    positions_of,
)
from evifuse.dispersed._recipe import Recipe
from evifuse.dispersed._site import Site
from evifuse.dispersed._summary import Evidence
from evifuse.fusion import TrainedRule, learner_for
from evifuse.limits import check_limit
from evifuse.tabular import (
    Attribute,
    MixedInputMixin,
    Table,
    encode_target,
    held_out_scores,
)

_BLOCK_NUMBERS = 2**21  # in each array that is held while a block of queries is fused
_FEWEST_ROWS = 256  # of a block; each pays for matching its columns to the tables'


class DispersedClassifier(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """One model for each local table, and a fuser over their scores.

    No object is linked across tables. A table abstains on an object for which it has no
    evidence, and on a class that it has never seen.

    Parameters
    ----------
    estimator : classifier, default RidgeBayes()
        Cloned for each table. Its ``class_scores`` are fused, else its probabilities. For the
        product, these are calibrated on held-out rows, which fits it five more times.
    fuser : name, function or classifier
        "product" multiplies probabilities so that shared evidence counts once, and "auto" is
        that for probabilities and "sum" for ``class_scores``. Otherwise a rule of
        :mod:`evifuse.fusion` or "network"; a function from profiles (n, L, c) to supports
        (n, c), which gets a :class:`LocalTable` for each table if it has the parameter
        ``tables``; or a classifier of flattened profiles. ``fit`` trains such a classifier on
        held-out profiles; after ``fit_tables``, ``calibrate`` trains it.
    n_tables, table_size : int
        How ``fit`` disperses the columns; see :func:`disperse`.
    class_weight : "balanced" or mapping from a class to its weight, optional
        Weighs the decision, and leaves the probabilities alone. "balanced" divides by the class
        shares, so that a rare class is found as often as a common one.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    alignment_ : list of str
        How the tables fit together, in a sentence for each.

    Examples
    --------
    >>> a = pd.DataFrame({"fever": [37.0, 36.5, 39.0, 39.5], "class": ["ok", "ok", "flu", "flu"]})
    >>> b = pd.DataFrame({"cough": ["no", "no", "yes", "yes"], "class": ["ok", "ok", "flu", "flu"]})
    >>> model = DispersedClassifier().fit_tables([a, b], target="class")
    >>> model.predict(pd.DataFrame({"fever": [39.2], "cough": ["yes"]})).tolist()
    ['flu']
    """

    rule_: Any
    calibration_: Calibration | None

    def __init__(
        self,
        estimator: Any = None,
        *,
        fuser: Any = "auto",
        n_tables: int = 5,
        table_size: int | None = None,
        class_weight: ClassWeight = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.fuser = fuser
        self.n_tables = n_tables
        self.table_size = table_size
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, columns: Sequence[Any] | None = None) -> Self:
        """Disperse the columns of one table over local tables, and fit those.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)
        columns : list of lists, optional
            Each table's column positions, in place of a random dispersal.

        Returns
        -------
        self
        """
        table = replace(self._fit_table(X), named=True)
        classes, labels = encode_target(y, table)
        self.seed_ = check_random_state(self.random_state).randint(2**31)
        rng = np.random.default_rng(self.seed_)
        if columns is None:
            check_limit("tables", check_scalar(self.n_tables, "n_tables", Integral, min_val=1))
            columns = disperse(self.n_features_in_, self.n_tables, rng, self.table_size)
        parts = [table.select(own) for own in columns]
        parts = [part for part in parts if not np.isnan(part.values).all()] or parts
        self._fit_sites(
            {f"table_{i}": Part(part, classes[labels]) for i, part in enumerate(parts, 1)}
        )
        self.classes_ = classes
        if (learner := learner_for(self.fuser)) is not None:
            local = Recipe.of(self.estimator, self.fuser).local
            held_out = [held_out_scores(local, t, labels, classes, self.seed_) for t in parts]
            self.rule_ = TrainedRule(
                learner, np.stack(held_out, axis=1), labels, self.seed_, classes
            )
        return self

    def fit_tables(
        self,
        tables: Sequence[Any] | Mapping[str, Any],
        target: Hashable,
        *,
        accept: Collection[Hashable] | bool = (),
    ) -> Self:
        """Fit on tables with their own rows, columns and classes, aligned by name.

        Parameters
        ----------
        tables : list of data frames, or a mapping from their names
            Rows without a class are set aside, unless the local model takes ``X_unlabelled``.
        target : column name
        accept : column names, or True for all
            Tables that share no class, or whose shared column has another type or disjoint values,
            are refused, unless this names that column (``target`` for the classes).

        Returns
        -------
        self
        """
        frames = named_frames(tables)
        self.seed_ = check_random_state(self.random_state).randint(2**31)
        accepted = [accept] if isinstance(accept, str) else accept
        parts = {name: labelled(name, table, target) for name, table in frames.items()}
        self._fit_sites(
            knowing_lookalikes(parts), None if accepted is True else (target, accepted or ())
        )
        for site in self.sites_:
            site.accept(accepted)
        names = self.federation_.columns
        self._fit_table(Table(tuple(map(Attribute, names)), np.empty((0, len(names)))))
        self.classes_ = self.federation_.classes
        return self

    def calibrate(self, X: Any, y: Any) -> Self:
        """Learn from labelled objects that span the tables; they must not be training rows.

        A fuser that is a classifier is trained on them. Any other gets a correction, which
        grows with their number from 30 on. Calibrating again replaces this, and a refit
        discards it. The odd object of a class that no table has is set aside.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)

        Returns
        -------
        self
        """
        query, labels = self._known(self._query(X), y)
        self.calibration_ = None
        if (learner := learner_for(self.fuser)) is not None:
            profiles = self.decision_profiles(query)
            self.rule_ = TrainedRule(learner, profiles, labels, self.seed_, self.classes_)
        else:
            located = query.locate(replace(self.schema_, named=True))
            fitted = query.select([position for position in located if position is not None])
            prior = self.federation_.prior
            self.calibration_ = Calibration(fitted, self.predict_proba(query), labels, prior)
        return self

    def evidence(self, X: Any) -> list[Evidence]:
        """All that each table hands over about these objects.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        list, with an entry for each table
        """
        query = self._query(X)
        return [site.evidence(query) for site in self.sites_]

    def decision_profiles(self, X: Any) -> Floats:
        """Every table's scores.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n, tables, c)
            NaN where a table abstains.
        """
        evidence = self.evidence(X)
        return self.federation_.profiles(evidence)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability; under another rule than the product, its share of support.

        Parameters
        ----------
        X : table of shape (n, p)
            It may lack columns, and hold gaps and new categories.

        Returns
        -------
        ndarray of shape (n, c)
        """
        return self._decide(X).probabilities()

    def predict_set(self, X: Any, coverage: float | None = None) -> Mask:
        """Mark the classes with the highest support, ties included.

        Parameters
        ----------
        X : table of shape (n, p)
        coverage : float, optional
            Instead, mark the fewest classes that together hold this much probability.

        Returns
        -------
        ndarray of bool, of shape (n, c)
        """
        decision = self._decide(X)
        if coverage is None:
            return decision.sets(self.class_weight)
        return covering(decision.probabilities(), coverage)

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the highest weighted support; of tied ones, the most common.

        Parameters
        ----------
        X : table of shape (n, p)

        Returns
        -------
        ndarray of shape (n,)
        """
        best = self._decide(X).best(self.class_weight)
        return self.classes_[best]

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
            say the same stand in for each other. It takes one more prediction for each column.

        Returns
        -------
        DataFrame
            The ``prediction``; its ``support`` in [0, 1]; the classes it is ``tied_with``; how many
            ``tables`` spoke; each table's own favourite, ``vote:NAME``, and its score for the
            prediction, ``score:NAME``, both empty where it abstains; and ``p:CLASS``.
        """
        query = self._query(X)
        decision = self._decide(query)
        frame = decision.to_frame(self.class_weight, coverage)
        if columns:
            used = query.locate(replace(self.schema_, named=True))
            effects = column_effects(
                self.predict_proba, query, used, decision.best(self.class_weight)
            )
            frame = pd.concat([frame, effects], axis=1)
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame

    def _fit_sites(self, parts: Parts, check: tuple[Any, Any] | None = None) -> None:
        recipe = Recipe.of(self.estimator, self.fuser)
        sites = [Site(str(name), part, recipe, self.seed_) for name, part in parts.items()]
        federation = Federation([site.summary for site in sites])
        if check:
            check_agreement(federation, *check)
        weights_of(self.class_weight, federation)  # a wrong name fails now
        self.sites_, self.federation_, self.alignment_ = sites, federation, federation.alignment()
        self.rule_ = recipe.fuser if learner_for(self.fuser) is None else None
        self.calibration_ = None

    def _query(self, X: Any) -> Table:
        query = self._check_query(X, partial=True)
        if query.named and self.schema_.named:
            return query
        renamed = zip(query.attributes, self.schema_.names, strict=True)
        return Table(tuple(replace(column, name=name) for column, name in renamed), query.values)

    def _known(self, query: Table, y: Any) -> tuple[Table, Indices]:
        """The objects whose class some table has, and their class indices."""
        classes, labels = encode_target(y, query)
        positions = positions_of(classes[labels].tolist(), self.classes_.tolist())
        return query.take(positions >= 0), positions[positions >= 0]

    def _decide(self, X: Any) -> Decision:
        query = self._query(X)
        if self.rule_ is None:
            raise NotFittedError(
                "this fuser learns from labelled objects that span the tables: call calibrate(X, y)"
            )
        n_tables = len(self.sites_)
        a_row = self.n_features_in_ + n_tables * (n_tables + len(self.classes_))
        step = max(_BLOCK_NUMBERS // a_row, _FEWEST_ROWS)
        decisions = []
        for start in range(0, len(query), step):
            block = query.take(slice(start, start + step))
            decision = Decision.of(self.federation_, self.evidence(block), self.rule_)
            if self.calibration_ is not None and self.calibration_.corrects:
                corrected = self.calibration_.correct(block, decision.probabilities())
                silent = np.isnan(decision.supports).all(axis=1, keepdims=True)
                decision = replace(decision, supports=np.where(silent, np.nan, corrected))
            decisions.append(decision)
        profiles = np.concatenate([decision.profiles for decision in decisions])
        return Decision(self.federation_, profiles, np.vstack([d.supports for d in decisions]))
