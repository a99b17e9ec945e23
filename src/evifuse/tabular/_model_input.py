"""A mixed table in the form that a given classifier takes."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from evifuse.tabular._encoder import NumericEncoder
from evifuse.tabular._table import Table
from evifuse.tabular._validation import MixedInputMixin


class ModelInput:
    """The table itself, a typed frame, category codes, or numbers; named, if the table is."""

    def __init__(self, model: Any, table: Table) -> None:
        steps = steps_of(model)
        self.names: list[Any] = table.names
        if isinstance(steps[0], MixedInputMixin):
            self.form = "table"
        elif not hasattr(model, "__sklearn_tags__"):  # it does not say what it takes
            self.form = "frame"
        elif all(map(_takes_codes, entrances := _entrances(model))):
            self.form, self.highest = "codes", np.fmax.reduce(table.values, initial=0)
            self.usual = pd.DataFrame(table.values).mode().iloc[0].fillna(0).to_numpy()
        elif all(map(_takes_frames, entrances)):
            self.form = "frame"
        else:
            imputes = any("Imputer" in type(step).__name__ for step in steps)
            takes_gaps = imputes or all(get_tags(step).input_tags.allow_nan for step in steps)
            self.form, self.encoder = "numbers", NumericEncoder(impute=not takes_gaps).fit(table)
            self.names = self.encoder.output_names()
        self.named = table.named and len(set(self.names)) == len(self.names)

    def __call__(self, table: Table) -> Any:
        if self.form in ("table", "frame"):
            return table if self.form == "table" else table.to_frame()
        if self.form == "numbers":
            values = self.encoder.transform(table)
        else:
            known = (table.values >= 0) & (table.values <= self.highest)
            values = np.where(known, table.values, self.usual)
        return pd.DataFrame(values, columns=self.names, copy=False) if self.named else values


def steps_of(model: Any) -> list[Any]:
    if not isinstance(model, Pipeline):
        return [model] if hasattr(model, "fit") else []
    return [inner for _, step in model.steps for inner in steps_of(step)]


def _entrances(model: Any) -> list[Any]:
    """What first sees the input, inside pipelines, searches and ensembles."""
    first = steps_of(model)[0]
    own = {} if isinstance(first, MixedInputMixin) else first.get_params(deep=False)
    members = [own.get("estimator"), *(member for _, member in own.get("estimators", ()))]
    return [inner for one in members if steps_of(one) for inner in _entrances(one)] or [first]


def _takes_codes(step: Any) -> bool:
    accepts = get_tags(step).input_tags
    return bool(accepts.categorical and accepts.positive_only)


def _takes_frames(step: Any) -> bool:
    accepts, named = get_tags(step).input_tags, getattr(step, "categorical_features", None)
    names_categories = named is not None and not isinstance(named, str)
    return (
        isinstance(step, ColumnTransformer)
        or accepts.categorical
        or accepts.string
        or names_categories
    )
