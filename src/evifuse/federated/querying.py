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
from evifuse.tabular import as_number, matcher

_MOST_EXAMPLES = 2000  # of a column; with more, the checks of a query would find no more
_NEARLY_ALL = 0.95  # of the people; counts are rounded


def load_model(path: str | PathLike[str]) -> FederatedClassifier:
    """Open a model that ``evifuse federate fit`` or ``evifuse federate adapt`` wrote.

    Its classes are text, as they were read from the sites' files, so compare its predictions with
    ``y.astype(str)``.

    Parameters
    ----------
    path : path

    Returns
    -------
    FederatedClassifier
    """
    return estimator_of(Model.read(Path(path)))


def estimator_of(model: Model, accept: Collection[str] = ()) -> FederatedClassifier:
    columns = [site.conventions.features for site in model.agreement.sites]
    joint = FederatedClassifier._of(model.joint, columns, [*model.agreement.accepted, *accept])
    own = model.own
    return joint if own is None else joint._adapted_to(own.part, took_part=own.took_part)


def query_for(
    source: str, model: Model, reading: Mapping[str, Any], accept: Collection[str] = ()
) -> tuple[Query, list[Dataset]]:
    """The query, and the stand-ins for the sites' tables against which it was read and checked.

    An adapted model has its site's real rows, and needs stand-ins only for the other columns.
    """
    encoding, own, sites = model.joint.encoding, model.own, model.agreement.sites
    columns: list[Number | Category] = [*encoding.numbers, *encoding.categories]
    find = matcher([column.name for column in columns])
    tables = (
        [] if own is None else [_stand_in(own.name, own.part.table.to_frame(), own.conventions)]
    )
    real = set() if own is None else {find(name) for name in tables[0].X.dropna(axis=1, how="all")}
    codes = {code for site in sites for code in site.conventions.missing}
    for site in sites:
        examples = {
            name: _examples(columns[j], site.name, codes - set(site.conventions.missing))
            for name in site.conventions.features
            if (j := find(name)) is not None and j not in real
        }
        if examples:
            tables.append(_stand_in(site.name, pd.DataFrame(examples), site.conventions))
    naming = (name for site in model.agreement.sites for name in site.conventions.naming)
    return read_query(source, tables, reading, accept=[*accept, *naming]), tables


def _stand_in(name: str, X: pd.DataFrame, how: Conventions) -> Dataset:
    manifest = Manifest(
        files=[File(path="-")], layout=how.layout, missing=how.missing, columns=how.columns
    )
    own = next((column.label for column in how.columns if column.role == "target"), None)
    # As a bundled data set, it is not searched for repeated visits.
    return Dataset(name, X, pd.Series(name=own), manifest=manifest, is_bundled=True)


def _examples(column: Number | Category, site: str, others_codes: set[str]) -> pd.Series:
    """Made-up values that are spread as the model says the sites' are.

    They include what only other sites use for a missing value, if that could be a real one here.
    """
    n = min(column.people, _MOST_EXAMPLES)
    counts: dict[Any, int] = column.codes if isinstance(column, Number) else column.levels
    total = max(sum(counts.values()), column.people)
    values = [value for value, count in counts.items() for _ in range(-(-count * n // total))]
    if isinstance(column, Category):
        return pd.Series(values + [f"rare at {site} ({i})" for i in range(n - len(values))])
    if len(values) >= _NEARLY_ALL * n:
        return pd.Series(values, dtype=float)
    numbers = (number for number in map(as_number, others_codes) if number is not None)
    possible = [number for number in numbers if column.low <= number <= column.high]
    return pd.Series([*np.linspace(column.low, column.high, n), *possible])
