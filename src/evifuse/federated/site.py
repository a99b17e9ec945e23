"""A site's steps of an exchange. Its key file remembers what it has told, and to whom."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from evifuse.datasets import Dataset, local_tables, naming_columns, table_groups
from evifuse.errors import InputError
from evifuse.federated._description import describe
from evifuse.federated._masks import masked, new_private_key, public_key
from evifuse.federated._moments import moment_sums
from evifuse.federated._ridges import gram_sums
from evifuse.federated.files import (
    Conventions,
    Description,
    Key,
    MaskedSums,
    Model,
    OwnRows,
    Plan,
)
from evifuse.reading import Column, Layout
from evifuse.sites import FEWEST_PEOPLE, Part, TableSummary, local_parts
from evifuse.tabular import fold
from evifuse.threads import one_blas_thread

_MANY_CATEGORIES = 10  # with fewer, another column could be constant in each by chance
_NEARLY_ALL, _VARIED = 0.9, 0.8  # of the categories: agree in a column; at most, share its value
_START_ANEW = "to start a new exchange, every site runs `describe` with a new --key"


@dataclass(frozen=True)
class SiteTable:
    data: Dataset
    part: Part

    @classmethod
    def of(cls, data: Dataset) -> Self:
        tables, target = local_tables([data], unlabelled=True)
        if len(tables) > 1:
            raise InputError(f"{data.name} holds {len(tables)} tables; each site uses its own")
        (part,) = local_parts(tables, target, table_groups([data])).values()
        return cls(data, part)

    def describe(
        self, name: str, target: str, reading: dict[str, Any], key: Key | None = None
    ) -> tuple[Description, Key]:
        """A ``key`` that exists is kept, so that a site can mend its table after the audit."""
        if (people := len(np.unique(np.asarray(self.part.table.groups)))) < FEWEST_PEOPLE:
            raise InputError(f"a site needs {FEWEST_PEOPLE} people, and this table has {people}")
        if key and key.name != name:
            raise InputError(f"this key is that of {key.name!r}; give {name!r} a --key of its own")
        private_key = key.private_key if key else new_private_key()
        description = Description(
            public_key=public_key(private_key),
            target=str(self.data.y.name),
            table=describe(name, self.part),
            conventions=self._conventions(),
        )
        _refuse_names(description.table, self.part, reading.get("keep", ()))
        if key and key.answers:
            if (key.table, key.description) != (self._digest, description.digest):
                raise InputError(f"this key has answered for another description; {_START_ANEW}")
            return description, key
        return description, Key(
            name=name,
            private_key=private_key,
            target=target,
            reading=reading,
            table=self._digest,
            description=description.digest,
        )

    def answer(self, plan: Plan, key: Key) -> tuple[MaskedSums, Key]:
        """The masked sums, and the key file that must be stored before they leave."""
        ours, sites, digest = public_key(key.private_key), plan.agreement.public_keys, plan.digest
        described = {site.public_key: site.description for site in plan.agreement.sites}
        if ours not in described:
            raise InputError(f"the plan is of another exchange: it lacks the key of {key.name!r}")
        if key.sites not in ([], sites):
            raise InputError(
                f"this key has answered with other sites, and comparing the totals could give "
                f"one away; {_START_ANEW}"
            )
        if self._digest != key.table:
            raise InputError("the table has changed since it was described; use it as it was")
        if described[ours] != key.description:
            raise InputError(f"the plan was made from an earlier description of {key.name!r}")
        with one_blas_thread(), np.errstate(all="ignore"):  # `masked` refuses what overflows
            if plan.features is None:
                sums = moment_sums(self.part, plan.encoding)
            else:
                sums = gram_sums(self.part, plan.encoding, plan.features)
        arrays = masked(sums, key.private_key, sites, digest)
        answer = MaskedSums(
            name=key.name, public_key=ours, plan=digest, round=plan.round, arrays=arrays
        )
        if key.answers.get(digest, answer.digest) != answer.digest:
            raise InputError(
                "this plan has been answered with other sums, and one mask must not cover two; "
                "send the earlier file again"
            )
        answers = key.answers | {digest: answer.digest}
        return answer, key.model_copy(update={"sites": sites, "answers": answers})

    def adapt(self, model: Model, key: Key) -> Model:
        """The table may have grown since the exchange, or be of a site that took no part."""
        table = self.part.table
        own = OwnRows(
            name=key.name,
            took_part=public_key(key.private_key) in model.agreement.public_keys,
            conventions=self._conventions(with_values=True),
            columns=[(str(one.name), one.kind, one.levels) for one in table.attributes],
            values=table.values,
            classes=list(self.part.y),
            groups=np.asarray(table.groups, np.int64),
        )
        return model.model_copy(update={"own": own})

    @cached_property
    def _digest(self) -> str:
        """Of the values, classes and people, whatever the order of the rows and columns."""
        table, frame = self.part.table, self.part.table.to_frame().sort_index(axis=1)
        labelled = frame.set_axis(range(frame.shape[1]), axis=1).assign(y=np.asarray(self.part.y))
        rows = pd.util.hash_pandas_object(labelled, index=False)
        people = np.sort(rows.groupby(table.groups).sum().to_numpy())
        return hashlib.sha256(repr(list(frame)).encode() + people.tobytes()).hexdigest()

    def _conventions(self, *, with_values: bool = False) -> Conventions:
        """A column's ``levels`` and ``recode`` may name a rare category."""
        manifest = self.data.manifest
        assert manifest is not None  # a command reads files
        reported = {"type", "role", "missing", "date_format"}
        columns = [
            one if with_values else Column(name=one.label, **one.model_dump(include=reported))
            for one in manifest.columns
        ]
        return Conventions(
            layout=Layout(separator=manifest.layout.separator, decimal=manifest.layout.decimal),
            missing=manifest.missing,
            columns=columns,
            naming=naming_columns([self.data]),
        )


def _refuse_names(reported: TableSummary, part: Part, kept: Collection[str]) -> None:
    """A name with five visits looks like a category of five people, and would leave the site.

    What gives it away is that its rows always agree in another column, such as age or sex.
    """
    for j, column in enumerate(reported.columns):
        is_many = column.kind == "categorical" and len(column.levels) >= _MANY_CATEGORIES
        if not is_many or fold(column.name) in map(fold, kept):
            continue
        keys = pd.Series(part.table.values[:, j])
        keys = keys.where(keys.map(keys.value_counts()) >= FEWEST_PEOPLE)
        others = [(f"{name!r}", k) for k, name in enumerate(part.table.names) if k != j]
        for name, k in [*others, ("their class", None)]:
            values = np.asarray(part.y) if k is None else part.table.values[:, k]
            groups = pd.Series(values).groupby(keys)
            most_common = groups.first().value_counts(normalize=True).max()
            if (groups.nunique() == 1).mean() >= _NEARLY_ALL and most_common <= _VARIED:
                raise InputError(
                    f"the column {column.name!r} seems to name people, since its rows with one "
                    f"value agree in {name}. Pass it to --identifier, or to --keep if its "
                    "values may leave the site"
                )
