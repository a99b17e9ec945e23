"""scikit-learn's input conventions, for estimators that take mixed and missing values."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from evifuse.arrays import Indices
from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.tabular._table import Table


class MixedInputMixin:
    """Remembers the columns of ``fit`` and conforms later queries to them."""

    schema_: Table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags

    def _table(self, X: Any) -> Table:
        return Table.of(X)

    def _fit_table(self, X: Any) -> Table:
        table = self._table(X)
        self.schema_ = table.schema
        self.n_features_in_ = len(table.attributes)
        vars(self).pop("feature_names_in_", None)
        if table.named and all(isinstance(name, str) for name in table.names):
            self.feature_names_in_ = np.array(table.names, dtype=object)
        return table

    def _check_query(self, X: Any, *, partial: bool = False) -> Table:
        """Convert a query; with ``partial`` it may lack some of the fitted columns."""
        check_is_fitted(self)
        table, schema = self._table(X), self.schema_
        if table.attributes == schema.attributes:
            return table
        if not (table.named and schema.named) and len(table.attributes) != self.n_features_in_:
            raise InputError(
                f"X has {len(table.attributes)} features, but {type(self).__name__} "
                f"is expecting {self.n_features_in_} features as input"
            )
        located = zip(schema.names, table.locate(schema), strict=True)
        absent = [name for name, position in located if position is None]
        if len(absent) == self.n_features_in_:
            raise InputError(
                f"the query shares no column with the training data: it has "
                f"{listing(table.names)}, against {listing(schema.names)}"
            )
        if absent and not partial:
            raise InputError(f"the query lacks the fitted columns {listing(absent)}")
        return table

    def _query_table(self, X: Any) -> Table:
        return self._check_query(X).conform(self.schema_)


def encode_target(y: Any, table: Table) -> tuple[NDArray[Any], Indices]:
    """Check class labels, and return the sorted classes with each row's index into them."""
    if y is None:
        raise InputError("a classifier requires y to be passed, but the target y is None")
    labels = column_or_1d(np.asarray(y), warn=True)
    check_consistent_length(table.values, labels)
    # NumPy turns the NaN in a list of words into the word "nan".
    if pd.isna(np.asarray(y, object) if isinstance(y, list | tuple) else labels).any():
        raise InputError("y contains NaN: drop the rows that have no class")
    if labels.dtype == object:
        labels = pd.Series(labels).infer_objects().to_numpy()
    codes, classes = pd.factorize(labels, sort=True)
    if classes.dtype.kind not in "iub":  # each twice, or tiny classes would draw a warning
        check_classification_targets(np.repeat(classes, 2))
    check_limit("classes", len(classes))
    return classes, codes
