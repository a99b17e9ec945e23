"""A file's table before its columns have types."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from evifuse.reading._cells import Cells, spelled
from evifuse.reading._description import MISSING, Column, Layout
from evifuse.reading._numbers import EXACT_WHOLE, Decimal
from evifuse.tabular import plain_column


@dataclass(frozen=True)
class Sheet:
    """The columns, how they were laid out, and the types that the format ``declared``.

    ``missing_marks`` are the texts that mean a missing value in this format.
    """

    columns: list[Cells]
    layout: Layout
    declared: dict[str, Column] = field(default_factory=dict)
    missing_marks: tuple[str, ...] = MISSING
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Sheet:
        """A typed table, whose text is categories."""
        lines, columns, declared = np.arange(1, len(frame) + 1), [], {}
        for label, original in frame.items():
            name, column = str(label), plain_column(original)
            if isinstance(column.dtype, pd.CategoricalDtype):
                levels = [spelled(level).strip() for level in column.cat.categories.tolist()]
                content = text_array([*levels, ""]).take(
                    column.array.codes.astype(int) % (len(levels) + 1)
                )
                declared[name] = Column(name=name, type="nominal")
                if column.cat.ordered:
                    declared[name] = Column(name=name, type="ordered", levels=levels)
            elif _is_rounded(original, column):
                content = text_array(["" if pd.isna(cell) else str(int(cell)) for cell in original])
            else:
                content = column.to_numpy()
            columns.append(Cells(name, content, lines))
        return cls(columns, Layout(), declared, missing_marks=())

    @property
    def names(self) -> list[str]:
        return [cells.name for cells in self.columns]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def renamed(self, names: Sequence[str]) -> Sheet:
        pairs = zip(self.columns, names, strict=True)
        return replace(self, columns=[replace(cells, name=name) for cells, name in pairs])

    def without(self, rows: Sequence[int], reason: str) -> Sheet:
        """Leave out these rows, and note why."""
        if not len(rows):
            return self
        lines, kept = self.columns[0].lines, np.delete(np.arange(len(self)), rows)
        own = lines[kept]
        columns = [replace(c, content=c.content.take(kept), lines=own) for c in self.columns]
        notes = tuple(f"skipped line {line} as {reason}" for line in lines[list(rows)])
        return replace(self, columns=columns, notes=self.notes + notes)

    def cells(self, position: int, missing: Sequence[str], decimal: Decimal | None = None) -> Cells:
        """A column, ready to be typed. ``decimal`` counts only if the file leaves that open."""
        return replace(
            self.columns[position],
            missing=tuple(missing),
            decimal=self.layout.decimal or decimal,
            # Semicolons come from places where a point may group thousands.
            doubts_points=self.layout.separator == ";",
        )


def _is_rounded(original: pd.Series, plain: pd.Series) -> bool:
    """Whether it holds whole numbers that are too long for the floats that they became."""
    return (
        plain.dtype.kind == "f"
        and (plain.abs() >= EXACT_WHOLE).any()
        and pd.api.types.infer_dtype(original) in ("integer", "integer-na", "decimal")
        and all(cell == int(cell) for cell in original.dropna())
    )


def text_array(cells: Sequence[str]) -> Any:
    return pa.array(cells, pa.large_string())
