"""What a user could do with local tables, without evifuse's fusion."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression

from evifuse.arrays import Floats, Indices, Labels
from evifuse.compendium.beyond.benchmark.suite import on_all_classes
from evifuse.local import RidgeBayes
from evifuse.tabular import AnyClassifier, NumericEncoder, Table

VOTE, POOLED = "vote of extra trees", "pooled extra trees"
POOLED_LOGISTIC, BEST_TABLE = "pooled logistic regression", "best table alone"


@dataclass(frozen=True)
class Problem:
    """All that a method may see: each table's rows and columns of ``train``, and the queries."""

    train: Table
    labels: Labels
    tables: Sequence[tuple[Indices, Indices]]
    test: Table
    n_classes: int
    seed: int

    def local(self) -> list[tuple[Table, Labels, Table]]:
        """Each table, its labels, and the queries in its columns."""
        return [
            (self.train.take(rows).select(columns), self.labels[rows], self.test.select(columns))
            for rows, columns in self.tables
        ]


def vote(problem: Problem) -> Floats:
    """Extra trees on each table; their probabilities are averaged by the tables' sizes."""
    total = np.zeros((len(problem.test), problem.n_classes))
    for table, labels, queries in problem.local():
        trees = AnyClassifier(
            ExtraTreesClassifier(), table, labels, problem.n_classes, problem.seed
        )
        total += len(table) * np.nan_to_num(trees.scores(queries))
    return total / total.sum(axis=1, keepdims=True)


def pooled(problem: Problem, classifier: Any) -> Floats:
    """One classifier on all the rows, stacked; an absent cell gets its column's mean."""
    blocks = []
    for rows, columns in problem.tables:
        block = np.full((len(rows), len(problem.train.attributes)), np.nan)
        block[:, columns] = problem.train.values[np.ix_(rows, columns)]
        blocks.append(block)
    stacked = replace(problem.train, values=np.vstack(blocks))
    labels = np.concatenate([problem.labels[rows] for rows, _ in problem.tables])
    encoder = NumericEncoder(scale=True, impute=False).fit(stacked)
    train, test = (Table.of(np.nan_to_num(encoder.transform(t))) for t in (stacked, problem.test))
    model = AnyClassifier(classifier, train, labels, problem.n_classes, problem.seed)
    return np.nan_to_num(model.scores(test))


def best_table(problem: Problem) -> Floats:
    """Our local model, on the one table where it learns most about its own held-out rows."""
    gains, answers = [], []
    for table, labels, queries in problem.local():
        model = RidgeBayes().fit(table, labels)
        own = np.searchsorted(model.classes_, labels[model.checked_])
        gains.append(np.log(model.held_out_[np.arange(len(own)), own] / model.prior_[own]).mean())
        answers.append((model, queries))
    model, queries = answers[np.argmax(gains)]
    return on_all_classes(model.predict_proba(queries), model.classes_, problem.n_classes)


RIVALS: dict[str, Callable[[Problem], Floats]] = {
    VOTE: vote,
    POOLED: lambda problem: pooled(problem, ExtraTreesClassifier()),
    POOLED_LOGISTIC: lambda problem: pooled(problem, LogisticRegression(max_iter=1000)),
    BEST_TABLE: best_table,
}
