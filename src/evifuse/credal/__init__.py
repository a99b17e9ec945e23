"""A classifier fused with a clustering, within belief functions."""

from evifuse.credal._appriou import appriou_masses
from evifuse.credal._clustering import CLUSTERERS, Clustering
from evifuse.credal._discounting import Discounts, fit_discounts
from evifuse.credal._fusion import CredalFusion
from evifuse.credal._mechanisms import TIE_BREAK, Mechanism2012, Mechanism2017
from evifuse.credal._partitions import PartitionEnsemble

__all__ = [
    "CLUSTERERS",
    "TIE_BREAK",
    "Clustering",
    "CredalFusion",
    "Discounts",
    "Mechanism2012",
    "Mechanism2017",
    "PartitionEnsemble",
    "appriou_masses",
    "fit_discounts",
]
