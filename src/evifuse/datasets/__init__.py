"""The catalogue of data sets, and their manifests, splits and corruptions."""

from evifuse.datasets._catalogue import catalogue, fetch, find_manifest, load_dataset, suite
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._joining import joined, with_sites
from evifuse.datasets._manifest import File, Manifest
from evifuse.datasets._query import Query, read_query, read_truth
from evifuse.datasets._sources import (
    add_dataset,
    input_files,
    is_path,
    is_plain_file,
    local_tables,
    naming_columns,
    open_sources,
    require_classes,
    table_groups,
)
from evifuse.reading import Column, read_table

__all__ = [
    "Column",
    "Dataset",
    "File",
    "Manifest",
    "Query",
    "add_dataset",
    "catalogue",
    "fetch",
    "find_manifest",
    "input_files",
    "is_path",
    "is_plain_file",
    "joined",
    "load_dataset",
    "local_tables",
    "naming_columns",
    "open_sources",
    "read_query",
    "read_table",
    "read_truth",
    "require_classes",
    "suite",
    "table_groups",
    "with_sites",
]
