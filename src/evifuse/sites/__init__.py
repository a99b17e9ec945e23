"""Tables that were collected apart: what each may tell, how they align, and whether they agree."""

from evifuse.sites._agreement import check_agreement, check_tables
from evifuse.sites._familiar import check_familiar
from evifuse.sites._federation import Federation
from evifuse.sites._parts import Part, local_parts, positions_of
from evifuse.sites._summary import (
    FEWEST_PEOPLE,
    PEOPLE_DIGITS,
    ColumnSummary,
    HeldOut,
    Moments,
    TableSummary,
    outline,
    summarise,
)

__all__ = [
    "FEWEST_PEOPLE",
    "PEOPLE_DIGITS",
    "ColumnSummary",
    "Federation",
    "HeldOut",
    "Moments",
    "Part",
    "TableSummary",
    "check_agreement",
    "check_familiar",
    "check_tables",
    "local_parts",
    "outline",
    "positions_of",
    "summarise",
]
