"""What a method's name stands for, in every study and command."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sklearn.base import clone

from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.errors import InputError, unknown
from evifuse.fusion import FUSERS, learner_for
from evifuse.neighbors import GowerKNN
from evifuse.tasks.user_code import UserCode, is_user_code, load_user_code

NAMES = ("default", *FUSERS)


@dataclass(frozen=True)
class Method:
    """A built-in method, or with ``code`` one of the user's own."""

    name: str
    code: UserCode | None = None

    def load(self) -> Any:
        """A whole ``DispersedClassifier``, or a fuser for the scores of the per-class k-NN."""
        if self.code is not None:
            return self.code.load()
        return DispersedClassifier() if self.name == "default" else self.name

    def classifier(self, k: int = 5) -> DispersedClassifier:
        """The method as an unfitted estimator; a fuser gets a k-NN for each table."""
        found = self.load()
        if isinstance(found, DispersedClassifier):
            return clone(found)
        return DispersedClassifier(GowerKNN(k), fuser=found)

    @property
    def needs_linked_rows(self) -> bool:
        """Whether it learns from labelled objects that span the tables."""
        return learner_for(self.classifier().fuser) is not None


def resolve_methods(
    names: Sequence[str], usual: Sequence[str] = (), references: Collection[str] = ()
) -> dict[str, Method]:
    """Methods by their label. Naming only your own, as FILE.py:NAME, adds them to the usual.

    ``references`` are further names, of what a study runs itself.
    """
    known = (*NAMES, *references)
    if all(map(is_user_code, names)):
        names = [*usual, *names]
    methods: dict[str, Method] = {}
    for name in names:
        if name in known:
            methods[name] = Method(name)
        elif is_user_code(name):
            code = load_user_code(name)
            if code.name in methods or code.name in known:
                raise InputError(
                    f"method {name!r}: another method is called {code.name!r}; rename it"
                )
            methods[code.name] = Method(code.name, code)
        else:
            raise unknown("method", name, [*known, "FILE.py:NAME"])
    return methods
