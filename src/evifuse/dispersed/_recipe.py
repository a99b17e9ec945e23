"""What a local model and a fuser ask of each table."""

import inspect
from dataclasses import dataclass
from typing import Any

from evifuse.errors import InputError, unknown
from evifuse.fusion import FUSERS, TEMPLATE_RULES
from evifuse.local import RidgeBayes


@dataclass(frozen=True)
class Recipe:
    """``fuser`` is never "auto" here."""

    local: Any
    fuser: Any

    @classmethod
    def of(cls, estimator: Any, fuser: Any, random_state: Any = None) -> Recipe:
        """The default local model has a fixed seed, unless a ``random_state`` is given."""
        names = ["auto", "product", *FUSERS]
        if not (fuser in names or callable(fuser) or hasattr(fuser, "fit")):
            raise unknown("fuser", fuser, names)
        default = RidgeBayes() if random_state is None else RidgeBayes(random_state=None)
        local = default if estimator is None else estimator
        has_scores = hasattr(local, "class_scores")
        if fuser == "product" and has_scores:
            raise InputError("the product needs probabilities, but this estimator has class_scores")
        return cls(local, ("sum" if has_scores else "product") if fuser == "auto" else fuser)

    @property
    def is_product(self) -> bool:
        return bool(self.fuser == "product")

    @property
    def needs_templates(self) -> bool:
        return isinstance(self.fuser, str) and self.fuser in TEMPLATE_RULES

    @property
    def needs_held_out(self) -> bool:
        return takes_tables(self.fuser)


def takes_tables(rule: Any) -> bool:
    """Whether it is a function ``rule(profiles, tables)``."""
    try:
        return "tables" in inspect.signature(rule).parameters
    except TypeError, ValueError:  # no function, or a compiled one
        return False
