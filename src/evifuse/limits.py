"""The largest inputs that evifuse takes. Beyond them, memory would run out before an answer."""

from __future__ import annotations

from evifuse.errors import InputError

LIMITS = {
    "columns": 50_000,  # a whole expression array
    "classes": 1_000,  # the default model holds a matrix for each
    "tables": 500,  # the product rule solves as many equations for each object
    "bytes in a score file, unpacked": 2**30,
}


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise InputError(f"there are {count:,} {what}; the limit is {LIMITS[what]:,}")
