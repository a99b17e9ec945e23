"""The estimator, which runs the three rounds in memory."""

import copy
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from evifuse.decisions import ClassWeight, DecidingClassifier, Decision, weights_of
from evifuse.federated._adaptation import Adaptation
from evifuse.federated._audit import audit
from evifuse.federated._description import describe
from evifuse.federated._features import Features
from evifuse.federated._moments import gaussians, moment_sums
from evifuse.federated._records import added
from evifuse.federated._ridges import JointModel, gram_sums
from evifuse.local import with_people
from evifuse.sites import Part, local_parts
from evifuse.tabular import Attribute, Table, encode_target, fold, unify
from evifuse.threads import one_blas_thread


class FederatedClassifier(DecidingClassifier):
    """One model from the sums of several tables, which may differ in columns and classes.

    Each table gives only sums over its rows, in three rounds, and the model is the one that the
    pooled rows would give. It is an average of ridge regressions on random features, and holds
    no row. ``evifuse federate`` runs the same rounds through files.

    Parameters
    ----------
    class_weight : "balanced" or mapping from a class to its weight, optional
        Weighs the decision, and leaves the probabilities alone.
    random_state : int, RandomState or None
        Draws the features. The commands use the default.

    Attributes
    ----------
    classes_ : ndarray of shape (c,)
        One with under five people in all the tables always gets its share as its probability.
    alignment_ : list of str
        Which table has which columns and classes.

    Examples
    --------
    >>> from evifuse.datasets import load_dataset
    >>> wine = load_dataset("wine")
    >>> rows = wine.X.assign(grape=wine.y).sample(frac=1, random_state=0)
    >>> lab = rows[:60][["alcohol", "flavanoids", "grape"]]
    >>> cellar = rows[60:120][["alcohol", "hue", "proline", "grape"]]
    >>> model = FederatedClassifier().fit_tables([lab, cellar], target="grape")
    >>> model.score(rows[120:], rows["grape"][120:]) > 0.9
    True
    """

    adaptation_: Adaptation | None
    groups_column_: Hashable

    def __init__(self, *, class_weight: ClassWeight = None, random_state: Any = 0) -> None:
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit on one table.

        Parameters
        ----------
        X : table of shape (n, p)
        y : array of shape (n,)
        groups : array of shape (n,), optional
            Whom each row is of. A person's rows count as one together. Without it, a column
            whose equal rows are near-duplicates tells that.

        Returns
        -------
        self
        """
        table = with_people(replace(self._fit_table(X), named=True), groups)
        classes, labels = encode_target(y, table)
        self._run_rounds({"table": Part(table, classes[labels])}, None, ())
        self.classes_ = classes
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
            Rows without a class are set aside.
        target : column name
        accept : column names, or True for all
            Tables that seem to have other units, other codes or swapped labels are refused,
            unless this names that column (``target`` for the classes).
        groups : column name, or an array for each table, optional
            Whom each row is of, as in :meth:`fit`. A column of that name is no attribute.

        Returns
        -------
        self
        """
        accepted = [accept] if isinstance(accept, str) else accept
        parts = local_parts(tables, target, groups)
        self._run_rounds(parts, target, accepted)
        self.groups_column_ = groups if isinstance(groups, str | int) else None
        return self._name_columns([part.table.names for part in parts.values()])

    def adapt(
        self, table: Any, target: Hashable, *, groups: Any = None, took_part: bool = True
    ) -> Self:
        """A new model for one site, fitted to its class shares and joined with its own model.

        The new model holds the site's rows, so it must stay there. This one is left as it is.

        Parameters
        ----------
        table : data frame
        target : column name
        groups : column name, or array of shape (n,), optional
            Whom each row is of. By default the column that ``fit_tables`` was given.
        took_part : bool
            Whether these rows were among those that this model was fitted on.

        Returns
        -------
        FederatedClassifier
        """
        check_is_fitted(self)
        if groups is None and self.groups_column_ in getattr(table, "columns", ()):
            groups = self.groups_column_
        people = groups if groups is None or isinstance(groups, str | int) else [groups]
        (part,) = local_parts([table], target, people).values()
        if not self.schema_.named:
            part = part._replace(table=replace(self._query(part.table), groups=part.table.groups))
        return self._adapted_to(part, took_part=took_part)

    @classmethod
    def _of(
        cls, joint: JointModel, columns: Sequence[Sequence[str]], accepted: Collection[str]
    ) -> Self:
        """The fitted estimator of a model that came from files, with each site's ``columns``."""
        return cls()._use(joint, [], accepted)._name_columns(columns)

    def _adapted_to(self, part: Part, *, took_part: bool) -> Self:
        adapted = copy.copy(self)
        with one_blas_thread():
            adapted.adaptation_ = Adaptation(self.joint_, part, took_part=took_part)
        names = self.schema_.names, part.table.names
        return adapted._name_columns(names) if self.schema_.named else adapted

    def _run_rounds(self, parts: dict[str, Part], target: Hashable, accept: Any) -> None:
        with one_blas_thread():
            descriptions = [describe(name, part) for name, part in parts.items()]
            encoding, alignment = audit(descriptions, target, accept)
            moments = added(moment_sums(part, encoding) for part in parts.values())
            features = Features.drawn(gaussians(moments, encoding), encoding, self.random_state)
            grams = added(gram_sums(part, encoding, features) for part in parts.values())
            self._use(JointModel.fitted(grams, encoding, features), alignment, accept)

    def _use(self, joint: JointModel, alignment: list[str], accept: Any) -> Self:
        classes = joint.encoding.classes
        self.classes_ = np.array(classes, object if isinstance(classes[0], str) else None)
        weights_of(self.class_weight, self.classes_, joint.prior)  # a wrong name fails now
        self.joint_, self.alignment_ = joint, alignment
        self.accepted_ = accept if accept is True else set(map(fold, accept or ()))
        self.adaptation_ = None
        self.groups_column_ = None
        return self

    def _name_columns(self, names: Sequence[Sequence[Hashable]]) -> Self:
        """In the tables' own order, by which an array's columns are then matched."""
        distinct = dict.fromkeys(name for spelled in unify(names) for name in spelled)
        self._fit_table(Table(tuple(map(Attribute, distinct)), np.empty((0, len(distinct)))))
        return self

    def _numbers_a_row(self) -> int:
        return self.n_features_in_ + 2 * max(self.joint_.features.sizes)

    def _conformed(self, query: Table, schema: Table) -> Table:
        names = schema.names
        lenient = (
            names if self.accepted_ is True else [n for n in names if fold(n) in self.accepted_]
        )
        return query.conform(schema, lenient=set(lenient))

    def _decide(self, query: Table) -> Decision:
        joint, own, encoding = self.joint_, self.adaptation_, self.joint_.encoding
        table = self._conformed(query, encoding.layout)
        points, sources = encoding.points(table), {}
        is_silent = np.isnan(points).all(axis=1)
        with one_blas_thread():
            predicted = joint.probabilities(points)
            if own is not None:
                own_columns = self._conformed(query, own.schema)
                sources = {"joint": predicted, "own": own.own_probabilities(own_columns)}
                predicted = own.combined(*sources.values())
                is_silent &= np.isnan(own_columns.values).all(axis=1)
        predicted[is_silent] = np.nan
        prior = joint.prior if own is None else own.prior
        places = encoding.ranges.places(table)
        return Decision(self.classes_, prior, predicted, table.names, places, sources)
