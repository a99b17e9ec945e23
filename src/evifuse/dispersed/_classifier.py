"""The estimator over local tables."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, check_scalar

from evifuse.arrays import Floats, Indices
from evifuse.decisions import (
    ClassWeight,
    DecidingClassifier,
    Decision,
    check_wrapped_weights,
    weights_of,
)
from evifuse.dispersed._calibration import Calibration
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._evidence import Evidence, profiles_of
from evifuse.dispersed._fusing import decide
from evifuse.dispersed._recipe import Recipe
from evifuse.dispersed._site import Site
from evifuse.fusion import TrainedRule, learner_for
from evifuse.limits import check_limit
from evifuse.local import with_people
from evifuse.sites import Federation, Part, check_agreement, local_parts, positions_of
from evifuse.tabular import (
    Attribute,
    Table,
    encode_target,
    held_out_scores,
)
from evifuse.threads import one_blas_thread


class DispersedClassifier(DecidingClassifier):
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
        Seeds the dispersal and the local models.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
    alignment_ : list of str
        How the tables fit together, in a sentence for each.

    Examples
    --------
    >>> import pandas as pd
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

    def fit(self, X: Any, y: Any, columns: Sequence[Any] | None = None, groups: Any = None) -> Self:
        """Disperse the columns of one table over local tables, and fit those.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)
        columns : list of lists, optional
            Each table's column positions, in place of a random dispersal.
        groups : array of shape (n,), optional
            Whom each row is of. The local models are weighed on held-out people, so that a
            patient's other visits do not make them too sure. Without it, a column whose equal
            rows are near-duplicates tells that.

        Returns
        -------
        self
        """
        table = with_people(replace(self._fit_table(X), named=True), groups)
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
            local = Recipe.of(self.estimator, self.fuser, self.random_state).local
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
        groups: Any = None,
    ) -> Self:
        """Fit on tables with their own rows, columns and classes, aligned by name.

        Parameters
        ----------
        tables : list of data frames, or a mapping from their names
            Rows without a class are set aside, unless the local model takes ``X_unlabelled``.
        target : column name
        accept : column names, or True for all
            Tables that seem to have other units, types or codes are refused, unless this names
            that column (``target`` for the classes).
        groups : column name, or an array for each table, optional
            Whom each row is of, as in :meth:`fit`. A column of that name is no attribute.

        Returns
        -------
        self
        """
        parts = local_parts(tables, target, groups)
        self.seed_ = check_random_state(self.random_state).randint(2**31)
        accepted = [accept] if isinstance(accept, str) else accept
        self._fit_sites(parts, None if accepted is True else (target, accepted or ()))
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
        return profiles_of(self.federation_, evidence)

    def _fit_sites(self, parts: dict[str, Part], check: tuple[Any, Any] | None = None) -> None:
        recipe = Recipe.of(self.estimator, self.fuser, self.random_state)
        with one_blas_thread():
            sites = [
                Site(name, part, recipe, self.seed_, is_alone=len(parts) == 1)
                for name, part in parts.items()
            ]
        federation = Federation([site.summary for site in sites])
        if check:
            check_agreement(federation, *check, labels=False)
        # A wrong name fails now, and not at the first prediction.
        weights_of(self.class_weight, federation.classes, federation.prior)
        check_wrapped_weights(recipe.local, federation.classes, is_calibrated=recipe.is_product)
        self.sites_, self.federation_, self.alignment_ = sites, federation, federation.alignment()
        self.rule_ = recipe.fuser if learner_for(self.fuser) is None else None
        self.calibration_ = None

    def _known(self, query: Table, y: Any) -> tuple[Table, Indices]:
        """The objects whose class some table has, and their class indices."""
        classes, labels = encode_target(y, query)
        positions = positions_of(classes[labels].tolist(), self.classes_.tolist())
        return query.take(positions >= 0), positions[positions >= 0]

    def _numbers_a_row(self) -> int:
        return self.n_features_in_ + len(self.sites_) * len(self.classes_)

    def _decide(self, query: Table) -> Decision:
        if self.rule_ is None:
            raise NotFittedError(
                "this fuser learns from labelled objects that span the tables: call calibrate(X, y)"
            )
        with one_blas_thread():
            decision = decide(self.federation_, self.evidence(query), self.rule_)
        if self.calibration_ is None or not self.calibration_.corrects:
            return decision
        corrected = self.calibration_.correct(query, decision.probabilities())
        silent = np.isnan(decision.supports).all(axis=1, keepdims=True)
        return replace(decision, supports=np.where(silent, np.nan, corrected))
