"""A classifier fused with a clustering, within belief functions."""

from evifuse.credal._appriou import appriou_masses
from evifuse.credal._clustering import CLUSTERERS, Clustering
from evifuse.credal._fusion import CredalFusion
from evifuse.credal._mechanisms import Mechanism2012, Mechanism2017, settled

__all__ = [
    "CLUSTERERS",
    "Clustering",
    "CredalFusion",
    "Mechanism2012",
    "Mechanism2017",
    "appriou_masses",
    "settled",
]
