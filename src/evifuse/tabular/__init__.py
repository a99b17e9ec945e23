"""Mixed, named and incomplete columns in the one form that the estimators compute on."""

from evifuse.tabular._any_classifier import (
    AnyClassifier,
    as_probabilities,
    held_out_scores,
    stratified_folds,
)
from evifuse.tabular._encoder import NumericEncoder
from evifuse.tabular._matching import as_number, fold, matcher, unify
from evifuse.tabular._table import UNSEEN, Attribute, Table
from evifuse.tabular._validation import MixedInputMixin, encode_target

__all__ = [
    "UNSEEN",
    "AnyClassifier",
    "Attribute",
    "MixedInputMixin",
    "NumericEncoder",
    "Table",
    "as_number",
    "as_probabilities",
    "encode_target",
    "fold",
    "held_out_scores",
    "matcher",
    "stratified_folds",
    "unify",
]
