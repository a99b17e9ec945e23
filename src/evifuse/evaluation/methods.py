"""What a method is. The built-in ones and a user's own enter by the same door."""

import copy
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from evifuse.credal import CredalFusion
from evifuse.dispersed import DispersedClassifier, takes_tables
from evifuse.errors import InputError, MethodError, unknown
from evifuse.evaluation.pooling import Pooled
from evifuse.federated import FederatedClassifier
from evifuse.fusion import FUSERS, learner_for
from evifuse.local import RidgeBayes
from evifuse.neighbors import GowerKNN, Missing
from evifuse.tabular import unset_seeds
from evifuse.tasks.user_code import UserCode, is_user_code, load_user_code

FUSIONS: dict[str, Any] = {
    # Named, the default local model keeps its fixed seed, so that other methods can share its fits.
    "default": DispersedClassifier(RidgeBayes()),
    "product": DispersedClassifier(RidgeBayes(), fuser="product"),
    "federated": FederatedClassifier(),
    "credal": DispersedClassifier(CredalFusion(), fuser="sum"),
    **{name: name for name in FUSERS},
}
USUAL_K = 5


@dataclass(frozen=True)
class Method:
    """A labelled ``thing``, which ``spec`` names on the command line.

    An object with ``fit_tables`` is run as itself. Anything else fuses the scores of a k-NN on
    each table or, if it ``is_classifier``, is fitted on the rows.
    """

    label: str
    thing: Any
    spec: str = field(default="", compare=False)
    is_classifier: bool = False

    @property
    def is_own(self) -> bool:
        return isinstance(self.thing, UserCode)

    def load(self) -> Any:
        """A copy, so that no fit sees another's state, and the user's object stays unfitted."""
        return self.thing.load() if self.is_own else copy.deepcopy(self.thing)

    def estimator(self, seed: int = 0, k: int = USUAL_K, missing: Missing = "shrink") -> Any:
        """An unfitted object with ``fit_tables``; ``seed`` fills its unset random states."""
        model = self.load()
        if self.is_classifier and hasattr(model, "fit"):
            model = Pooled(model)
        elif not hasattr(model, "fit_tables"):
            if self.is_classifier:
                raise InputError(f"method {self.label!r} is no classifier: it has no `fit`")
            model = DispersedClassifier(GowerKNN(k, missing=missing), fuser=model)
        if seeds := unset_seeds(model, seed):
            model.set_params(**seeds)
        return model

    @property
    def fuses_profiles(self) -> bool:
        """Whether the k-NN's scores are all that it needs of the tables."""
        thing = self.load()
        return not (hasattr(thing, "fit_tables") or takes_tables(thing))

    @property
    def gives_probabilities(self) -> bool:
        """Rather than shares of a support."""
        return not hasattr(getattr(self.estimator(), "estimator", None), "class_scores")

    @property
    def needs_linked_rows(self) -> bool:
        """Whether it learns from labelled objects that span the tables."""
        model = self.estimator()
        return isinstance(model, DispersedClassifier) and learner_for(model.fuser) is not None

    def refuse_separate_tables(self) -> None:
        if self.needs_linked_rows:
            raise InputError(f"method {self.label!r} needs labelled objects that span the tables")

    @contextmanager
    def running_on(self, dataset: str) -> Iterator[None]:
        """Say which method failed on which data; a worker's traceback must travel as text."""
        try:
            yield
        except MemoryError:
            raise
        except Exception as error:
            cause = error.__cause__ or error if isinstance(error, InputError) else error
            message = f"method {self.label!r} failed on the data set {dataset!r}: "
            if isinstance(cause, InputError):
                raise MethodError(message + str(cause)) from None
            # Code that was sent to a worker has lost the name of its file.
            source = self.spec.rpartition(":")[0] or self.label
            raise MethodError(
                message + _described(cause).replace("<dynamic-code>", source)
            ) from None


def _described(error: BaseException) -> str:
    """The error in one line, then its traceback from where it leaves evifuse."""
    frames = error.__traceback__
    while frames and frames.tb_next and _is_ours(frames.tb_frame.f_globals.get("__name__", "")):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames)
    summary = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {summary}\n{''.join(lines).rstrip()}"


def _is_ours(module: str) -> bool:
    return module.startswith(("evifuse.", "contextlib"))


def resolve_methods(
    given: Any,
    known: Mapping[str, Any] = FUSIONS,
    usual: Sequence[str] = (),
    *,
    are_classifiers: bool = False,
) -> dict[str, Method]:
    """By their labels, from a list or a dict of ``known`` names, FILE.py:NAME and objects.

    A list of FILE.py:NAME alone adds them to the ``usual`` ones.
    """
    if not isinstance(given, Mapping):
        things = list(given) if isinstance(given, list | tuple) else [given]
        things = [*usual, *things] if all(map(is_user_code, things)) else things
        labels = list(map(_label, things))
        for label, thing in zip(labels, things, strict=True):
            if not (isinstance(thing, str) and thing in known) and (
                labels.count(label) > 1 or (is_user_code(thing) and label in known)
            ):
                raise InputError(f"another method is called {label!r}; give each its own name")
        given = dict(zip(labels, things, strict=True))
    if not given:
        raise InputError("there is no method to run")
    return {
        str(label): _method(str(label), thing, known, are_classifiers)
        for label, thing in given.items()
    }


def method_for_tables(name: str) -> Method:
    """The one that a command is given, to be fitted on tables that are apart."""
    (method,) = resolve_methods([name]).values()
    method.refuse_separate_tables()
    return method


def _label(thing: Any) -> str:
    if isinstance(thing, str):
        return thing.rpartition(":")[2] if is_user_code(thing) else thing
    return str(getattr(thing, "__name__", type(thing).__name__))


def _method(label: str, thing: Any, known: Mapping[str, Any], is_classifier: bool) -> Method:
    if isinstance(thing, Method):
        return thing
    if isinstance(thing, str) and not is_user_code(thing):
        if thing not in known:
            raise unknown("method", thing, [*known, "FILE.py:NAME"])
        return Method(label, known[thing], thing, is_classifier)
    try:
        code = load_user_code(thing) if isinstance(thing, str) else UserCode.of(thing)
    except InputError as error:
        raise InputError(f"method {label!r}: {error}") from error.__cause__
    return Method(label, code, thing if isinstance(thing, str) else label, is_classifier)
