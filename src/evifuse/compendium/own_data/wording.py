"""What the report calls the methods. Its reader need not know the library's classes."""

from evifuse.compendium import wording
from evifuse.report.wording import INDIGO, Vocabulary

words = wording.words | Vocabulary(
    names={
        "default": "the default method",
        "whole table": "the default method on the whole table",
        "federated": "the federated model",
    },
    colours={"whole table": INDIGO},
)
