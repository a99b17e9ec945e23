"""Mixed, named and incomplete columns in the one form that the estimators compute on."""

from evifuse.tabular._any_classifier import (
    AnyClassifier,
    as_probabilities,
    class_weights_in,
    held_out_scores,
    stratified_folds,
    unset_seeds,
)
from evifuse.tabular._class_shares import ClassShares
from evifuse.tabular._classifier import TableClassifier
from evifuse.tabular._encoder import NumericEncoder
from evifuse.tabular._frames import as_frame, plain_column, seconds, with_numbers
from evifuse.tabular._matching import as_number, fold, matcher, normalised, unify
from evifuse.tabular._table import UNSEEN, Attribute, Table
from evifuse.tabular._validation import MixedInputMixin, encode_target

__all__ = [
    "UNSEEN",
    "AnyClassifier",
    "Attribute",
    "ClassShares",
    "MixedInputMixin",
    "NumericEncoder",
    "Table",
    "TableClassifier",
    "as_frame",
    "as_number",
    "as_probabilities",
    "class_weights_in",
    "encode_target",
    "fold",
    "held_out_scores",
    "matcher",
    "normalised",
    "plain_column",
    "seconds",
    "stratified_folds",
    "unify",
    "unset_seeds",
    "with_numbers",
]
