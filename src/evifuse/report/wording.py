"""Readers' words, and colours, for the names that parameters and CSV files use."""

import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

# Okabe and Ito's palette, extended by Tol's muted one.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
SKY, PINK, GREY, BLACK = "#56B4E9", "#CC79A7", "#888888", "#222222"
INDIGO, OLIVE, WINE, TEAL, SAND = "#332288", "#999933", "#882255", "#44AA99", "#BBAA55"
_SPARE = ("#661100", "#117733", "#AA4499", "#6699CC")


@dataclass(frozen=True)
class Vocabulary:
    """``headings`` word the columns' names, and ``names`` the values in the columns ``kinds``.

    All else, such as a user's classes and data sets, is left as it is. A key ``kind:name`` holds
    for that kind alone.
    """

    headings: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    kinds: tuple[str, ...] = ()
    colours: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, name: object, kind: object = "method") -> str:
        text = f"{name:g}" if isinstance(name, float) else str(name)
        if kind not in self.kinds:
            return text
        stem, bracket, rest = text.partition(" (")
        known = {**self.headings, **self.names}
        return known.get(f"{kind}:{stem}", known.get(stem, stem)) + bracket + rest

    def __or__(self, other: Vocabulary) -> Vocabulary:
        return Vocabulary(
            {**self.headings, **other.headings},
            {**self.names, **other.names},
            self.kinds + other.kinds,
            {**self.colours, **other.colours},
        )

    def without(self, labels: Collection[str]) -> Vocabulary:
        """For a user's own methods, which may have any label."""
        return replace(self, names={**self.names, **{label: label for label in labels}})

    def colour(self, method: object) -> str:
        """A method that has none gets a spare one from its name."""
        name = str(method).partition(" (")[0]
        spare = GREY if name.endswith(" alone") else _SPARE[zlib.crc32(name.encode()) % len(_SPARE)]
        return self.colours.get(name, spare)


PLAIN = Vocabulary(
    headings={
        "dataset": "data set",
        "balanced_accuracy": "balanced accuracy",
        "log_loss": "log loss",
        "auc": "AUC",
        "holm": "Holm's p",
        "p": "uncorrected p",
    },
    kinds=("method", "rival", "measure", "first", "second"),
)
