"""The catalogue of data sets, and the readers under it."""

from evifuse.datasets._catalogue import catalogue, fetch, find_manifest, load_dataset
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._manifest import Column, Manifest
from evifuse.datasets._query import read_query
from evifuse.datasets._read import read_table
from evifuse.datasets._sources import add_dataset, local_tables, open_sources, require_classes

__all__ = [
    "Column",
    "Dataset",
    "Manifest",
    "add_dataset",
    "catalogue",
    "fetch",
    "find_manifest",
    "load_dataset",
    "local_tables",
    "open_sources",
    "read_query",
    "read_table",
    "require_classes",
]
