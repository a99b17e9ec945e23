"""A mixed table in the form that a given classifier takes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import get_tags

from evifuse.arrays import Labels
from evifuse.tabular._class_shares import ClassShares
from evifuse.tabular._encoder import NumericEncoder
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin

_RESERVED = re.compile(r'[\[\]<{}":,\n\r]')  # XGBoost or LightGBM refuses these in a column's name


class ModelInput:
    """The table itself, a frame, category codes, or numbers; named, if the table is.

    ``training`` converts the fitted table, and a call converts any other.
    """

    def __init__(self, model: Any, table: Table, labels: Labels) -> None:
        steps = steps_of(model)
        self.names: list[Any] = table.names
        self.attributes = table.attributes
        if isinstance(steps[0], MixedInputMixin):
            self.form = "table"
        elif all(_is_from(step, "catboost") for step in _entrances(model)):
            self.form, self.as_text = "text", _declare_categories(_entrances(model), table)
        elif not hasattr(model, "__sklearn_tags__"):  # it does not say what it takes
            self.form = "frame"
        elif all(map(_takes_codes, entrances := _entrances(model))):
            self.form, self.highest = "codes", np.fmax.reduce(table.values, initial=0)
            self.usual = pd.DataFrame(table.values).mode().iloc[0].fillna(0).to_numpy()
        elif all(map(_takes_frames, entrances)):
            self.form = "original" if any(map(_selects_columns, entrances)) else "frame"
        else:
            imputes = any("Imputer" in type(step).__name__ for step in steps)
            takes_missing = imputes or all(get_tags(step).input_tags.allow_nan for step in steps)
            self.form, self.shares = "numbers", ClassShares(table, labels)
            self.encoder = NumericEncoder(impute=not takes_missing).fit(
                self.shares.transform(table)
            )
            self.names = self.encoder.output_names()
        self.is_boosted = self.form != "original" and holds(model, "xgboost", "lightgbm")
        if self.is_boosted:
            self.names = _plain(self.names)
        self.named = table.named and len(set(self.names)) == len(self.names)

    def training(self, table: Table) -> Any:
        if self.form == "numbers":
            return self._named(self.encoder.transform(self.shares.training(table)))
        return self(table)

    def __call__(self, table: Table) -> Any:
        if self.form == "table":
            return table
        if self.form == "numbers":
            return self._named(self.encoder.transform(self.shares.transform(table)))
        if self.form == "codes":
            known = (table.values >= 0) & (table.values <= self.highest)
            return self._named(np.where(known, table.values, self.usual))
        if self.form == "original":  # a query gets the types of the training rows
            return replace(table, attributes=self.attributes).to_original()
        frame = table.to_frame()
        if self.form == "text":  # CatBoost takes neither a missing value nor a float as a category
            for j in self.as_text:
                frame.isetitem(j, frame.iloc[:, j].astype("str").fillna("nan").astype(object))
        elif self.is_boosted:  # XGBoost takes no categories that are floats or booleans
            for name in frame.select_dtypes("category"):
                frame[name] = frame[name].cat.rename_categories(repr)
        return frame.set_axis(self.names, axis=1)

    def _named(self, values: Any) -> Any:
        return pd.DataFrame(values, columns=self.names, copy=False) if self.named else values


def steps_of(model: Any) -> list[Any]:
    if not _is_a(model, "Pipeline"):
        return [model] if hasattr(model, "fit") else []
    return [inner for _, step in model.steps for inner in steps_of(step)]


def holds(model: Any, *libraries: str) -> bool:
    """Whether it comes from one of these, or anything in its parameters or search grid does."""
    if isinstance(model, list | tuple | Mapping):
        parts = model.values() if isinstance(model, Mapping) else model
        return any(holds(part, *libraries) for part in parts)
    if isinstance(model, type) or not hasattr(model, "get_params"):
        return False
    return _is_from(model, *libraries) or holds(model.get_params(), *libraries)


def _is_from(model: Any, *libraries: str) -> bool:
    return any(kind.__module__.partition(".")[0] in libraries for kind in type(model).__mro__)


def _is_a(model: Any, name: str) -> bool:
    """``isinstance`` for a class of scikit-learn, without the time to import it."""
    kinds = type(model).__mro__
    return any(kind.__name__ == name and kind.__module__.startswith("sklearn.") for kind in kinds)


def _entrances(model: Any) -> list[Any]:
    """What first sees the input, inside pipelines, searches and ensembles.

    The user's own steps before a ``ColumnTransformer`` are taken to pass a frame on to it.
    """
    steps = steps_of(model)
    first = next((step for step in steps if not _is_custom(step)), steps[0])
    first = first if _selects_columns(first) else steps[0]
    is_open = hasattr(first, "get_params") and not isinstance(first, MixedInputMixin)
    own = first.get_params(deep=False) if is_open else {}
    named = [*(own.get("estimators") or ()), *own.get("transformer_list", ())]
    members = [own.get("estimator"), *(m[-1] if isinstance(m, tuple | list) else m for m in named)]
    return [inner for one in members if steps_of(one) for inner in _entrances(one)] or [first]


def _is_custom(step: Any) -> bool:
    library = type(step).__module__.partition(".")[0]
    return _is_a(step, "FunctionTransformer") or library not in ("sklearn", "evifuse")


def _selects_columns(step: Any) -> bool:
    return _is_a(step, "ColumnTransformer")


def _takes_codes(step: Any) -> bool:
    accepts = get_tags(step).input_tags
    return bool(accepts.categorical and accepts.positive_only)


def _takes_frames(step: Any) -> bool:
    accepts, named = get_tags(step).input_tags, getattr(step, "categorical_features", None)
    names_categories = named is not None and not isinstance(named, str)
    takes_categories = accepts.categorical and not _is_from(step, "catboost")
    return _selects_columns(step) or takes_categories or accepts.string or names_categories


def _declare_categories(catboosts: list[Any], table: Table) -> list[int]:
    """Set ``cat_features`` to the table's categories and those of its columns that were named."""
    given = [model.get_params().get("cat_features") for model in catboosts]
    named = {column for columns in given if columns is not None for column in columns}
    positions = [
        j
        for j, column in enumerate(table.attributes)
        if column.kind != "numeric" or {j, column.name} & named
    ]
    for model in catboosts:
        model.set_params(cat_features=tuple(positions))  # with a list, it cannot be cloned
    return positions


def _plain(names: list[Any]) -> list[str]:
    """Without reserved characters; and numbered, if LightGBM would take two for the same."""
    plain = [_RESERVED.sub("_", str(name)) for name in names]
    distinct = len({name.replace(" ", "_") for name in plain}) == len(plain)
    return plain if distinct else [f"{name}_{j}" for j, name in enumerate(plain)]
