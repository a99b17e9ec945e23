"""Infer each column's type, and turn its cells into typed values."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evifuse.errors import InputError, listing, unknown
from evifuse.reading._cells import Cells, spelled
from evifuse.reading._dates import ISO, find_date_format, looks_like_dates, to_dates
from evifuse.reading._description import Column
from evifuse.reading._numbers import EXACT_WHOLE, LETTERED_MISSING, is_no_number, is_number, number
from evifuse.tabular import as_number, fold, matcher

_SAMPLE = 2000  # distinct cells, from which a type is inferred
_MOST_CODES = 10  # more distinct numbers than this are measurements, however many words stand by
_SLIP_SHARE = 0.2  # of the usual spelling's rows; a more common one may be meant
_TIME_FORMATS = (None, "%H:%M", "%H:%M:%S")  # by the number of colons
_CASED = re.compile(r".|(?:(\w)\W?\1+\W?)+|[\d\W]*")  # letters, genotypes and codes are no words


def find_column(names: Sequence[str], column: str | int) -> str:
    """A column by name, or by position: from 1, from -1 backwards, ``first`` or ``last``."""
    if isinstance(column, str) and (position := matcher(names)(column)) is not None:
        return names[position]
    spelled = {"first": "1", "last": "-1"}.get(str(column), str(column))
    if not re.fullmatch(r"-?\d+", spelled):
        raise unknown("column", column, names)
    if not 1 <= abs(position := int(spelled)) <= len(names):
        raise InputError(f"no column {column}: positions run from 1 to {len(names)}, or from -1")
    return names[position - (position > 0)]


def infer_column(cells: Cells, date_formats: Sequence[str] = ()) -> Column:
    if cells.plain_numbers is not None or _mostly_numbers(cells):
        return Column(name=cells.name, type="numeric")
    if looks_like_dates(cells) and (spelling := find_date_format(cells, date_formats)):
        return Column(name=cells.name, type="date", date_format=spelling)
    return Column(name=cells.name, type="nominal")


def _mostly_numbers(cells: Cells) -> bool:
    """A few words among many numbers are mistakes or missing codes, which parsing then reports."""
    codes, distinct = cells.coded
    numbers, words = list[int](), list[int]()
    for position in range(0, len(distinct), -(-len(distinct) // _SAMPLE) or 1):
        if not is_no_number(distinct[position]):
            (numbers if is_number(distinct[position]) else words).append(position)
    if numbers and all(str(distinct[i]).startswith("1:") for i in numbers):
        return False  # titres, not times
    if not numbers:  # without them, .c and .h are categories
        return not words and not any(LETTERED_MISSING.fullmatch(str(cell)) for cell in distinct)
    if not words:
        return True
    has_fractions = any(
        (number(distinct[i], ".") or number(distinct[i], ",") or 0) % 1 for i in numbers
    )
    counts = np.bincount(codes[codes >= 0], minlength=len(distinct))
    varied = len(numbers) > 2 * len(words) + (0 if has_fractions else 2)
    mostly_numbers = bool(counts[numbers].sum() > counts[words].sum())
    return varied and (len(numbers) > _MOST_CODES or mostly_numbers)


def missing_among_classes(cells: Cells) -> list[str]:
    """Marks such as ``.`` and ``.a``. But ``-`` beside ``+``, or ``.c`` beside ``.py``, is none."""
    marks = list(filter(is_no_number, cells.coded[1]))
    others = [cell for cell in cells.coded[1] if cell not in marks]
    if len(others) > 1 and all(map(is_number, others)):
        return marks
    if not others or any(str(cell).startswith(".") for cell in others):
        return []
    return list(filter(LETTERED_MISSING.fullmatch, marks))


def time_format(cells: Cells, known: Collection[str | None] = ()) -> str | None:
    """How a column of numbers spells times, if it does. It must agree with the ``known`` ways.

    Alone, ``59:30`` may as well count in hours; beside ``1:02:10``, that would change the order.
    """
    texts = enumerate(cells.coded[1] if cells.plain_numbers is None else ())
    colons = {
        cell.count(":"): at for at, cell in texts if isinstance(cell, str) and number(cell, ".")
    }
    own = {_TIME_FORMATS[n] for n in colons}
    if len(own | set(filter(None, known))) > 1 and any(colons):
        problem = (
            "is not spelled like the other times, so its unit is unclear; write all as h:mm:ss"
        )
        raise cells.error(colons[min(colons)], problem)
    return next(iter(own), None)


def slips(cells: Cells) -> dict[str, str]:
    """Rare spellings of a word, such as one ``Ill`` among many ``ill``, with the usual one."""
    labels = _labels(cells)
    if len(labels) > _SAMPLE or len(set(map(fold, labels))) == len(labels):
        return {}
    codes, _ = cells.coded
    counts = pd.Series(np.bincount(codes[codes >= 0])).groupby(labels).sum()
    usual = counts.groupby(fold).idxmax()
    return {
        label: usual[key]
        for label, count in counts.items()
        if count <= _SLIP_SHARE * counts[usual[key := fold(label)]] and not _CASED.fullmatch(key)
    }


def typed(cells: Cells, column: Column) -> Any:
    """The recoded values: an array of numbers or dates, or a categorical."""
    cells = _with_stored_dates(cells, column)
    if column.recode:
        codes, _ = cells.coded
        new = list(column.recode.values())
        found = zip(_matches(cells, list(column.recode)), cells.coded[1], strict=True)
        recoded = [cell if match is None else new[match] for match, cell in found]
        cells = replace(
            cells, content=np.array([*recoded, ""], object)[codes], verbatim=None, missing=()
        )
    if column.type == "date":
        return to_dates(cells, column.date_format or ISO)
    if column.type != "numeric":
        return _categories(cells, column)
    numbers = cells.numbers() if column.scale == 1 else cells.numbers() * column.scale
    whole = column.scale == 1 and not (numbers[0] % 1 or (numbers != np.rint(numbers)).any())
    return numbers.astype(np.int64) if whole and np.abs(numbers).max() < EXACT_WHOLE else numbers


def _with_stored_dates(cells: Cells, column: Column) -> Cells:
    """The manifests of releases before 0.3 take a sheet's durations from 24 hours on for dates."""
    if not (dates := cells.as_dates):
        return cells
    named = {*(column.levels or ()), *column.recode}
    if column.type != "date" and named.isdisjoint(map(spelled, dates.values())):
        return cells
    codes, distinct = cells.coded
    stored = [dates.get(cell, cell) for cell in distinct]
    return replace(cells, content=np.array([*stored, ""], object)[codes])


def _categories(cells: Cells, column: Column) -> pd.Categorical:
    labels = _labels(cells)
    levels = column.levels or sorted(set(labels))
    if len(set(levels)) < len(levels):
        raise InputError(f"column {column.name!r} lists a level twice")
    if not column.levels and None not in map(as_number, levels):
        levels.sort(key=float)
    elif not column.levels and column.type == "ordered":
        raise InputError(
            f"column {column.name!r} is ordered, so list its levels: {listing(levels)}"
        )
    if column.type == "binary" and len(levels) > 2:
        raise InputError(f"column {column.name!r} is binary, but holds {listing(levels)}")
    positions = (
        _matches(cells, levels) if column.levels else pd.Index(levels).get_indexer(labels).tolist()
    )
    if None in positions:
        raise cells.error(positions.index(None), f"is not among the levels {listing(levels)}")
    kind = pd.CategoricalDtype(pd.Index(levels, "str"), ordered=column.type == "ordered")
    return pd.Categorical.from_codes(
        np.array([*positions, -1], np.int32)[cells.coded[0]], dtype=kind
    )


def unquoted(name: str) -> str:
    """The manifests of releases before 0.3 spell names and labels with their single quotes."""
    return re.sub(r"^'(.*)'$", r"\1", name)


def _labels(cells: Cells) -> list[str]:
    """The code 1,0 is the code 1.0 of a file with decimal points."""
    labels = [unicodedata.normalize("NFC", spelled(cell)) for cell in cells.coded[1]]
    if cells.decimal != ",":
        return labels
    return [re.sub(r"^([+-]?\d+),(\d+)$", r"\1.\2", label) for label in labels]


def _matches(cells: Cells, known: list[str]) -> list[int | None]:
    """Each distinct cell's position among the known labels, where that is one-to-one."""
    labels = _labels(cells)
    unique = list(dict.fromkeys(labels))
    known = [one if one in unique else unquoted(one) for one in known]
    find_known, find_label = matcher(known), matcher(unique)
    found = {
        label: match
        for position, label in enumerate(unique)
        if (match := find_known(label)) is not None and find_label(known[match]) == position
    }
    return [found.get(label) for label in labels]
