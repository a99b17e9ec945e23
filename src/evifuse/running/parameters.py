"""A notebook's parameters: validated, with None for the paper's value."""

import ast
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from evifuse.errors import InputError, explain, unknown


def _as_list(value: Any) -> Any:
    """papermill's ``-p`` delivers a list as one string, and a list of one as a bare value."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in value.strip("[]() ").split(",") if item.strip()]
    return value if isinstance(value, list | tuple) else [value]


type Several[Item] = Annotated[
    tuple[Item, ...],
    BeforeValidator(_as_list),
    Field(min_length=1),
    AfterValidator(lambda items: tuple(dict.fromkeys(items))),
]


def _as_list_or_dict(value: Any) -> Any:
    """Names may repeat in a list; other things, such as frames, cannot be compared."""
    if value is None:
        return None
    if not (items := dict(value) if isinstance(value, Mapping) else tuple(_as_list(value))):
        raise ValueError("it is empty")
    are_names = isinstance(items, tuple) and all(isinstance(item, str) for item in items)
    return tuple(dict.fromkeys(items)) if are_names else items


Labelled = Annotated[Any, BeforeValidator(_as_list_or_dict)]
"""Data sets or methods: a list of names, or a dict from a label to a name or the thing itself."""
SeveralRepeats = Annotated[int, Field(ge=1), AfterValidator(lambda n: max(n, 2))]
"""An interval needs two, so a run with ``-p repeats 1`` gets two."""
Share = Annotated[float, Field(ge=0, le=1)]


class Parameters(BaseModel):
    """The base of each study's parameters; its defaults are the paper's values."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    QUICK: ClassVar[dict[str, Any]] = {}
    """The reduced grid, for whatever the user does not set."""

    seed: int = 0
    quick: bool = False

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        given = {name: v for name, v in values.items() if not _is_unset(v)}
        try:
            parameters = cls(**given)
            return cls(**cls.QUICK | given) if parameters.quick else parameters
        except ValidationError as error:
            raise InputError(f"parameter {explain(error)}") from None

    def departures(self) -> dict[str, Any]:
        """The values that are not the default ones. Another seed is the same experiment."""
        values = {name: _in_words(value) for name, value in self if name != "seed"}
        return {name: v for name, v in values.items() if v != type(self).model_fields[name].default}

    def own_labels(self) -> set[str]:
        """The labels that stand for something else than evifuse's thing of that name."""
        given = (getattr(self, name, None) for name in ("datasets", "methods", "classifiers"))
        pairs = (pair for one in given if isinstance(one, dict) for pair in one.items())
        own = {str(label) for label, thing in pairs if _in_words(thing) != label}
        listed = _in_words(getattr(self, "datasets", None))
        files = map(Path, map(str, listed)) if isinstance(listed, tuple) else ()
        return own | {file.stem for file in files if file.suffix}


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value == "None")


def _in_words(value: Any) -> Any:
    """A parameter's value, with its kind in place of a frame or a function."""
    if isinstance(value, dict):
        return {label: _in_words(thing) for label, thing in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_in_words, value))
    if value is None or isinstance(value, str | int | float):
        return value
    return str(value) if isinstance(value, PathLike) else f"<{type(value).__name__}>"


def assigned(cell: str) -> list[str]:
    """The names that a parameters cell sets."""
    return [
        target.id
        for node in ast.parse(cell).body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    ]


def notebook_values(namespace: Mapping[str, Any], known: list[str]) -> dict[str, Any]:
    """The parameters in a kernel's namespace; one that the notebook lacks is an error.

    papermill only warns about such a name. It shows in the kernel's history, in the cell
    that papermill injects after the notebook's own.
    """
    history = namespace.get("In", [])[:-1]
    if history and history[-1].startswith("# Parameters\n"):
        declared = [name for cell in history[:-1] for name in assigned(cell)]
        for name in assigned(history[-1]):
            if name not in declared and not name.startswith("PAPERMILL_"):
                raise unknown("parameter", name, declared)
    return {name: namespace[name] for name in known if name in namespace}
