"""ARFF as Weka's manual defines it, and KEEL's dialect of it.

liac-arff and SciPy refuse tabs, comments after a row, dates or escapes, all of which it allows.
"""

import re
from collections.abc import Iterator

import numpy as np

from evifuse.errors import InputError, listing
from evifuse.limits import check_limit
from evifuse.reading._cells import Cells
from evifuse.reading._dates import ISO
from evifuse.reading._description import Column, Layout
from evifuse.reading._sheet import Sheet, text_array

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}'"]|[^\s,{}%]+""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_MISSING_MARKS = {"?", "<null>"}
_JAVA_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f",
    "a": "%p", "EEEE": "%A", "EEE": "%a", "Z": "%z", "XXX": "%z", "X": "%z", "z": "%Z",
}  # fmt: skip


def is_arff(content: bytes) -> bool:
    return bool(re.search(rb"(?im)^[ \t]*@relation\b", content[:200_000]))


def read_arff(text: str, layout: Layout) -> Sheet:
    numbered = _tokens(text)
    attributes: list[tuple[Column, list[str]]] = []
    for line, (keyword, *rest) in numbered:
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(line, rest))
            check_limit("columns", len(attributes))
    zeros = [levels[0] if levels else "0" for _, levels in attributes]
    rows = {line: _row(line, tokens, zeros) for line, tokens in numbered}
    if not rows or not attributes:
        raise InputError("the file has a header but no rows")
    lines, columns = np.array(list(rows)), []
    for (column, levels), values in zip(attributes, zip(*rows.values(), strict=True), strict=True):
        cells = Cells(column.name, text_array(values), lines, decimal=".")
        for position, value in enumerate(cells.coded[1] if levels else ()):
            if value not in levels:
                raise cells.error(position, f"is not among the declared {listing(levels)}")
        columns.append(
            Cells(column.name, cells.numbers(), lines) if column.type == "numeric" else cells
        )
    return Sheet(
        columns, layout, {column.name: column for column, _ in attributes}, missing_marks=()
    )


def _tokens(text: str) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate(re.split(r"\r\n?|\n", text), start=1):
        tokens = [token for token in _TOKEN.findall(content) if token[0] != "%"]
        if "'" in tokens or '"' in tokens:
            raise InputError(f"line {line} has a quote that is not closed")
        if tokens:
            yield line, tokens


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return "" if token in _MISSING_MARKS else token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1]).strip()


def _attribute(line: int, tokens: list[str]) -> tuple[Column, list[str]]:
    """Its column, and any levels. A declared integer is any number, as in Weka."""
    name, kind, *rest = [*tokens, "", ""][: max(len(tokens), 2)]
    name, kind = _value(name) if name else "", kind.lower().partition("[")[0]
    if kind in ("numeric", "real", "integer"):
        return Column(name=name), []
    if kind == "date":
        spelling = _from_java(line, _value(rest[0])) if rest else ISO
        return Column(name=name, type="date", date_format=spelling), []
    if kind == "string" or (kind == "{" and rest[-1:] == ["}"]):
        return Column(name=name, type="nominal"), list(map(_value, rest[:-1]))
    raise InputError(f"line {line}: an attribute needs a name, and a number, text or date type")


def _from_java(line: int, pattern: str) -> str:
    def field(found: re.Match[str]) -> str:
        if found[1] is not None:
            return found[1]
        if found[0] not in _JAVA_FIELDS:
            raise InputError(f"line {line}: the date field {found[0]!r} is not supported")
        return _JAVA_FIELDS[found[0]]

    return re.sub(r"'([^']*)'|([A-Za-z])\2*", field, pattern)


def _row(line: int, tokens: list[str], zeros: list[str]) -> list[str]:
    """Dense, or sparse: ``{position value, …}``."""
    if "{" in tokens[1:]:
        raise InputError(f"line {line} gives its object a weight, which no method here takes")
    if tokens[0] != "{":
        if len(tokens) != len(zeros):
            raise InputError(f"line {line} has {len(tokens)} cells, but the table has {len(zeros)}")
        return list(map(_value, tokens))
    row = zeros.copy()
    try:
        for position, token in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            row[int(position)] = _value(token)
    except ValueError, IndexError:
        raise InputError(f"line {line} is no sparse row of {len(zeros)} attributes") from None
    return row
