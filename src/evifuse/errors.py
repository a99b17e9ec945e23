"""The errors that are the user's to mend, which the commands print without a traceback."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(ValueError):
    """A file, table or parameter cannot be used; the message says where and why."""


class DataUnavailableError(InputError):
    """A data set's files are not on this machine and could not be downloaded."""


class MethodError(InputError):
    """A method failed on a data set. Its own traceback follows the message's first line."""


class TablesDisagreeError(InputError):
    """Tables seem to mean different things by one ``column``."""

    def __init__(self, problem: str, column: object) -> None:
        super().__init__(problem, column)
        self.problem, self.column = problem, column

    def __str__(self) -> str:
        return (
            f"{self.problem}. Recode one of them (for a file, in its manifest from `evifuse data "
            f"add`), or pass accept=[{self.column!r}] or --accept {str(self.column)!r}"
        )


def unknown(what: str, name: object, known: Iterable[object]) -> InputError:
    """Build the error for a name that is not among the known ones."""
    names = [str(option) for option in known]
    close = get_close_matches(str(name), names, n=1)
    hint = f"did you mean {close[0]!r}? " if close else ""
    return InputError(f"unknown {what} {name!r}; {hint}choose from {listing(names, 20)}")


def listing(values: Iterable[object], most: int = 6) -> str:
    """Quote the first few values for a one-line message."""
    quoted = [repr(str(value)) for value in values]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def explain(error: ValidationError) -> str:
    """The first of pydantic's complaints, in one line that names the field."""
    first = error.errors()[0]
    place, message = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    given = f" (got {first['input']!r})" if isinstance(first["input"], str | int | float) else ""
    return f"{place}: {message}{given}".removeprefix(": ")
