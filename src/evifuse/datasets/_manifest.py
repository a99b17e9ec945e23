"""The manifest: everything needed to turn a data set's files into a typed table."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from evifuse.errors import InputError, explain

MISSING = ("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A")
"""What counts as missing by default, beside an empty cell. ``None`` is a category."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Layout(_Strict):
    """How a file holds its table. What is None is inferred."""

    encoding: str | None = None
    separator: str | None = Field(None, min_length=1, max_length=1)  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    skip_rows: int | None = Field(None, ge=0)  # non-empty rows above the table
    sheet: str | None = None


class Column(_Strict):
    """One column of the file: its type, its role, and how to respell it."""

    name: str
    type: Literal["numeric", "nominal", "binary", "ordered", "date"] = "numeric"
    role: Literal["feature", "target", "id", "ignore"] = "feature"
    levels: list[str] | None = None  # of an ordered column, lowest first
    missing: list[str] = []
    recode: dict[str, str] = {}
    scale: float = Field(1.0, allow_inf_nan=False)  # multiplies a number, to change its unit
    date_format: str | None = None
    rename: str | None = None


class File(_Strict):
    """One file, by its path from the manifest."""

    path: str
    sha256: str | None = None
    url: str | None = None
    part: Literal["train", "test"] | None = None
    site: str | None = None  # who collected it, if the files are independent local tables


class Split(_Strict):
    """How to draw a test set, unless the files name their parts."""

    test_share: float = Field(0.3, gt=0, lt=1)
    stratified: bool = True


class Manifest(_Strict):
    """A data set: its files, its columns and its credit."""

    version: Literal[1] = 1
    title: str = ""
    credit: str = ""
    files: list[File] = Field(min_length=1)
    layout: Layout = Layout()
    missing: list[str] = list(MISSING)
    split: Split = Split()
    columns: list[Column] = Field(min_length=1)

    @classmethod
    def read(cls, path: Path) -> Manifest:
        try:
            # BaseLoader keeps `no` and `01` as text; the fields then give each value its type.
            fields = yaml.load(path.read_bytes(), Loader=yaml.BaseLoader)
            if isinstance(fields, dict) and fields.pop("version", "1") != "1":
                raise InputError(f"{path}: this manifest needs a newer evifuse")
            return cls.model_validate(fields)
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from None
        except ValidationError as error:
            raise InputError(f"{path}: {explain(error)}") from None

    def to_yaml(self) -> str:
        fields = self.model_dump(exclude_defaults=True)
        columns = [
            {"name": column.name, "type": column.type, **rest}
            for column, rest in zip(self.columns, fields.pop("columns"), strict=True)
        ]
        return yaml.safe_dump(
            {"version": self.version, **fields, "columns": columns},
            sort_keys=False,
            allow_unicode=True,
            default_flow_style=None,
            width=200,
        )
