"""The papers, and our own studies: one folder each, which declares its ``PART``."""

from importlib import import_module

from evifuse.running.study import Part

_FOLDERS = (
    "overview",
    "dispersed_2021",
    "credal_2017",
    "beyond.benchmark",
    "beyond",
    "own_data",
    "guides",
)

PARTS: tuple[Part, ...] = tuple(import_module(f"{__name__}.{name}").PART for name in _FOLDERS)
STUDIES = tuple(study for part in PARTS for study in part.studies)
