"""How a file holds its table, and what each column is."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

_SPREADSHEET_ERRORS = ("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?")
MISSING = (
    "?",
    "NA",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "<NA>",
    r"\N",
    *_SPREADSHEET_ERRORS,
)
"""What counts as missing by default, beside an empty cell. ``None`` is a category."""


class Section(BaseModel):
    """A part of a manifest, in which a misspelled field is an error."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Layout(Section):
    """How a file holds its table. What is None is inferred."""

    encoding: str | None = None
    separator: str | None = Field(None, min_length=1, max_length=1)  # " " is any run of blanks
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    skip_rows: int | None = Field(None, ge=0)  # non-empty rows above the table
    sheet: str | None = None


class Column(Section):
    """One column of the file: its type, its role, and how to respell it."""

    name: str
    type: Literal["numeric", "nominal", "binary", "ordered", "date"] = "numeric"
    role: Literal["feature", "target", "id", "site", "ignore"] = "feature"
    levels: list[str] | None = None  # of an ordered column, lowest first
    missing: list[str] = []
    recode: dict[str, str] = {}
    scale: float = Field(1.0, allow_inf_nan=False)  # multiplies a number, to change its unit
    date_format: str | None = None  # of a numeric column, how it spells times
    rename: str | None = None

    @property
    def label(self) -> str:
        """Its name in the typed table."""
        return self.rename or self.name
