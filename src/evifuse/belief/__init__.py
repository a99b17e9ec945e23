"""Belief functions, batched over objects.

>>> witness = Mass.from_dict({"ab": 0.8, ...: 0.2}, classes="abc")
>>> camera = Mass.from_dict({"bc": 0.5, ...: 0.5}, classes="abc")
>>> combine([witness, camera], rule="dempster")
Mass({b}: 0.4, {a, b}: 0.4, {b, c}: 0.1, {a, b, c}: 0.1)
"""

from evifuse.belief._comparison import at_least_as_committed, conflict, jousselme_distance
from evifuse.belief._enumeration import MAX_COMBINATIONS
from evifuse.belief._focal_sets import TotalConflictError
from evifuse.belief._lattice import MAX_CLASSES
from evifuse.belief._mass import Mass, combine
from evifuse.belief._rules import RULES

__all__ = [
    "MAX_CLASSES",
    "MAX_COMBINATIONS",
    "RULES",
    "Mass",
    "TotalConflictError",
    "at_least_as_committed",
    "combine",
    "conflict",
    "jousselme_distance",
]
