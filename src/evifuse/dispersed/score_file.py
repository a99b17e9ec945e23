"""What an owner hands over in place of a table: aggregates, and scores for the queries.

The file is a NumPy ``.npz`` archive with no pickled content: a JSON ``header``, and the arrays
of :class:`Evidence`. docs/score_files.md describes its versions.
"""

from __future__ import annotations

import io
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, PositiveInt

from evifuse.dispersed._agreement import check_agreement
from evifuse.dispersed._archive import read_arrays
from evifuse.dispersed._decision import Decision
from evifuse.dispersed._federation import Federation
from evifuse.dispersed._local import labelled
from evifuse.dispersed._site import Site
from evifuse.dispersed._summary import Evidence, TableSummary
from evifuse.errors import InputError
from evifuse.local import RidgeBayes
from evifuse.tabular import Table

VERSION = 2


class _Header(BaseModel):
    format: Literal["evifuse scores"] = "evifuse scores"
    version: PositiveInt = VERSION
    query: str
    target: str
    table: TableSummary


@dataclass(frozen=True)
class Scores:
    """One table's scores for the queries whose content has the fingerprint ``query``."""

    query: str
    target: str
    summary: TableSummary
    evidence: Evidence

    @classmethod
    def of(cls, name: str, table: pd.DataFrame, target: str, X: pd.DataFrame, query: str) -> Scores:
        """Fit the default local model on a table, and score X."""
        site = Site(name, *labelled(name, table, target), RidgeBayes(), seed=0, product=True)
        queries = Table.of(X) if X.shape[1] else Table((), np.empty((len(X), 0)))
        return cls(query, target, site.summary, site.evidence(queries))

    def to_bytes(self) -> bytes:
        header = _Header(query=self.query, target=self.target, table=self.summary)
        content = io.BytesIO()
        text = np.frombuffer(header.model_dump_json().encode(), np.uint8)
        np.savez_compressed(content, header=text, **vars(self.evidence))
        return content.getvalue()

    @classmethod
    def read(cls, path: Path) -> Scores:
        with path.open("rb") as stream:
            try:
                arrays = read_arrays(stream)
                raw = json.loads(arrays["header"].tobytes())
                if (version := int(raw["version"])) > VERSION:
                    raise InputError(
                        f"its format is version {version}; this evifuse reads up to {VERSION}"
                    )
                header, scores = _Header.model_validate(raw), arrays["scores"]
                # Version 1 does not say how strange a query is, so each counts as usual.
                strangeness = np.ones(len(scores)) if version == 1 else arrays["strangeness"]
                evidence = Evidence(scores, strangeness, arrays["present"], arrays["asked"])
                _check(header.table, evidence)
            except (InputError, MemoryError):
                raise
            except Exception:  # zipfile and NumPy have a dozen kinds for a flipped bit
                raise InputError("not a score file, or a damaged one") from None
        return cls(header.query, header.target, header.table, evidence)


def fuse_scores(
    scores: Sequence[Scores], accept: Collection[str] = ()
) -> tuple[pd.DataFrame, list[str]]:
    """What ``DispersedClassifier.explain`` and ``alignment_`` would give on the tables."""
    first = scores[0]
    for position, other in enumerate(scores[1:], start=1):
        if other.query != first.query:
            raise InputError(
                f"{first.summary.name!r} and {other.summary.name!r} scored different queries"
            )
        if len(other.evidence.scores) != len(first.evidence.scores):
            raise InputError(
                f"{first.summary.name!r} and {other.summary.name!r} have other numbers of rows "
                "for the same queries, so one file is damaged"
            )
        if other.summary.name in (earlier.summary.name for earlier in scores[:position]):
            raise InputError(
                f"two score files are from {other.summary.name!r}; score each under its own name"
            )
    if not any(one.evidence.asked.any() for one in scores):
        raise InputError("the query shares no column with the tables")
    federation = Federation([one.summary for one in scores])
    check_agreement(federation, first.target, accept)
    decision = Decision.of(federation, [one.evidence for one in scores], "product")
    return decision.to_frame(), federation.alignment()


def _check(summary: TableSummary, evidence: Evidence) -> None:
    n, p, c = len(evidence.scores), len(summary.columns), len(summary.classes)
    arrays = [(array.shape, array.dtype.kind) for array in vars(evidence).values()]
    if arrays != [((n, c), "f"), ((n,), "f"), ((n, p), "b"), ((p,), "b")] or not n:
        raise ValueError("the arrays do not fit the header")
    scores = evidence.scores[~np.isnan(evidence.scores).all(axis=1)]
    sound = (
        len(summary.class_counts) == c == len(set(map(str, summary.classes))),
        all(isinstance(label, str | int | float) for label in summary.classes),
        len({column.name for column in summary.columns}) == p,
        0 < max(column.n_present for column in summary.columns) <= sum(summary.class_counts),
        (scores >= 0).all() and np.allclose(scores.sum(axis=1), 1, atol=1e-4),
        ((evidence.strangeness > 1e-50) & (evidence.strangeness < 1e50)).all(),
    )
    if not all(sound):
        raise ValueError("no table could have given these values")
