"""What a table says about queries, and what a rule is told of the table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evifuse.arrays import Floats, Labels, Mask
from evifuse.local import CODE, Places
from evifuse.sites import Federation
from evifuse.ties import top_set


@dataclass(frozen=True)
class Evidence:
    """What one table, with p columns and c classes of its own, says about n queries."""

    scores: Floats
    """(n, c); NaN where the table abstains."""
    asked: Mask
    """(p,): the columns that the query has at all."""
    outlier_scores: Floats | None = None
    """(n,), for the product: a query's distance to the table's rows, over theirs to each other."""
    present: Mask | None = None
    """(n, p), for the product: the query's values that the table can use."""
    places: Places | None = None
    """(n, p): where the query's numbers lie in the table's ranges. Old score files lack it."""


@dataclass(frozen=True)
class LocalTable:
    """What a rule with the parameter ``tables`` is told of each table, over all c classes.

    Attributes
    ----------
    name : str
    class_counts : ndarray of shape (c,)
        Its rows of each class.
    scores : ndarray of shape (m, c)
        The scores of a sample of its rows, each from a model that did not see it. NaN
        abstains, as in a profile.
    labels : ndarray of shape (m,)
        Those rows' classes, as positions among the c.

    Examples
    --------
    >>> LocalTable("north", np.array([1, 1]), np.array([[0.9, 0.1], [0.6, 0.4]]), [0, 1]).accuracy
    0.5
    """

    name: str
    class_counts: Floats
    scores: Floats
    labels: Labels

    @property
    def accuracy(self) -> float:
        """The share of those rows whose class has the highest score; ties share a row."""
        best = top_set(self.scores)
        hits = best[np.arange(len(best)), self.labels] / best.sum(axis=1).clip(1)
        return float(hits.mean())


def profiles_of(federation: Federation, evidence: Sequence[Evidence]) -> Floats:
    """(n, L, c), with NaN where a table never saw a class."""
    profiles = np.full((len(evidence[0].scores), *federation.counts.shape), np.nan)
    for i, (own, positions) in enumerate(zip(evidence, federation.class_positions, strict=True)):
        # With a single class, a probability of 1 says nothing about the object.
        if len(positions) > 1 or not federation.summaries[i].probabilistic:
            profiles[:, i, positions] = own.scores
    return profiles


def places_of(federation: Federation, evidence: Sequence[Evidence]) -> Places:
    """(n, columns): where each value lies for all the tables that hold its column together.

    A value between two tables' ranges is inside. It is a code if it is one to all of them.
    """
    shape = len(evidence[0].scores), len(federation.columns)
    lowest, highest = np.full(shape, CODE + 1, np.int8), np.full(shape, -CODE, np.int8)
    for own, columns, rows in zip(
        evidence, federation.column_positions, federation.holdings, strict=True
    ):
        places = np.zeros((shape[0], len(columns)), np.int8) if own.places is None else own.places
        held = rows[columns] > 0
        at = np.array(columns, np.intp)[held]
        lowest[:, at] = np.minimum(lowest[:, at], places[:, held])
        highest[:, at] = np.maximum(highest[:, at], places[:, held])
    is_held = federation.holdings.any(axis=0)
    return np.where(lowest > 0, lowest, np.minimum(highest, 0)) * is_held


def local_tables(federation: Federation) -> list[LocalTable]:
    """If every table has held out some of its rows."""
    tables = []
    for summary, positions, counts in zip(
        federation.summaries, federation.class_positions, federation.counts, strict=True
    ):
        assert summary.held_out is not None
        scores = np.full((len(summary.held_out.labels), len(counts)), np.nan)
        scores[:, positions] = np.array(summary.held_out.scores, dtype=np.float64)
        labels = np.array(positions)[summary.held_out.labels]
        tables.append(LocalTable(summary.name, counts.copy(), scores, labels))
    return tables


def templates_of(federation: Federation) -> Floats | None:
    """(c, L, c), if every table has learnt its rows of them."""
    if any(summary.templates is None for summary in federation.summaries):
        return None
    templates = np.full((len(federation.classes), *federation.counts.shape), np.nan)
    for i, positions in enumerate(federation.class_positions):
        templates[:, i][np.ix_(positions, positions)] = federation.summaries[i].templates
    return templates
