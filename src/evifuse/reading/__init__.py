"""A user's file as a typed table."""

from evifuse.reading._cells import Cells, spelled
from evifuse.reading._columns import (
    find_column,
    infer_column,
    missing_among_classes,
    time_format,
    typed,
    unquoted,
)
from evifuse.reading._dates import find_date_format
from evifuse.reading._description import MISSING, Column, Layout, Section
from evifuse.reading._formats import read_sheet, table_name
from evifuse.reading._identifiers import counts_rows, identifies
from evifuse.reading._read import (
    Inspection,
    column_options,
    inspect_file,
    inspect_sheet,
    naming,
    read_table,
    typed_table,
)
from evifuse.reading._sheet import Sheet

__all__ = [
    "MISSING",
    "Cells",
    "Column",
    "Inspection",
    "Layout",
    "Section",
    "Sheet",
    "column_options",
    "counts_rows",
    "find_column",
    "find_date_format",
    "identifies",
    "infer_column",
    "inspect_file",
    "inspect_sheet",
    "missing_among_classes",
    "naming",
    "read_sheet",
    "read_table",
    "spelled",
    "table_name",
    "time_format",
    "typed",
    "typed_table",
    "unquoted",
]
