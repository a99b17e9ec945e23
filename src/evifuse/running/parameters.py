"""A notebook's parameters: validated, with None for the paper's value."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    ValidationError,
)

from evifuse.errors import InputError, explain, unknown

Item = TypeVar("Item")


def _as_list(value: Any) -> Any:
    """papermill's ``-p`` delivers a list as one string, and a list of one as a bare value."""
    if isinstance(value, str):
        return [item.strip(" '\"") for item in value.strip("[]() ").split(",") if item.strip()]
    return value if isinstance(value, list | tuple) else [value]


Several = Annotated[
    tuple[Item, ...],
    BeforeValidator(_as_list),
    Field(min_length=1),
    AfterValidator(lambda items: tuple(dict.fromkeys(items))),
]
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
        given = {name: v for name, v in values.items() if v is not None and v != "None"}
        try:
            parameters = cls(**given)
            return cls(**cls.QUICK | given) if parameters.quick else parameters
        except ValidationError as error:
            raise InputError(f"parameter {explain(error)}") from None

    def departures(self) -> dict[str, Any]:
        """The values that are not the default ones. Another seed is the same experiment."""
        return self.model_dump(exclude_defaults=True, exclude={"seed"})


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


class Placement(Parameters):
    """Where the tasks run, which changes no result."""

    jobs: PositiveInt | None = None
    scheduler: str | None = None
