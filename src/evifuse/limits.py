"""The largest inputs that evifuse takes; beyond them, time or memory would run out."""

from evifuse.errors import InputError

LIMITS = {
    "columns": 50_000,  # a whole expression array
    "columns to explain": 1_000,  # each takes one more prediction of all the columns
    "classes": 1_000,  # the default model holds a matrix for each
    "tables": 500,  # each is a model of its own, and a part of every profile
    "encoded columns in a federated model": 1_000,  # a site's file grows with their square
    "classes in a federated model": 200,  # each needs some of the 400 landmarks
    "bytes in this file, unpacked": 2**30,  # of a score file or a federated one
}


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise InputError(f"there are {count:,} {what}; the limit is {LIMITS[what]:,}")
