"""What a method's name stands for, in every study and command."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from sklearn.base import clone

from evifuse.credal import CredalFusion
from evifuse.dispersed._classifier import DispersedClassifier
from evifuse.dispersed._recipe import takes_tables
from evifuse.errors import InputError, unknown
from evifuse.fusion import FUSERS, learner_for
from evifuse.neighbors import GowerKNN, Missing
from evifuse.tasks.user_code import UserCode, is_user_code, load_user_code

NAMES = ("default", "credal", *FUSERS)
SEED = 0
"""The commands' ``random_state``, so that ``score`` and ``fuse`` give what ``predict`` does."""


@dataclass(frozen=True)
class Method:
    """A built-in method, or with ``code`` one of the user's own."""

    name: str
    code: UserCode | None = None
    file: str = field(default="", compare=False)

    @property
    def spec(self) -> str:
        """How a command names it."""
        return f"{self.file}:{self.name}" if self.code else self.name

    def load(self) -> Any:
        """A whole ``DispersedClassifier``, or a fuser for the scores of the per-class k-NN."""
        if self.code is not None:
            return self.code.load()
        if self.name == "credal":  # it sees each table's rows without a class
            return DispersedClassifier(CredalFusion(), fuser="sum")
        return DispersedClassifier() if self.name == "default" else self.name

    def classifier(self, k: int = 5, missing: Missing = "shrink") -> DispersedClassifier:
        """The method as an unfitted estimator; a fuser gets a k-NN for each table."""
        found = self.load()
        if isinstance(found, DispersedClassifier):
            return clone(found)
        return DispersedClassifier(GowerKNN(k, missing=missing), fuser=found)

    @property
    def needs_tables(self) -> bool:
        """Whether it needs more of the tables than the k-NN's scores for the queries."""
        found = self.load()
        return isinstance(found, DispersedClassifier) or takes_tables(found)

    @property
    def gives_probabilities(self) -> bool:
        """Rather than shares of a support."""
        return not hasattr(self.classifier().estimator, "class_scores")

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
            methods[code.name] = Method(code.name, code, name.rpartition(":")[0])
        else:
            raise unknown("method", name, [*known, "FILE.py:NAME"])
    return methods


def method_for_tables(name: str) -> Method:
    """One that can be fitted on tables that are apart."""
    (method,) = resolve_methods([name]).values()
    if method.needs_linked_rows:
        raise InputError(f"method {name!r} needs labelled objects that span the tables")
    return method
