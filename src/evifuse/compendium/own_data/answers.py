"""Fit the methods and the references on some tables, and let them answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier

from evifuse.arrays import Floats, Labels
from evifuse.compendium.own_data.sources import Tables
from evifuse.dispersed import DispersedClassifier
from evifuse.dispersed.methods import Method
from evifuse.tabular import AnyClassifier, Table
from evifuse.ties import break_ties

POOLED, WHOLE, BALANCED = "pooled extra trees", "whole table", " (balanced)"

Answer = tuple[str, Floats, Labels]
"""A row's name in the report, its probabilities, and its decisions."""


@dataclass(frozen=True)
class Contest:
    """If ``balanced``, whatever gives probabilities also decides with balanced class weights."""

    target: str
    classes: tuple[str, ...]
    methods: dict[str, Method]
    unlabelled: Tables
    balanced: bool
    k: int

    def answers(self, train: Tables, queries: Table, n_tables: int, seed: int) -> Iterator[Answer]:
        """One table is dispersed over ``n_tables``, except for "credal" and as a whole."""
        pooled = pd.concat(train)
        X, y = Table.of(pooled.drop(columns=self.target)), pooled[self.target]

        def fitted(method: Method, tables: Tables | None) -> DispersedClassifier:
            model = method.classifier(self.k).set_params(n_tables=n_tables, random_state=seed)
            if tables is None:
                return model.fit(X, y)
            parts = {
                name: pd.concat([rows, self.unlabelled.get(name)]) for name, rows in tables.items()
            }
            return model.fit_tables(parts, self.target, accept=True)  # they were checked whole

        entries = {
            name: (method, train if len(train) > 1 or name == "credal" else None)
            for name, method in self.methods.items()
        }
        for name, rows in train.items():
            if rows[self.target].nunique() > 1:
                entries[f"{name} alone" if len(train) > 1 else WHOLE] = (
                    Method("default"),
                    {name: rows},
                )
        for name, (method, tables) in entries.items():
            model = fitted(method, tables)
            said = model.explain(queries)
            probabilities = said[[f"p:{label}" for label in model.classes_]].to_numpy()
            prior = model.federation_.prior if method.gives_probabilities else None
            yield from self._variants(
                name, model.classes_, probabilities, said["prediction"], prior
            )
        labels, classes = pd.factorize(y.to_numpy())
        trees = AnyClassifier(ExtraTreesClassifier(), X, labels, len(classes), seed)
        probabilities = trees.scores(queries.conform(X.schema, lenient=set(X.names)))
        decided, prior = classes[probabilities.argmax(axis=1)], np.bincount(labels) / len(labels)
        yield from self._variants(POOLED, classes, probabilities, decided, prior)

    def _variants(
        self, name: str, classes: Any, probabilities: Floats, decided: Any, prior: Floats | None
    ) -> Iterator[Answer]:
        positions = pd.Index(self.classes).get_indexer
        padded = np.zeros((len(probabilities), len(self.classes)))
        padded[:, positions(classes)] = probabilities
        yield name, padded, positions(decided)
        if self.balanced and prior is not None:
            yield (
                name + BALANCED,
                padded,
                positions(classes)[break_ties(probabilities / prior, prior).argmax(axis=1)],
            )
