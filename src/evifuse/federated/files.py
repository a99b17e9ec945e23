"""The files of an exchange. docs/federated.md says what each holds.

Each is a NumPy ``.npz`` archive with no pickled content: a JSON ``header``, the arrays that it
refers to, and a ``digest`` of both.
"""

import hashlib
import io
import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, model_validator

from evifuse.archives import read_arrays
from evifuse.errors import InputError
from evifuse.federated._encoding import Encoding
from evifuse.federated._features import Features
from evifuse.federated._records import Record, check_array
from evifuse.federated._ridges import JointModel
from evifuse.limits import check_limit
from evifuse.reading import Column, Layout, naming
from evifuse.sites import Part, TableSummary
from evifuse.tabular import Attribute, Table

VERSION = 1
_ARRAY = "$array"  # in the header, an object with this one key stands for an array

Hex = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
"""A key or a SHA-256 hash."""


class File(Record):
    called: ClassVar[str]
    version: Literal[1] = 1

    def to_bytes(self) -> bytes:
        arrays, content = self._arrays(), io.BytesIO()
        np.savez(content, allow_pickle=False, digest=_as_array(_digest(arrays)), **arrays)
        return content.getvalue()

    @property
    def digest(self) -> str:
        return _digest(self._arrays())

    @classmethod
    def read(cls, path: Path) -> Self:
        with naming(path), path.open("rb") as stream:
            try:
                found = _parsed(read_arrays(stream))
            except InputError, MemoryError:
                raise
            except Exception:  # zipfile and NumPy have a dozen kinds for a flipped bit
                raise InputError("not a file of `evifuse federate`, or a damaged one") from None
            if not isinstance(found, cls):
                raise InputError(f"this is {found.called}, and not {cls.called}")
        return found

    def _arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {}

        def set_aside(array: NDArray[Any]) -> dict[str, str]:
            arrays[name := f"array_{len(arrays)}"] = np.ascontiguousarray(array)
            return {_ARRAY: name}

        header = json.dumps(self.model_dump(), default=set_aside)
        return arrays | {"header": _as_array(header)}


class Conventions(Record):
    """How a site's file is written, so that a query can be read alike. It holds no value.

    ``naming`` are the attributes that name people, in which the sites need not agree.
    """

    layout: Layout
    missing: list[str]
    columns: list[Column] = Field(min_length=1)
    naming: list[str]

    @property
    def features(self) -> list[str]:
        return [column.label for column in self.columns if column.role == "feature"]


class Description(File):
    called = "a site's description"
    format: Literal["evifuse description"] = "evifuse description"
    public_key: Hex
    target: str
    table: TableSummary
    conventions: Conventions

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        _check_classes(self.table.classes)
        if len(self.table.class_counts) != len(self.table.classes) or not self.table.columns:
            raise ValueError("no table has this description")
        return self


class Key(File):
    """``sites`` are the public keys of the exchange, and ``answers`` a hash for each plan."""

    called = "a key file"
    format: Literal["evifuse key"] = "evifuse key"
    name: str
    private_key: Hex
    target: str
    reading: dict[str, Any]
    table: Hex
    description: Hex
    sites: list[Hex] = Field(default_factory=list)
    answers: dict[Hex, Hex] = Field(default_factory=dict)


class Site(Record):
    name: str
    public_key: Hex
    description: Hex
    conventions: Conventions


class Agreement(Record):
    """Who takes part, and the columns in which they may disagree."""

    sites: list[Site]
    target: str
    accepted: list[str]

    @model_validator(mode="after")
    def _can_be_masked(self) -> Self:
        check_limit("tables", len(self.sites))
        for name, count in Counter(site.name for site in self.sites).items():
            if count > 1:
                raise ValueError(f"two sites are called {name!r}")
        if len(set(self.public_keys)) < max(len(self.sites), 2):
            raise ValueError("masks need two sites or more, each with its own key")
        return self

    @property
    def public_keys(self) -> list[str]:
        return sorted(site.public_key for site in self.sites)


class Plan(File):
    """Without ``features`` it asks for round 2, and with them for round 3."""

    called = "a plan"
    format: Literal["evifuse plan"] = "evifuse plan"
    agreement: Agreement
    encoding: Encoding
    features: Features | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        _check_classes(self.encoding.classes)
        if self.features is not None:
            self.features.check_against(self.encoding)
        return self

    @property
    def round(self) -> Literal[2, 3]:
        return 2 if self.features is None else 3


class MaskedSums(File):
    called = "a site's masked sums"
    format: Literal["evifuse sums"] = "evifuse sums"
    name: str
    public_key: Hex
    plan: Hex
    round: Literal[2, 3]
    arrays: dict[str, np.ndarray]


class OwnRows(Record):
    """The table of the site that a model is adapted to."""

    name: str
    took_part: bool
    conventions: Conventions
    columns: list[tuple[str, Literal["numeric", "nominal", "ordered"], tuple[Any, ...]]]
    values: np.ndarray
    classes: list[str]
    groups: np.ndarray

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        check_array(np.nan_to_num(self.values), len(self.classes), len(self.columns))
        check_array(self.groups, len(self.classes), dtype=np.int64)
        return self

    @property
    def part(self) -> Part:
        attributes = tuple(Attribute(*column) for column in self.columns)
        return Part(Table(attributes, self.values, groups=self.groups), self.classes)


class Model(File):
    """With ``own`` rows it is adapted, which is computed anew whenever it is opened."""

    called = "a model"
    format: Literal["evifuse model"] = "evifuse model"
    agreement: Agreement
    joint: JointModel
    own: OwnRows | None = None


_ANY_FILE: TypeAdapter[File] = TypeAdapter(
    Annotated[Description | Key | Plan | MaskedSums | Model, Field(discriminator="format")]
)


def _parsed(arrays: dict[str, NDArray[Any]]) -> File:
    def with_arrays(fields: dict[str, Any]) -> Any:
        is_array = isinstance(fields.get(_ARRAY), str)
        return arrays[fields[_ARRAY]].copy() if is_array else fields

    fields = json.loads(arrays["header"].tobytes(), object_hook=with_arrays)
    if fields["format"] == "evifuse scores":
        raise InputError("this is a score file, which is for `evifuse fuse`")
    if (version := int(fields["version"])) > VERSION:
        raise InputError(f"its format is version {version}; this evifuse reads up to {VERSION}")
    if arrays.pop("digest").tobytes().decode() != _digest(arrays):
        raise ValueError("its content has changed")
    return _ANY_FILE.validate_python(fields)


def _digest(arrays: dict[str, NDArray[Any]]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode() + array.tobytes())
    return digest.hexdigest()


def _as_array(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def _check_classes(classes: list[Any]) -> None:
    if not all(isinstance(label, str) for label in classes) or len(set(classes)) < len(classes):
        raise ValueError("a file's classes are distinct texts")
