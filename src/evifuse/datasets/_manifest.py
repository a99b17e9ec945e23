"""The manifest: everything needed to turn a data set's files into a typed table."""

from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field, ValidationError

from evifuse.errors import InputError, explain
from evifuse.reading import MISSING, Column, Layout, Section


class File(Section):
    """One file, by its path from the manifest."""

    path: str = Field(pattern=r"^[^\x00]+$")
    sha256: str | None = None
    url: str | None = None
    part: Literal["train", "test"] | None = None
    site: str | None = None  # who collected it, if the files are independent local tables


class Split(Section):
    """How to draw a test set, unless the files name their parts."""

    test_share: float = Field(0.3, gt=0, lt=1)
    stratified: bool = True


class Manifest(Section):
    """A data set: its files, its columns and its credit."""

    version: Literal[1] = 1
    title: str = ""
    credit: str = ""
    files: list[File] = Field(min_length=1)
    layout: Layout = Layout()
    missing: list[str] = Field(list(MISSING))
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
        except (yaml.YAMLError, RecursionError) as error:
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
