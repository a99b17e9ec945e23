"""The catalogue of data sets, and the readers under it."""

from evifuse.datasets._catalogue import catalogue, fetch, find_manifest, load_dataset
from evifuse.datasets._dataset import Dataset
from evifuse.datasets._manifest import Column, Manifest
from evifuse.datasets._read import read_table

__all__ = [
    "Column",
    "Dataset",
    "Manifest",
    "catalogue",
    "fetch",
    "find_manifest",
    "load_dataset",
    "read_table",
]
