"""What an owner hands over in place of a table: aggregates, and scores for the queries.

The file is a NumPy ``.npz`` archive with no pickled content: a JSON ``header``, and the arrays
of :class:`Evidence`. docs/score_files.md describes its versions.
"""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from evifuse.dispersed._agreement import check_agreement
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
    version: int = VERSION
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
    def from_bytes(cls, content: bytes) -> Scores:
        try:
            archive = np.load(io.BytesIO(content), allow_pickle=False)
            raw = json.loads(archive["header"].tobytes())
            if (version := raw["version"]) in (1, VERSION):
                header = _Header.model_validate(raw)
                scores = archive["scores"]
                # Version 1 does not say how strange a query is, so each counts as usual.
                strangeness = np.ones(len(scores)) if version == 1 else archive["strangeness"]
                evidence = Evidence(scores, strangeness, archive["present"], archive["asked"])
                _check_shapes(header.table, evidence)
                return cls(header.query, header.target, header.table, evidence)
        except (ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
            raise InputError("not a score file, or a damaged one") from None
        raise InputError(f"its format is version {version}; this evifuse reads up to {VERSION}")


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


def _check_shapes(summary: TableSummary, evidence: Evidence) -> None:
    n, p, c = len(evidence.scores), len(summary.columns), len(summary.classes)
    shapes = [np.shape(array) for array in vars(evidence).values()]
    if shapes != [(n, c), (n,), (n, p), (p,)] or len(summary.class_counts) != c:
        raise ValueError("the arrays do not fit the header")
