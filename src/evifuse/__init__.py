"""Classifier fusion: over dispersed tables, and of a classifier with a clustering."""


def __getattr__(name: str) -> str:
    """``__version__``, on demand: importing the metadata would slow every command's start."""
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version

    return version("evifuse")
