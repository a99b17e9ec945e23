"""Use a model's file: its estimator, and queries that are read as the sites' tables were."""

from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from evifuse.datasets import Dataset, File, Manifest, Query, read_query
from evifuse.federated._classifier import FederatedClassifier
from evifuse.federated._encoding import Category, Number
from evifuse.federated.files import Conventions, Model
from evifuse.tabular import matcher

_MOST_EXAMPLES = 2000  # of a column; with more, the checks of a query would find no more
_NEARLY_ALL = 0.95  # of the people; counts are rounded


def load_model(path: str | PathLike[str]) -> FederatedClassifier:
    """Open a model that ``evifuse federate fit`` or ``evifuse federate adapt`` wrote.

    Parameters
    ----------
    path : path

    Returns
    -------
    FederatedClassifier
    """
    return estimator_of(Model.read(Path(path)))


def estimator_of(model: Model, accept: Collection[str] = ()) -> FederatedClassifier:
    joint = FederatedClassifier.of(model.joint, [*model.agreement.accepted, *accept])
    own = model.own
    return joint if own is None else joint.adapted_to(own.part, took_part=own.took_part)


def query_for(
    source: str, model: Model, reading: Mapping[str, Any], accept: Collection[str] = ()
) -> tuple[Query, list[Dataset]]:
    """The query, and the stand-ins for the sites' tables against which it was read and checked."""
    encoding, target = model.joint.encoding, model.agreement.target
    columns: list[Number | Category] = [*encoding.numbers, *encoding.categories]
    find, tables = matcher([column.name for column in columns]), []
    for site in model.agreement.sites:
        features = (one.label for one in site.conventions.columns if one.role == "feature")
        examples = {
            name: _examples(columns[j], site.name)
            for name in features
            if (j := find(name)) is not None
        }
        tables.append(_stand_in(site.name, pd.DataFrame(examples), target, site.conventions))
    if (own := model.own) is not None:
        tables.append(_stand_in(own.name, own.part.table.to_frame(), target, own.conventions))
    naming = (name for site in model.agreement.sites for name in site.conventions.naming)
    return read_query(source, tables, reading, accept=[*accept, *naming]), tables


def _stand_in(name: str, X: pd.DataFrame, target: str, how: Conventions) -> Dataset:
    manifest = Manifest(
        files=[File(path="-")], layout=how.layout, missing=how.missing, columns=how.columns
    )
    own = next((column.label for column in how.columns if column.role == "target"), target)
    # As a bundled data set, it is not searched for repeated visits.
    return Dataset(name, X, pd.Series(name=own), manifest=manifest, is_bundled=True)


def _examples(column: Number | Category, site: str) -> pd.Series:
    """Made-up values that are spread as the model says the sites' are."""
    n = min(column.people, _MOST_EXAMPLES)
    counts: dict[Any, int] = column.codes if isinstance(column, Number) else column.levels
    total = max(sum(counts.values()), column.people)
    values = [value for value, count in counts.items() for _ in range(-(-count * n // total))]
    if isinstance(column, Category):
        return pd.Series(values + [f"rare at {site} ({i})" for i in range(n - len(values))])
    are_codes = len(values) >= _NEARLY_ALL * n
    return pd.Series(values if are_codes else np.linspace(column.low, column.high, n), dtype=float)
