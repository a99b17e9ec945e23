"""One column of a file, as the file holds it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from evifuse.arrays import Floats, Indices
from evifuse.errors import InputError
from evifuse.reading._numbers import MARKS, NO_NUMBER, Decimal, is_no_number, is_number, number
from evifuse.tabular import as_number

_TRIAL = 256  # cells; Arrow is slow to refuse a long column of words as numbers


@dataclass(frozen=True)
class Cells:
    """``content`` is Arrow text, or an array of what the format stores: numbers, dates or a mix.

    ``decimal`` is for the cells that are text. Without it, ``1.234`` has a decimal point unless
    ``doubts_points``, and ``1,234`` is ambiguous. Numbers that were read straight from text
    have ``verbatim``, which fetches that text for some lines.
    """

    name: str
    content: Any
    lines: Indices
    verbatim: Callable[[Indices], Any] | None = None
    missing: tuple[str, ...] = ()
    decimal: Decimal | None = None
    doubts_points: bool = False
    labels_rows: bool = False  # it is the first, and the header gives it no name
    as_dates: Mapping[float, datetime] | None = None  # the durations that a sheet stores as dates

    def __len__(self) -> int:
        return len(self.lines)

    def sample(self, most: int) -> list[Any]:
        """Cells that are not empty, at even steps."""
        some = self.content[:: -(-len(self) // most)].tolist()
        return [cell for cell in some if cell != "" and not pd.isna(cell)]

    @cached_property
    def coded(self) -> tuple[Indices, list[Any]]:
        """Each row's position among the distinct cells, or -1 if it is missing; and those."""
        content = self.verbatim(self.lines) if self.verbatim else self.content
        if isinstance(content, np.ndarray):
            codes, uniques = pd.factorize(content)
        else:
            encoded = content.dictionary_encode()
            codes, uniques = encoded.indices.to_numpy(), encoded.dictionary
        distinct, (marks, numbers, _) = uniques.tolist(), _codes(self.missing)
        kept = [
            position
            for position, cell in enumerate(distinct)
            if cell not in marks and not (numbers and number(cell, self.decimal or ".") in numbers)
        ]
        renumbered = np.full(len(distinct) + 1, -1)
        renumbered[kept] = np.arange(len(kept))
        return renumbered[codes], [distinct[position] for position in kept]

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """The numbers, if every cell is one as a program writes it; found without a loop."""
        _, codes, absent = _codes(self.missing)
        if self.verbatim and self.decimal == ",":
            return None
        if isinstance(self.content, np.ndarray):
            numbers = np.asarray(self.content, float) if self.content.dtype.kind in "fiu" else None
        elif len(self) > _TRIAL and self._cast(self.content[:_TRIAL], absent) is None:
            return None
        else:
            numbers = self._cast(self.content, absent)
        if numbers is None or np.isinf(numbers).any():
            return None
        return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers

    def numbers(self, *, lenient: bool = False) -> Floats:
        """Every cell as a number; NaN for a missing one and, if ``lenient``, for a word."""
        if self.plain_numbers is not None:
            return self.plain_numbers
        codes, distinct = self.coded
        if any(isinstance(cell, float) for cell in distinct):
            for at, cell in enumerate(distinct):
                if isinstance(cell, str) and cell.endswith("%"):  # a sheet stores 45% as 0.45
                    raise self.error(at, "is text among stored numbers; enter it as one")
        absent = [is_no_number(cell) or (lenient and not is_number(cell)) for cell in distinct]
        readings = [
            [
                np.nan if is_absent else number(cell, mark)
                for cell, is_absent in zip(distinct, absent, strict=True)
            ]
            for mark in sorted(MARKS, key=lambda mark: mark != self.decimal)
        ]
        usable = [np.array(reading, float) for reading in readings if None not in reading]
        if not usable:
            pairs = list(zip(*readings, strict=True))
            if (None, None) in pairs:
                raise self.error(
                    pairs.index((None, None)),
                    "is not a number; mend it, count it as missing (--missing), "
                    "or read the column as categories (--nominal)",
                )
            raise self.error(readings[0].index(None), "has another decimal mark than the rest")
        for position in np.flatnonzero(np.isinf(usable).any(axis=0)):
            raise self.error(position, "is too large a number")
        if self.decimal is None:
            for position in np.flatnonzero(np.abs(usable[0] - usable[-1]) > 0):
                if self.doubts_points or "," in distinct[position]:
                    raise self.error(position, "may have decimals or thousands; choose (--decimal)")
        return np.append(usable[0], np.nan)[codes]

    def error(self, position: Any, problem: str) -> InputError:
        """About one of the distinct cells, where it first stands."""
        codes, distinct = self.coded
        line = self.lines[(codes == position).argmax()]
        cell = spelled(distinct[position])
        return InputError(f"line {line}, column {self.name!r}: {cell!r} {problem}")

    def _cast(self, text: Any, absent: Any) -> Floats | None:
        present = pc.invert(pc.is_in(text, absent))
        text = text.filter(present)
        if self.decimal == "," or (self.decimal is None and self.doubts_points):
            if pc.any(pc.match_substring(text, ".")).as_py():
                return None
            text = pc.replace_substring(text, ",", ".") if self.decimal else text
        numbers = np.full(len(present), np.nan)
        try:
            numbers[present.to_numpy(zero_copy_only=False)] = text.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            return None
        return numbers


def spelled(cell: object) -> str:
    """A cell as a category or a name: the stored number 1.0 is ``1``."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


@lru_cache(maxsize=64)
def _codes(missing: tuple[str, ...]) -> tuple[frozenset[str], list[float], Any]:
    """The missing codes as text; as numbers, so that -9 matches -9.0; and all that is no number."""
    marks = frozenset(("", *missing))
    numbers = [code for code in map(as_number, missing) if code is not None]
    return marks, numbers, pa.array([*marks, *NO_NUMBER], pa.large_string())
