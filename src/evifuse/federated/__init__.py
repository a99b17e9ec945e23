"""One model from the sums of several sites' tables, with no row leaving its site."""

from evifuse.federated._classifier import FederatedClassifier
from evifuse.federated.querying import load_model

__all__ = ["FederatedClassifier", "load_model"]
