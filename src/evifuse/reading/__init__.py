"""A user's file as a typed table."""

from evifuse.reading._cells import Cells, read_cells
from evifuse.reading._columns import infer_column, present, typed
from evifuse.reading._description import MISSING, Column, Layout, Section
from evifuse.reading._read import Inspection, inspect_file, naming, read_table, typed_table
from evifuse.reading._values import find_decimal

__all__ = [
    "MISSING",
    "Cells",
    "Column",
    "Inspection",
    "Layout",
    "Section",
    "find_decimal",
    "infer_column",
    "inspect_file",
    "naming",
    "present",
    "read_cells",
    "read_table",
    "typed",
    "typed_table",
]
