"""What an owner hands over in place of a table: aggregates, and scores for the queries.

The file is a NumPy ``.npz`` archive with no pickled content: a JSON ``header``, and the arrays
of :class:`Evidence`. docs/score_files.md describes its versions.
"""

import io
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, PositiveInt
from sklearn.utils import check_random_state

from evifuse.archives import read_arrays
from evifuse.decisions import Decision
from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._evidence import Evidence
from evifuse.dispersed._fusing import by_source, decide
from evifuse.dispersed._recipe import Recipe
from evifuse.dispersed._site import Site
from evifuse.dispersed._soundness import check_sound
from evifuse.errors import InputError
from evifuse.sites import (
    FEWEST_PEOPLE,
    Federation,
    TableSummary,
    check_agreement,
    local_parts,
    summarise,
)
from evifuse.tabular import Table, encode_target
from evifuse.ties import TOLERANCE

VERSION = 3
_OUTLIER_MEMBER = "strangeness"  # the file format's name for the outlier scores
_MIDDLE_90 = 3.29  # the deviations between a normal column's 5th and 95th percentile

__all__ = ["Header", "Scores", "by_source", "fuse_scores"]


class Header(BaseModel):
    """``query`` is the queries' fingerprint, and ``identifiers`` those of their identifier columns.

    ``local`` is the local model of the ``method`` that the table was scored for.
    """

    format: Literal["evifuse scores"] = "evifuse scores"
    version: PositiveInt = VERSION
    query: str
    identifiers: dict[str, tuple[str, str]] = {}
    target: str
    method: str = "default"
    local: str = "RidgeBayes"
    table: TableSummary


@dataclass(frozen=True)
class Scores:
    """One table's scores for some queries."""

    header: Header
    evidence: Evidence

    @classmethod
    def of(
        cls,
        name: str,
        table: pd.DataFrame,
        target: str,
        model: DispersedClassifier,
        X: pd.DataFrame,
        *,
        method: str,
        query: str,
        identifiers: Mapping[str, tuple[str, str]],
        accept: Collection[str] = (),
        groups: Any = None,
    ) -> Scores:
        """Fit the local model on a table, as ``evifuse predict`` would, and score X.

        Only the columns that X has are described, and by nothing that rests on a few people.
        """
        recipe, seed = _recipe(model), check_random_state(model.random_state).randint(2**31)
        (part,) = local_parts({name: table}, target, {name: groups}).values()
        site = Site(name, part, recipe, seed)
        site.accept(accept)
        queries = Table.of(X) if X.shape[1] else Table((), np.empty((len(X), 0)))
        evidence = site.evidence(queries)
        asked = np.flatnonzero(evidence.asked)
        reported = summarise(
            name, part.table.select(asked), *encode_target(part.y, part.table), FEWEST_PEOPLE
        )
        arrays = {
            k: a[..., asked]
            for k in ("asked", "present", "places")
            if (a := getattr(evidence, k)) is not None
        }
        header = Header(
            query=query,
            identifiers=dict(identifiers),
            target=target,
            method=method,
            local=type(recipe.local).__name__,
            table=site.summary.model_copy(update={"columns": reported.columns}),
        )
        return cls(header, replace(evidence, **arrays))

    @property
    def name(self) -> str:
        return self.header.table.name

    def to_bytes(self) -> bytes:
        header = self.header.model_copy(update={"version": VERSION}).model_dump_json(
            exclude_none=True
        )
        arrays = {name: array for name, array in vars(self.evidence).items() if array is not None}
        if "outlier_scores" in arrays:
            arrays[_OUTLIER_MEMBER] = arrays.pop("outlier_scores")
        content = io.BytesIO()
        np.savez_compressed(content, header=np.frombuffer(header.encode(), np.uint8), **arrays)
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
                if version < 3:
                    raw["table"]["columns"] = list(map(_from_percentiles, raw["table"]["columns"]))
                header, scores = Header.model_validate(raw), arrays["scores"]
                if version == 1:  # it has no outlier scores, so each query counts as typical
                    arrays[_OUTLIER_MEMBER] = np.ones(len(scores))
                further = map(arrays.get, (_OUTLIER_MEMBER, "present", "places"))
                evidence = Evidence(scores, arrays["asked"], *further)
                check_sound(header.table, evidence, header.method == "default")
            except InputError, MemoryError:
                raise
            except Exception:  # zipfile and NumPy have a dozen kinds for a flipped bit
                raise InputError("not a score file, or a damaged one") from None
        return cls(header, evidence)


def fuse_scores(
    scores: Sequence[Scores],
    model: DispersedClassifier | None = None,
    method: str = "default",
    accept: Collection[str] = (),
) -> tuple[Federation, Decision]:
    """The tables, and what the model, which a command calls ``method``, would decide on them."""
    _check_together(scores)
    recipe = _recipe(model or DispersedClassifier())
    for one in scores:
        lacks = (
            one.header.local != type(recipe.local).__name__,
            recipe.is_product != (one.evidence.present is not None),
            recipe.needs_templates and one.header.table.templates is None,
            recipe.needs_held_out and one.header.table.held_out is None,
        )
        if any(lacks):
            raise InputError(
                f"{one.name!r} was scored for the method {one.header.method!r}, and lacks what "
                f"{method!r} needs; score it again with --method {method}"
            )
    federation = Federation([one.header.table for one in scores])
    check_agreement(_comparable(scores, federation), scores[0].header.target, accept)
    return federation, decide(federation, [one.evidence for one in scores], recipe.fuser)


def _from_percentiles(column: dict[str, Any]) -> dict[str, Any]:
    """Versions 1 and 2 give a number's 5th and 95th percentile, and categories without counts."""
    levels = column.get("levels", ())
    column["levels"] = {level: -(-column["n_present"] // len(levels)) for level in levels}
    if span := column.pop("span", None):
        for scale, ends in (("moments", np.array(span)), ("root", np.cbrt(span))):
            column[scale] = ends.mean(), np.ptp(ends) / _MIDDLE_90
    return column


def _comparable(scores: Sequence[Scores], federation: Federation) -> Federation:
    """Without an old file's numbers, wherever their middle 90% meet those of all other tables.

    Two percentiles tell too little of a skewed or binary column's mean for any finer test.
    """
    if all(one.header.version >= 3 for one in scores):
        return federation
    means, deviations = federation.moments("moments")
    reach = _MIDDLE_90 / 2 * deviations * (1 + TOLERANCE)
    low, high = means - reach, means + reach
    overlap = np.fmin(np.fmin.reduce(high) - low, high - np.fmax.reduce(low))
    # Spans of one width that only touch are shifted codes, such as 0 and 1 against 1 and 2.
    shifted = (overlap < 4 * TOLERANCE * reach) & np.isclose(deviations, np.fmin.reduce(deviations))
    apart = (overlap < 0) | shifted
    tables = [one.header.table.model_copy(deep=True) for one in scores]
    for i, (table, positions) in enumerate(zip(tables, federation.column_positions, strict=True)):
        for column, is_apart in zip(table.columns, apart[i, positions], strict=True):
            if scores[i].header.version < 3 and not is_apart:
                column.root = None
    return Federation(tables)


def _recipe(model: DispersedClassifier) -> Recipe:
    if not isinstance(model, DispersedClassifier):
        raise InputError("score files are for a rule or a DispersedClassifier, and no other object")
    return Recipe.of(model.estimator, model.fuser, model.random_state)


def _check_together(scores: Sequence[Scores]) -> None:
    first, names = scores[0], set()
    for other in scores:
        pair = f"{first.name!r} and {other.name!r}"
        if other.header.query != first.header.query:
            raise InputError(f"{pair} scored different queries")
        if len(other.evidence.scores) != len(first.evidence.scores):
            raise InputError(
                f"{pair} have other numbers of rows for the same queries, so one is damaged"
            )
        if other.name in names:
            raise InputError(
                f"two score files are from {other.name!r}; score each under its own name"
            )
        names.add(other.name)
    if not any(one.evidence.asked.any() for one in scores):
        raise InputError("the query shares no column with the tables")
