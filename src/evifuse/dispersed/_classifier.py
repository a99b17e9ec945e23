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
from evifuse.dispersed._decision import Decision
from evifuse.dispersed._dispersal import disperse
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._local import knowing_lookalikes, labelled, named_frames
from evifuse.dispersed._site import Site
from evifuse.dispersed._summary import Evidence
from evifuse.errors import InputError, listing, unknown
from evifuse.fusion import FUSERS, TEMPLATE_RULES, TrainedRule, learner_for
from evifuse.limits import check_limit
from evifuse.local import RidgeBayes
from evifuse.tabular import (
    Attribute,
    MixedInputMixin,
    Table,
    encode_target,
    fold,
    held_out_scores,
    matcher,
)

_BLOCK_NUMBERS = 2**21  # in each array that is held while a block of queries is fused
_FEWEST_ROWS = 256  # of a block; each pays for matching its columns to the tables'
_LEAST_KNOWN = 0.8  # of calibration objects; below it, their classes are coded otherwise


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
        (n, c); or a classifier of flattened profiles. ``fit`` trains such a classifier on
        held-out profiles; after ``fit_tables``, ``calibrate`` trains it.
    n_tables, table_size : int
        How ``fit`` disperses the columns; see :func:`disperse`.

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
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.fuser = fuser
        self.n_tables = n_tables
        self.table_size = table_size
        self.random_state = random_state

    def fit(self, X: Any, y: Any, columns: Sequence[Any] | None = None) -> Self:
        """Disperse the columns of one table over local tables, and fit those.

        ``columns`` lists each table's column positions, in place of a random dispersal.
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
        self._fit_sites({f"table_{i}": (part, classes[labels]) for i, part in enumerate(parts, 1)})
        self.classes_ = classes
        if (learner := learner_for(self.fuser)) is not None:
            local = self._local_model()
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

        Rows without a class are set aside. A mapping gives the tables names, and
        ``alignment_`` says how they fit together. Tables that share no class, or whose shared
        column has another type or disjoint values, are refused, unless ``accept`` names that
        column (``target`` for the classes) or is True.
        """
        frames = named_frames(tables)
        self.seed_ = check_random_state(self.random_state).randint(2**31)
        accepted = [accept] if isinstance(accept, str) else accept
        parts = {name: labelled(name, table, target) for name, table in frames.items()}
        self._fit_sites(
            knowing_lookalikes(parts), None if accepted is True else (target, accepted or ())
        )
        keys = None if accepted is True else set(map(fold, accepted or ()))
        for site in self.sites_:
            site.lenient = {n for n in site.schema.names if keys is None or fold(n) in keys}
        names = self.federation_.columns
        self._fit_table(Table(tuple(map(Attribute, names)), np.empty((0, len(names)))))
        self.classes_ = self.federation_.classes
        return self

    def calibrate(self, X: Any, y: Any) -> Self:
        """Learn from labelled objects that span the tables; they must not be training rows.

        A fuser that is a classifier is trained on them. Any other gets a correction, which
        grows with their number from 30 on. Calibrating again replaces this, and a refit
        discards it. The odd object of a class that no table has is set aside.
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
        """All that each table hands over about these objects."""
        query = self._query(X)
        return [site.evidence(query) for site in self.sites_]

    def decision_profiles(self, X: Any) -> Floats:
        """Every table's scores, (n, L, c); NaN where a table abstains."""
        evidence = self.evidence(X)
        return self.federation_.profiles(evidence)

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities (n, c); under another rule than the product, the supports' shares."""
        return self._decide(X).probabilities()

    def predict_set(self, X: Any) -> Mask:
        """The classes with the highest support, (n, c), ties included."""
        return self._decide(X).sets()

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the highest support; of tied ones, the most common."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, X: Any) -> pd.DataFrame:
        """Each decision with its grounds.

        The columns are ``prediction``; its ``support`` in [0, 1]; the classes it is
        ``tied_with``; how many ``tables`` spoke; and for each table its own favourite,
        ``vote:NAME``, and its score for the prediction, ``score:NAME``. Both are empty where
        the table abstains.
        """
        frame = self._decide(X).to_frame()
        return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame

    def _local_model(self) -> Any:
        return RidgeBayes() if self.estimator is None else self.estimator

    def _fit_sites(
        self, tables: Mapping[str, tuple[Table, Any]], check: tuple[Any, Any] | None = None
    ) -> None:
        names = ["auto", "product", *FUSERS]
        if not (self.fuser in names or callable(self.fuser) or hasattr(self.fuser, "fit")):
            raise unknown("fuser", self.fuser, names)
        templates = isinstance(self.fuser, str) and self.fuser in TEMPLATE_RULES
        local = self._local_model()
        product = self.fuser in ("auto", "product") and not hasattr(local, "class_scores")
        if self.fuser == "product" and not product:
            raise InputError("the product needs probabilities, but this estimator has class_scores")
        sites = [
            Site(str(name), table, y, local, self.seed_, product=product, templates=templates)
            for name, (table, y) in tables.items()
        ]
        federation = Federation([site.summary for site in sites])
        if check:
            check_agreement(federation, *check)
        self.sites_, self.federation_, self.alignment_ = sites, federation, federation.alignment()
        self.rule_ = self.fuser if learner_for(self.fuser) is None else None
        if self.fuser == "auto":
            self.rule_ = "product" if product else "sum"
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
        found = map(matcher(self.classes_.tolist()), classes.tolist())
        positions = np.array([-1 if position is None else position for position in found])
        known = positions[labels] >= 0
        if known.mean() < _LEAST_KNOWN:
            raise InputError(f"no table has seen the classes {listing(classes[positions < 0])}")
        return query.take(known), positions[labels][known]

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
